"""The programs that run the engine: the command line, a computer, its server and a browser."""
