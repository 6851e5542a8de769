"""The spaCy pipeline component. Only spaCy imports it, through an entry point."""
