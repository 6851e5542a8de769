"""A user's rules: a name always means one row, or is never a place."""
