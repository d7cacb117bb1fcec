"""Arrays in, arrays out: moments, scaling, descent and scoring. No dates and no I/O."""
