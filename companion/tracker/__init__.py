"""Takes rolls and taps, moves the games, commits, and only then tells anyone."""
