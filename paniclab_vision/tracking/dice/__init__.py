"""Rolls: when they lie still, what they show, and when they have gone."""
