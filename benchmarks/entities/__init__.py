"""Builds, tunes and measures the linking of entities."""
