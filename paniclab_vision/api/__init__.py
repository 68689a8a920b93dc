"""Requests in, replies out: the routes that every host answers, and the views that they give."""
