"""Planning, training and recording the runs."""
