"""What is kept on this computer: matches, camera profiles and reported mistakes."""
