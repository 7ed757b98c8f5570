"""The paper's nine datasets, and the wording that probes negation."""
