"""Everything that is computed about one series."""
