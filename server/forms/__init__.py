"""Settings and moves as people choose them: in forms, by buttons and through links."""
