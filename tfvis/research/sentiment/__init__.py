"""How the default model and its twin are made, and how they are judged."""
