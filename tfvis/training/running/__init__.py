"""A training run from start to saved checkpoint, in this process or in the background."""
