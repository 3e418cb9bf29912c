"""Keeps the garbage collector's pauses out of replies."""

import atexit
import gc
import sys


def spare_what_is_loaded() -> None:
    """Libraries and models leave very many objects, and every full collection would take 0.2 s to walk them."""
    gc.freeze()


@atexit.register
def _release() -> None:
    """Triton, which torch's CUDA build imports, would print a page on its objects that were never collected."""
    if "triton" in sys.modules:
        gc.unfreeze()
