"""Traits: what each one can be, how the world holds it, and how learners observe it."""
