/* Before each I/O call, the shim connects to `faults`, sends a call and waits for a verdict. */
#ifndef ARK_T_FAULTS_CALL_H
#define ARK_T_FAULTS_CALL_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#define FAULTS_VARIABLE "FAULTS_SOCKET"

enum effect {
	READS = 1 << 0,
	ALTERS = 1 << 1, /* changes the disk, and needs no space */
	CREATES = 1 << 2,
	WRITES = 1 << 3,
	SYNCS = 1 << 4,
	SYNCS_ALL = 1 << 5,
};

struct call {
	enum effect effect;
	int process, fd;
	char name[24], path[200]; /* for the log */
};

struct verdict {
	int error;  /* an errno to fail with */
	bool halve; /* a write takes only half of its bytes */
	bool die;   /* after that half, or before any other call */
};

/* In Linux's abstract namespace, so that there is no file to leave behind. */
static inline struct sockaddr_un faults_address(const char *name)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "%s", name);
	return address;
}

#endif
