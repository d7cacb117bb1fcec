"""One module for each name in `ModelName`. It calls its class `MODEL`."""
