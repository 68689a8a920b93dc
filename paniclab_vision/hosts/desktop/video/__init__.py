"""Video on a computer: a camera, a file or a stream goes in, and timed frames come out."""
