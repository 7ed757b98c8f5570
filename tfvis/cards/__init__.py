"""What is measured and said about a trained model."""

from tfvis.cards.markdown import card
from tfvis.cards.report import class_table, held_out_summary, training_report

__all__ = ["card", "class_table", "held_out_summary", "training_report"]
