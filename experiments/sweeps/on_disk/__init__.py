"""A sweep in its folder: opening it, checking its trials, and continuing from them."""
