"""Questions as an Anki package."""

import io
import itertools
import sqlite3
import time
import zipfile
from collections.abc import Collection, Sequence
from contextlib import closing
from html import escape

import genanki

from engine.quiz.messages import QuizQuestion

DECK_ID = 1_796_401_253  # fixed, so that a later export updates the same deck
MAX_ANSWERS = 5


def deck(questions: Sequence[QuizQuestion], missed: Collection[str]) -> bytes:
    notes = genanki.Deck(DECK_ID, "Twinsay")
    for question in questions:
        others = [truth.names[0] for truth in question.truths[1:MAX_ANSWERS]]
        sides = [escape(question.standalone), escape(" / ".join([question.answer, *others]))]
        tags = ["missed"] if question.key() in missed else []
        notes.add_note(genanki.Note(genanki.BASIC_MODEL, sides, tags=tags, guid=genanki.guid_for(question.key())))
    # Not `write_to_file`, which leaves a copy of the player's cards in the temporary folder.
    moment, package = time.time(), io.BytesIO()
    with closing(sqlite3.connect(":memory:")) as collection, zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED) as out:
        genanki.Package(notes).write_to_db(collection.cursor(), moment, itertools.count(int(moment * 1000)))
        collection.commit()
        out.writestr("collection.anki2", collection.serialize())
        out.writestr("media", "{}")
    return package.getvalue()
