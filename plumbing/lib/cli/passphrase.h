/* Getting a passphrase from the user. Each is in guarded memory: free it with guarded_free(). */
#ifndef ARK_CLI_PASSPHRASE_H
#define ARK_CLI_PASSPHRASE_H

#include "access/profile.h"

#define DEFAULT_PASSPHRASE_VARIABLE "ARK_PASSPHRASE"

/* The name of the variable that holds it. */
const char *passphrase_variable(const struct profile *profile);

/* A variable's value, or NULL if it is unset or empty. It is unset, so no child inherits it. */
char *passphrase_take_variable(const char *name);

/* From the variable, else from `passphrase_command`; NULL if neither is set. */
char *passphrase_configured(const struct profile *profile);

/* The same, else from the terminal. With no terminal either, it dies. */
char *passphrase_required(const struct profile *profile);

/* Asks on the terminal, twice. NULL if nothing is typed, or if there is no terminal. */
char *passphrase_ask_new(const char *prompt);

#endif
