"""English word lists that the gazetteer compiler and the lexicon share."""
