"""Makes labels come out right by changing the scores of their own names, and of no others."""
