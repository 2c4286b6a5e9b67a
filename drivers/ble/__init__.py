"""Bluetooth dice: GoDice, Pixels and the home-built die. Only `adapter`, `peer` and `driver` load bleak."""
