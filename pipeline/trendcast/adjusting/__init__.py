"""From quoted closes to the investor's own money, one step to a module."""
