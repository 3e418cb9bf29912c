"""A small model miscopies long values. So once a reply has clearly begun one, the rest of it is filled in."""

from collections.abc import Sequence

MIN_BYTES = 6  # two Chinese characters, or a short word


def completion(reply: str, spans: Sequence[str], context: str = "") -> str:
    """What is missing from the span that the reply ends in. A start that `context` or another span has is no sign."""
    for span in spans:
        if span in reply:
            continue
        begun = next((span[:end] for end in range(len(span) - 1, 0, -1) if reply.endswith(span[:end])), "")
        before = reply.removesuffix(begun)[-1:]
        inside_word = before.isascii() and before.isalnum()
        elsewhere = any(begun in text for text in (context, *spans) if text != span)
        if len(begun.encode()) >= MIN_BYTES and not inside_word and not elsewhere:
            return span[len(begun) :]
    return ""
