"""The page's server: HTTP requests go in, and the page, its views and its pictures come out."""
