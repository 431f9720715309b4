ark-pack(1)

# NAME

ark-pack - move all loose objects into packs

# SYNOPSIS

*ark-pack* [*--bucket* _B_]

# DESCRIPTION

Packs the loose objects of every bucket that this machine may write to, or of _B_.
A loose file is removed only after its object has been read back from a pack.
Nothing is freed or printed, and other commands may run meanwhile.

# EXIT STATUS

5 if a loose object is damaged; it stays.

# SEE ALSO

*ark-unpack*(1), *ark-gc*(1)
