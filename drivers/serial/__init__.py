"""Dice on a serial port: the home-built die of firmware/, or any board that prints lines such as 3/4."""
