"""Trains the encoder of the default method."""
