"""The checkpoint folder: safetensors and JSON, with a format version."""
