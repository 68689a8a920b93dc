"""Tools for the people who work on the project. Run them as `python -m scripts.NAME`."""
