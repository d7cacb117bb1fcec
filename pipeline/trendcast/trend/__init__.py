"""Trend lines over rolling windows, and where the price stands against them."""
