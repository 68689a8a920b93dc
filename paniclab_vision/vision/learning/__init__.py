"""The family's corrections go in, and a reading that recognises their own box comes out."""
