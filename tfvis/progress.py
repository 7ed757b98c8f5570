from tfvis.model import CHUNK, Progress, in_chunks

__all__ = ["CHUNK", "Progress", "in_chunks"]
