"""The parts of the web app's build."""
