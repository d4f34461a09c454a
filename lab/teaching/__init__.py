"""Measures teaching: what answers gain, and what a round costs."""
