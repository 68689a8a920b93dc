"""The score sheet: what was seen and said of each round goes in, and the standings come out."""
