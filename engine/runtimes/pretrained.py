"""Loads a model by Hugging Face name or folder."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from kb.errors import UserError


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Whatever goes wrong, from the network to a damaged file, is the operator's to mend."""
    try:
        yield
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise UserError(f"Can't load the model {name}: {cause}. Check its name or folder, and the network.") from None
    # Loading leaves very many objects behind, and every full collection would stall a reply for 0.2 s to walk them.
    gc.collect()
    gc.freeze()
