"""A session as typed data for a screen. The page's types are generated from these."""
