"""Everything that is kept: one SQLite file in the data folder, and its backups."""
