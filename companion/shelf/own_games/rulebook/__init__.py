"""Game files of format 2: counters, and the steps that change them, written with small expressions."""
