"""Are my dice fair? Counts from the log, tests that may be looked at after every roll, and what they show."""
