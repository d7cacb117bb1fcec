"""What a series is: its prices, its key, its kind, and what a reader should know of it."""
