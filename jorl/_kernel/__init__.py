"""The compiled part: tokens, gazetteer matching, features, the beam and the perceptron."""
