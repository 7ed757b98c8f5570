"""Networks that only the experiments train."""
