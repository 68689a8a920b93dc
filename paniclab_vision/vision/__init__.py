"""A picture goes in, and a `Reading` of the table comes out, as chances. It knows no rules."""
