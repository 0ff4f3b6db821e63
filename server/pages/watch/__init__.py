"""The Watch page: one dilemma model, live, with an inspector for its agents."""
