"""The benchmark: how fast factwalk is beside its peers, through each of its interfaces."""
