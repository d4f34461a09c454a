"""Jobs: uploads that are stored first and extracted later, each document exactly once."""
