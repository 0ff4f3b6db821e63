"""One class game: its plan, its seating, its model and the record of its rounds."""
