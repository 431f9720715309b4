#include "cli/colour.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool colour_wanted(FILE *stream)
{
	const char *off = getenv("NO_COLOR"), *term = getenv("TERM");

	if ((off && *off) || (term && !strcmp(term, "dumb")))
		return false;
	return isatty(fileno(stream));
}
