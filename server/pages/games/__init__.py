"""The Games page, on which users edit a game."""
