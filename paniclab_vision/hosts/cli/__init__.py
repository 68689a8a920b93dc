"""The `paniclab` command: a thin file per command. Each imports its heavy parts late."""
