"""Reads crossings and stretches of streets in a post."""
