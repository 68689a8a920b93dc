"""The engine in a browser's worker, under Pyodide: calls from JavaScript in, replies out."""
