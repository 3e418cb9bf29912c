"""Loads a model by Hugging Face name or folder."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from engine.collector import spare_what_is_loaded
from kb.errors import UserError


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Whatever goes wrong, from the network to a damaged file, is the operator's to mend."""
    try:
        yield
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise UserError(f"Can't load the model {name}: {cause}. Check its name or folder, and the network.") from None
    gc.collect()
    spare_what_is_loaded()
