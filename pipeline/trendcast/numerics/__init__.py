"""Arrays in, arrays out: moments, scaling, descent and scoring. No I/O."""
