"""What the recorded runs show."""
