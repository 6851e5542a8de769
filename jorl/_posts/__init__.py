"""Posts, and the files that they come in and go to."""
