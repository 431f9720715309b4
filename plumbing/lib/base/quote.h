/* Names and text from users, made safe to show. */
#ifndef ARK_BASE_QUOTE_H
#define ARK_BASE_QUOTE_H

#include "base/buf.h"

/*
 * Adds a name as it is, or in C quotes as git writes them if it holds a quote, a backslash, a
 * control or direction-changing character, or bytes that are not UTF-8.
 */
void quote_name(struct buf *out, const char *name);
void quote_name_always(struct buf *out, const char *name);

/* Undoes quote_name() in place. False if the quoting is broken or hides a NUL. */
bool unquote_name(char *name);

/* Adds text with those characters and bytes as escapes; quotes, backslashes and `kept` stay. */
void quote_text(struct buf *out, struct span text, const char *kept);

/* Adds one word for sh, quoted only if it has to be. */
void quote_shell(struct buf *out, const char *word);

#endif
