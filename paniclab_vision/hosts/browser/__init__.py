"""The engine's ports in a browser, under Pyodide."""
