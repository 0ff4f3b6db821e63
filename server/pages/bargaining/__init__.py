"""The Bargaining page: who gets what, and the convention that decides it."""
