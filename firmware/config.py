"""What to change for another board. The pins are those of a Seeed XIAO ESP32-C3."""

SDA_PIN = 6
SCL_PIN = 7
LED_PIN: int | None = 10
BATTERY_PIN: int | None = 3
BATTERY_DIVIDER = 2  # the cell's voltage over the voltage at the pin

IDLE_MS = 10 * 60 * 1000  # lying still for this long, the die sleeps
