"""What every package needs: the one error, checked values, and short texts."""
