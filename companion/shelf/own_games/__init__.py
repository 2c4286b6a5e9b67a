"""Games with no Python: free play, and those that people describe in a TOML file."""
