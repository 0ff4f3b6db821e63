"""The students' side of a room: each phone's websocket, and what it is told."""
