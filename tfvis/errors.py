"""The one exception whose message is written for the user."""


class TfvisError(ValueError):
    """Bad input, a damaged file or a limit that was passed.

    Pages show the message too, so it names no flag. `flag` is the one that would help in a shell.
    """

    def __init__(self, message: str, flag: str = "") -> None:
        super().__init__(message)
        self.flag = flag
