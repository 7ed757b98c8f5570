"""Frames with a growing gap, and sweeps over many negated sentences."""
