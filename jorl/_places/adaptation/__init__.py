"""Learns the regions, senses and words of a collection of posts, with no labels."""
