"""The services that prices are downloaded from, one to a module."""
