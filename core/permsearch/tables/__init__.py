"""Distance tables: layout, building, the file format and the store."""
