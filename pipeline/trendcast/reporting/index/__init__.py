"""The index of all pages in a folder: what changed, what failed, a table, and a comparison."""
