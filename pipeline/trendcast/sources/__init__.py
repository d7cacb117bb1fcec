"""Where prices come from: Yahoo and its cache, files, and the bundled sample."""
