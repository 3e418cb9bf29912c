"""Turns that were saved, with the right answers, as cases for `twinsay eval`."""

import json
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, select

from bot.oversight.schema import cases
from bot.store import conversations
from bot.store.schema import turns
from bot.store.upserts import upsert
from kb.database import Database

BATCH = 100


def save(connection: Connection, turn_id: int, answers: Sequence[str]) -> None:
    """With no answers, the right reply is to decline. Of the cited facts, those that hold an answer are kept."""
    cited = connection.execute(select(turns.c.facts).where(turns.c.id == turn_id)).scalar_one()
    triples = [[fact["subject"], fact["property"], fact["value"]] for fact in cited]
    facts = [fact for fact in triples if any(answer in fact[0] or answer in fact[2] for answer in answers)]
    values = {"answers": list(answers), "facts": facts}
    row = upsert(connection, cases).values(turn_id=turn_id, **values)
    connection.execute(row.on_conflict_do_update(index_elements=["turn_id"], set_=values))


def lines(database: Database) -> Iterator[bytes]:
    """The history is read from the log each time, so that it holds nothing that was erased."""
    last = 0
    while True:
        with database.read() as connection:
            batch = connection.execute(select(cases).where(cases.c.id > last).order_by(cases.c.id).limit(BATCH)).all()
            asked = [(case, conversations.question_of(connection, case.turn_id)) for case in batch]
        if not batch:
            return
        for case, question in asked:
            if question:
                history = [said for exchange in question.history for said in (exchange.question, exchange.reply)]
                fields = {"id": f"turn-{case.turn_id}", "history": history, "text": question.text}
                line = json.dumps(fields | {"answers": case.answers, "facts": case.facts}, ensure_ascii=False)
                yield line.encode(errors="replace") + b"\n"
        last = batch[-1].id
