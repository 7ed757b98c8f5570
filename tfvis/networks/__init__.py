"""The networks, the record of a pass, and the checkpoint folder."""
