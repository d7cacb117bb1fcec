"""From options to written pages: which series, one after another or side by side."""
