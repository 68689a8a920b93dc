"""A table, read or typed, and the rules make a verdict, or the reason there is none."""
