"""A reading goes in, and the verdict that its plausible readings agree on comes out."""
