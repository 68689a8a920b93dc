"""Labelled folders go in, and the thresholds of `calibration/` come out."""
