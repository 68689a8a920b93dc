"""From a picture to a reading of the table. Knows no rules."""
