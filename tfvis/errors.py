"""The one exception whose message is written for the user."""


class TfvisError(ValueError):
    """Bad input, a damaged file or a limit that was passed."""
