"""Measures `--locate`."""
