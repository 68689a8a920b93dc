"""A camera, a stream or a video file goes in, and timed frames come out."""
