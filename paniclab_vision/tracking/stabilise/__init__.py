"""Hold the table still, however the camera moves."""
