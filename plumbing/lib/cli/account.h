/* How snap and status tell what a look at a home found. */
#ifndef ARK_CLI_ACCOUNT_H
#define ARK_CLI_ACCOUNT_H

#include "snapshot/alarm.h"

#include <jansson.h>

/* On standard error: each alarm, and what to do about them. */
void account_alarms(const struct findings *alarms, const char *home);
json_t *alarms_json(const struct findings *alarms);

/* On standard error: each path that could not be read. */
void account_troubles(const struct capture *capture, const char *folder);

#endif
