"""The web app's build, from the package to static files, and the drivers that try it out."""
