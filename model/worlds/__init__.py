"""Each model's world: how it is built from settings, changed, and turned into results."""
