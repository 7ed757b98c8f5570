"""The two architectures."""
