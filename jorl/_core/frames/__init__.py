"""Mentions as a table: its columns, and linking a data frame."""
