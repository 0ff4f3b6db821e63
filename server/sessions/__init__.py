"""The state of each browser tab, and what keeps it through a reload or a restart."""
