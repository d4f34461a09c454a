"""Grows, trains and measures the extractor's rules."""
