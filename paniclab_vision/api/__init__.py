"""The API that every host serves: requests go in, and views and files come out."""
