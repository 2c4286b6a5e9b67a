"""`import`: a file is read and checked to its end, and only then are its rolls written."""
