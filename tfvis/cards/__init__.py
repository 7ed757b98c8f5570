"""What is measured and said about a trained model."""

from tfvis.cards.markdown import card

__all__ = ["card"]
