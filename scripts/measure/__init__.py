"""Labelled folders of generated tables, and grading the referee on any labelled folder."""
