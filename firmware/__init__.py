"""MicroPython firmware for a home-built sensor die. README.md in this folder is the build guide."""
