"""The knowledge base's index, its linker's weights, and its measurements."""
