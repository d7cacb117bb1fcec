"""Forecasts set against what followed: walked forward through the past, or really made."""
