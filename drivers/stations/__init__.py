"""Running the sources of rolls, for the commands and for `serve`."""
