"""A table, read or typed, goes in, and a `Verdict` comes out, or the reason why there is none."""
