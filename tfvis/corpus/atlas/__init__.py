"""What each filter learned, and its static shape."""
