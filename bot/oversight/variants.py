"""What wrote a reply: a decoder, or one of the systems that `twinsay eval answers --review` compared."""

from collections.abc import Mapping
from typing import Any

_EVALUATED = "eval: "


def variant_of(trace: Mapping[str, Any]) -> str:
    settings = trace.get("settings", {})
    if "case" not in trace:
        return str(trace.get("variant") or settings.get("decoding", ""))
    usual = {"knowledge": "selected", "opening": "sentence", "check": True, "alpha": None}
    unusual = [f"{name}={settings[name]}" for name in usual if settings.get(name, usual[name]) != usual[name]]
    return _EVALUATED + ", ".join([settings["decoding"], *unusual, settings["model"]])


def is_evaluated(variant: str) -> bool:
    """Nobody asked for such a reply, so it counts in no figure of use."""
    return variant.startswith(_EVALUATED)
