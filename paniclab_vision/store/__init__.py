"""Storage: a session's snapshots go in and become files, and files of any format come back out."""
