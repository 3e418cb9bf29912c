"""usage: python -m scripts.selector HOME CASES [HOME CASES …]

Each HOME holds the knowledge base that its CASES ask about. Only lines 301 to 1,700 of a case file are read, so
that the others can measure the result.
"""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from tqdm import tqdm

from bot.installation import open_database
from bot.settings import Settings
from engine.answer.answerer import Planning
from engine.answer.select import weighing
from engine.dialogue import exchanges
from engine.encoder import Encoder
from kb.starter import load_starter_once
from scripts.selector.chats import chats
from scripts.selector.examples import Case, Example, examples

TUNING_LINES = slice(300, 1700)
CHATS = 300
SHRINKAGE = 0.3
LABEL_NOISE = 0.005


def collect(encoder: Encoder, home: Path, path: Path | None) -> Iterator[Example]:
    with open_database(Settings(home=home)) as database:
        load_starter_once(database, lambda *_: None)
        with Planning(database, encoder).view() as view:
            if path:
                rows = map(json.loads, path.read_text(encoding="utf-8").splitlines()[TUNING_LINES])
                cases = [Case(row["text"], exchanges(row["history"]), row["answers"]) for row in rows]
            else:
                cases = list(chats(view.knowledge, CHATS, random.Random(0)))
            for case in tqdm(cases, desc=path.name if path else "chats", mininterval=5):
                yield from examples(view, case)


def fit(data: list[Example]) -> dict[str, float]:
    """Maximises the probability of each example's right options, among all of them and "nothing known" at 0."""
    names = sorted({name for example in data for option in example.options for name in option})
    features = torch.tensor([[float(option.get(name, 0)) for name in names] for e in data for option in e.options])
    owner = torch.tensor([index for index, example in enumerate(data) for _ in example.options])
    right = torch.tensor([is_right for example in data for is_right in example.right])
    unknown = torch.tensor([not any(example.right) for example in data]).double()
    importance = torch.tensor([example.weight for example in data])
    weights = torch.zeros(len(names), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        odds = (features @ weights).double().exp()
        chance = unknown.index_add(0, owner, odds * right) / torch.ones_like(unknown).index_add(0, owner, odds)
        total = SHRINKAGE * weights.square().sum() - (importance * (chance + LABEL_NOISE).log()).sum()
        total.backward()
        return total

    optimiser.step(loss)
    return {name: round(weight, 2) for name, weight in zip(names, weights.tolist(), strict=True)}


def main() -> None:
    paths = [Path(argument) for argument in sys.argv[1:]]
    if not paths or len(paths) % 2:
        sys.exit(__doc__)
    encoder = Encoder()
    with TemporaryDirectory() as starter:
        sets = [*zip(paths[::2], paths[1::2], strict=True), (Path(starter), None)]
        weights = fit([example for home, cases in sets for example in collect(encoder, home, cases)])
    Path(weighing.__file__).with_name("selector.json").write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
