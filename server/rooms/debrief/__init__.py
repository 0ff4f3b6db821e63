"""What a class sees after a game: simulated classes, and the rules that fit its moves."""
