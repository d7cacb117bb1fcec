"""Files that survive a kill, with safe names and safe cells."""
