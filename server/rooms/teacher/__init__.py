"""The teacher's side of a room: the key, the commands, and what the projector shows."""
