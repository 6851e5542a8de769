"""Spots that a post tells from a named place: "49km SW of Champerico", "between A and B"."""
