"""Copied to the top folder of the board, where MicroPython runs it at power-on."""

from firmware.board import start

start()
