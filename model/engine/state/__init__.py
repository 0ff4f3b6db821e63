"""What a world holds, and where each column lies in memory."""
