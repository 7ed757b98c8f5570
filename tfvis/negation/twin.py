"""A model beside its plain twin: the names of their curves, and the verdict."""

MODEL, DYNAMIC_OFF, TWIN = "model", "dynamic offsets off", "plain twin"
_AS_WELL = 0.01  # of the sentences


def twin_verdict(model: float, twin: float) -> str:
    """From the share of the same sentences that each gets right."""
    if round(abs(twin - model), 6) <= _AS_WELL:
        return "Its plain twin does as well"
    return "Its plain twin does better" if twin > model else "Its plain twin does worse"
