"""Everything that is computed about one series, without any I/O."""
