"""The routes, for a server and a browser's worker alike: a request goes in, a reply comes out."""
