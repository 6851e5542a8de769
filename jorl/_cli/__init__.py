"""The `jorl` command."""
