"""Models as the app plays them: in slices of time, replayed, forked, repeated and exported."""
