"""Simulated hardware, met at the wire by the real libraries."""
