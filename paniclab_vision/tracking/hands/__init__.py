"""Find hands and follow them: the stabilised view goes in, and a track for each comes out."""
