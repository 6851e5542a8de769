"""Gives a post one point, from its text and its finished mentions."""
