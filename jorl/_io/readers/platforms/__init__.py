"""The records that platforms and their scrapers export."""
