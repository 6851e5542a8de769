"""A model: its parts, its confidence, its explanations and its scores."""
