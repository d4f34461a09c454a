"""Data set readers, training, evaluation and benchmarks. Not part of the wheel."""
