"""How sources and trackers show that they are alive."""

HEARTBEAT_SECONDS = 5.0
SILENT_SECONDS = 16.0
"""A source or tracker that has missed three heartbeats is gone. amqtt sends no will after silence, so this decides."""
