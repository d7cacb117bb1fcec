"""Published tables that prices are adjusted by: exchange rates, consumer prices, cash rates and old dividends."""
