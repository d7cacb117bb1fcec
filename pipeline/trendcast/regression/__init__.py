"""Linear regression on any table, with the scaling and the descent that fit the trends."""
