"""Looking back: choosing rolls from the log, writing them out, and handing a finished game to other apps."""
