"""`serve`: puts the parts together, with the built-in broker and the network."""
