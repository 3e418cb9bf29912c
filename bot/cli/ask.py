def ask() -> None:
    """One reply."""
