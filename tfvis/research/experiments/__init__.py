"""The paper's Tables 2 and 3, run again."""
