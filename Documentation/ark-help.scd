ark-help(1)

# NAME

ark-help - list the commands, or show the manual of one

# SYNOPSIS

*ark help* [_COMMAND_]

# DESCRIPTION

With no argument, lists ark's commands with a summary of each, and then any other
*ark-*_NAME_ programs on PATH, which *ark* _NAME_ runs too.

With _COMMAND_, shows its manual page through *man*(1). Where there is no page or no
*man*, it shows the command's *--help* instead.

# OPTIONS

*--suggest*
	Take _COMMAND_ as mistyped, and name the nearest one. *ark* does this when it finds no
	program to run.

# EXIT STATUS

2 if there is no such command.

# SEE ALSO

*ark*(1)
