"""Where streets run and where they meet."""
