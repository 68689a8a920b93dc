"""Verdicts and scores for people and programs to look at."""
