"""What several pages are built from. Start at base.py."""
