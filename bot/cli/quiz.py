"""`twinsay quiz`: prints a quiz without playing it."""

import typer


def quiz(context: typer.Context) -> None:
    """Print a quiz and its answers. To play one, use /quiz in `twinsay chat`."""
    raise NotImplementedError
