"""Saved runs, and the migrations from their earlier formats."""
