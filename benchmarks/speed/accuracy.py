"""What 8 bits cost: how often the model's first sentence, before any check, holds an accepted answer.

usage: python -m benchmarks.speed.accuracy HOME CASES [HOME CASES …]
"""

import sys
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from benchmarks.planned import planned
from engine.answer.answerer import worded
from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import DECODINGS
from engine.hardware import CPU_MODEL, Hardware
from kb.text import name_key


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    paths = list(map(Path, sys.argv[1:]))
    models = [ChatModel(CPU_MODEL, Hardware(dtype=dtype)) for dtype in ("int8", "float32")]
    outcomes: Counter[tuple[bool, ...]] = Counter()
    for home, cases in zip(paths[::2], paths[1::2], strict=True):
        for case, question, plan in tqdm(planned(home, cases), cases.name, mininterval=10, leave=False):
            if case["answers"]:
                replies = (worded(m, DECODINGS["counterfactual"], question, [plan]) for m in models)
                firsts = (name_key("".join(a["text"] for a in reply.trace["attempts"][:1])) for reply in replies)
                outcomes[tuple(any(name_key(answer) in first for answer in case["answers"]) for first in firsts)] += 1
    both, total = outcomes[True, True], outcomes.total()
    for name, alone in (("int8", outcomes[True, False]), ("float32", outcomes[False, True])):
        print(f"{name}: {(both + alone) / total:.1%} of {total} right, {alone} of them only here")


if __name__ == "__main__":
    main()
