"""The tracker's ways to the outside: MQTT, Home Assistant and speech."""
