"""Scores the pipeline on public data sets, cases and blind samples."""
