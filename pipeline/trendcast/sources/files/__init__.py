"""One general reader for tables as vendors export them and people save them."""
