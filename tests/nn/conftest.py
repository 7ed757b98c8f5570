import pytest


@pytest.fixture(scope="session")
def shaken():
    """Gives a module random weights in float64, so that every offset has moved."""

    def shake(module):
        for parameter in module.double().parameters():
            parameter.data.normal_(0, 0.4)
        return module.eval()

    return shake
