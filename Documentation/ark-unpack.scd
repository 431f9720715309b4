ark-unpack(1)

# NAME

ark-unpack - turn all packs into loose objects

# SYNOPSIS

*ark-unpack* [*--bucket* _B_]

# DESCRIPTION

Unpacks every bucket that this machine may write to, or _B_. A pack is removed only
after each of its objects has been read back from a file of its own. Nothing is
freed or printed, and other commands may run meanwhile.

The objects stay loose only if the setting *pack_threshold* is *never*.

# EXIT STATUS

5 if a pack is damaged; it stays.

# SEE ALSO

*ark-pack*(1), *ark-config*(1)
