"""Rooms as the server keeps them: as events on disk, and live in memory."""
