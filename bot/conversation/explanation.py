"""The answer to "Why?"."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import PureWindowsPath

from bot.conversation.words import WORDS
from bot.store.conversations import Turn
from engine.dialogue import Evidence, Language


def explain(turn: Turn) -> str:
    words = WORDS[turn.language]
    lines = [words.facts_used if turn.reply.facts else words.no_facts, *sourced(turn.reply.facts, turn.language)]
    readings = [
        (words.took_to_mean if reference.word else words.took_as_subject).format_map(dict(reference))
        for reference in turn.reply.references
    ]
    return "\n".join([*lines, "", *readings]).rstrip()


def sourced(facts: Sequence[Evidence], language: Language) -> Iterator[str]:
    words = WORDS[language]
    for source, stated in groupby(facts, key=lambda fact: fact.source):
        yield from (words.fact.format_map(dict(fact)) for fact in stated)
        # The operator's folders are not users' business. A Windows path splits at either kind of slash.
        yield words.source.format(source=PureWindowsPath(source).name)
