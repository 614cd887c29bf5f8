__all__ = ["lazy"]
