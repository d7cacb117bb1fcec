"""Models that turn the history up to an origin into a distribution of what follows it."""
