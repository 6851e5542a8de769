"""Measurements of jorl, and the recipe of its default bundle."""
