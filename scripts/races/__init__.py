"""Generated races go in, and the grades of the calls come out."""
