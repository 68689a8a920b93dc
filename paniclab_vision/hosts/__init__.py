"""Where the engine meets the world: files, cameras, sockets and browsers in, results out."""
