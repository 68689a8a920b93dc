"""The live table: a camera's observations go in, and rolls with their races come out."""
