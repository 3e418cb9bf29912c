"""The answer to "Why?"."""

from itertools import groupby
from pathlib import PureWindowsPath

from bot.conversation.words import WORDS
from bot.store.conversations import Turn


def explain(turn: Turn) -> str:
    words = WORDS[turn.language]
    lines = [words.facts_used if turn.reply.facts else words.no_facts]
    for source, facts in groupby(turn.reply.facts, key=lambda fact: fact.source):
        lines += [words.fact.format_map(dict(fact)) for fact in facts]
        # The operator's folders are not users' business. A Windows path splits at either kind of slash.
        lines.append(words.source.format(source=PureWindowsPath(source).name))
    readings = [
        (words.took_to_mean if reference.word else words.took_as_subject).format_map(dict(reference))
        for reference in turn.reply.references
    ]
    return "\n".join([*lines, "", *readings]).rstrip()
