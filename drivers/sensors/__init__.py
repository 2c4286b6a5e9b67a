"""What all sensor dice share, whichever way they are heard: the dice bag, pairing, and gathering dice into throws."""
