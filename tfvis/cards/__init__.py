"""What is measured and said about a trained model."""
