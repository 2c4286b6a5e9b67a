"""The tracker, its games, the table screen and the command line."""
