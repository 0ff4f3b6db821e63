"""The loop over cycles, put together from the parts in use. It is plain Python."""
