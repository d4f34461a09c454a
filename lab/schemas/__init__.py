"""Rebuilds the built-in schemas."""
