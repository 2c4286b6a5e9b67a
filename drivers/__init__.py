"""What travels between dice and tracker, how it is delivered, and a folder for each kind of hardware."""
