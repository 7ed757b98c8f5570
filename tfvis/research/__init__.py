"""Plain scripts that make the shipped models and the paper's results. The app imports none."""
