"""The `paniclab` command: arguments go in, and text or JSON and an exit status come out."""
