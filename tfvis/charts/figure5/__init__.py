"""Figure 5: where one filter's taps read."""
