"""Files: reading pictures, pairing them by name, and writing safely."""
