"""What happened, what it cost, and who leads."""
