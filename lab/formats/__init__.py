"""Samples of each file format, and how alike their facts are."""
