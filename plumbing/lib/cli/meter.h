/* The progress line, and Ctrl-C. */
#ifndef ARK_CLI_METER_H
#define ARK_CLI_METER_H

#include "base/progress.h"

/*
 * Starts long work. Until meter_stop(), SIGINT, SIGTERM and SIGHUP cancel the progress, so that the
 * work can clean up; a second one kills. If standard error is a terminal, work that lasts over half
 * a second shows its phase, share, rate and time left there.
 */
struct progress *meter_start(void);

/* Wipes the line and gives the signals back. */
void meter_stop(void);

/* Wipes the line, so that a message can take its place. */
void meter_clear(void);

/* Dies of the signal that cancelled the work, if one did. */
void meter_raise(void);

#endif
