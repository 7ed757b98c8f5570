from tfvis.networks.config import Settings, first_problem

__all__ = ["Settings", "first_problem"]
