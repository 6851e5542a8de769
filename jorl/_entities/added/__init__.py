"""The people and agencies that a user adds to a knowledge base."""
