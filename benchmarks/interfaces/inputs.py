"""What to ask of an installation, drawn from its own knowledge."""

from pathlib import Path
from random import Random
from typing import NamedTuple

from bot.installation import open_database
from bot.settings import Settings
from engine.answer.answerer import Planning
from engine.encoder import Encoder
from engine.evaluation.made import make_cases
from kb.browsing import well_known

DRAWN = 10


class Inputs(NamedTuple):
    questions: list[str]
    topics: list[str]  # each the name of one entity, with enough facts for a quiz


def draw(home: Path, seed: int) -> Inputs:
    random = Random(seed)
    with open_database(Settings(home=home, database_url=None)) as database:
        with Planning(database, Encoder()).view() as view:
            questions = [case.text for case in make_cases(view, 20 * DRAWN) if not case.history]
            known = view.knowledge
            rich = [entity for entity in well_known(known, 50 * DRAWN) if len(known.facts([entity])) >= DRAWN]
            names = [known.entity(entity).label("en") for entity in rich]
            topics = [name for name in names if len(known.find(name)) == 1]
        return Inputs(random.sample(questions, DRAWN), random.sample(topics, DRAWN))
