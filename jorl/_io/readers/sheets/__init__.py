"""Reads the CSV output of `jorl link`, edited in a spreadsheet, as labels."""
