"""From filmed and sketched races to the landing reader, and how it does on unseen play."""
