"""Learns which of a post's names it is about."""
