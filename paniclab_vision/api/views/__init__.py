"""Views: a session's state goes in, and typed data for a screen comes out.

The page's types are generated from these.
"""
