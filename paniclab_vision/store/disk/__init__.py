"""Storage on a computer: bytes, camera profiles and reports go in, and files come out."""
