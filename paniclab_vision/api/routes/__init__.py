"""The routes, for a server and for a browser's worker alike. They know no socket."""
