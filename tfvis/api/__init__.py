"""What `tfvis` re-exports, and training from start to saved checkpoint."""
