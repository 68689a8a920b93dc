"""Hold the table still: frames of a moving camera go in, and one small fixed view comes out."""
