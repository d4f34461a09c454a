"""Builds and measures what the parser learns."""
