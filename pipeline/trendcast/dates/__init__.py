"""Days, months, spans and trading calendars."""
