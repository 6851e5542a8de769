"""Builds the default model's languages other than English."""
