"""What an investor could do with a series: follow a plan, or a rule."""
