"""One table: its round, its match, and what each screen may see. The only writer of scores."""
