"""Location profiles, their names, and their compiled form."""
