"""Browsing the knowledge, and uploading more."""

import shutil
from collections import defaultdict
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.responses import Response

from bot.console.visit import PAGE_ROWS, Page, Visit
from bot.oversight.changes import reading
from kb.browsing import well_known
from kb.errors import UserError
from kb.lookup import Knowledge
from kb.records import handle
from kb.schema import CORRECTIONS, WIKIMEDIA
from kb.sources import Report, live_sources, load_source, remove_source, unreported
from kb.text import terms
from kb.values import language_of

UPLOAD_BYTES = 200 * 2**20
SHOWN_FACTS = 500
SHOWN_BACKLINKS = 8


def _browse(visit: Visit, report: tuple[str, Report] | None = None) -> Response:
    words = visit.text("q")[:200]
    with visit.database.read() as connection:
        knowledge = Knowledge(connection)
        if words:
            found = [entity.id for entity in knowledge.find(words)] + knowledge.starting_with(words, PAGE_ROWS)
            found += knowledge.search(terms(words), PAGE_ROWS)
        elif letter := visit.text("letter")[:1]:
            found = knowledge.starting_with(letter, PAGE_ROWS)
        else:
            found = well_known(knowledge, PAGE_ROWS)
        entities = list(knowledge.entities(found).values())[:PAGE_ROWS]
    return visit.render(
        "knowledge",
        entities=entities,
        language=language_of(words) or "en",
        sources=live_sources(visit.database),
        managed=(CORRECTIONS, WIKIMEDIA),
        report=report,
        megabytes=UPLOAD_BYTES // 2**20,
    )


def _upload(visit: Visit) -> Response:
    from kb.importers import read_file  # slow to import

    sent = visit.form.get("file")
    if not isinstance(sent, UploadFile) or not sent.filename:
        raise UserError("Choose a file to upload.")
    name = "".join(filter(str.isprintable, PureWindowsPath(sent.filename).name)).lstrip(". ")[-80:] or "file"
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        with path.open("wb") as file:
            shutil.copyfileobj(sent.file, file)
        try:
            report = load_source(visit.database, name, read_file(path, unreported), unreported)
        except UserError as error:
            raise UserError(str(error).replace(str(path), name)) from None
    report.remarks[:] = [remark.replace(str(path), name) for remark in report.remarks]
    return _browse(visit, (name, report))


def _remove(visit: Visit) -> Response:
    if visit.text("source") == WIKIMEDIA or not remove_source(visit.database, visit.text("source")):
        raise UserError("That source can't be removed here.")
    return visit.go(notice=f"Removed {visit.text('source')}.")


def show_entity(visit: Visit) -> Response:
    language = "zh" if visit.text("language") == "zh" else "en"
    with visit.database.read() as connection:
        knowledge = Knowledge(connection)
        if not (entity := knowledge.entities([visit.id()]).get(visit.id())):
            raise HTTPException(404)
        relations = knowledge.relations([entity.id], SHOWN_BACKLINKS)
        every = [fact for relation in relations if not relation.backwards for fact in relation.facts]
        facts, pointing = every[:SHOWN_FACTS], [relation for relation in relations if relation.backwards]
        shown = [*facts, *(fact for relation in pointing for fact in relation.facts)]
        named = knowledge.entities([p for f in shown for p in (f.subject_id, f.property_id, f.value_id) if p])
        by_property = defaultdict(list)
        for fact in facts:
            stored = handle(fact.value_id) if fact.value_id else fact.text
            by_property[named[fact.property_id].label(language)].append(
                (fact, reading(knowledge, fact, language), stored)
            )
        passages = knowledge.passages([entity.id])
    return visit.render(
        "entity",
        entity=entity,
        language=language,
        by_property=by_property,
        left_out=len(every) - len(facts),
        pointing=pointing,
        named=named,
        passages=passages[:PAGE_ROWS],
    )


PAGES = (Page("/knowledge", _browse, {"upload": _upload, "remove": _remove}, most_bytes=UPLOAD_BYTES),)
