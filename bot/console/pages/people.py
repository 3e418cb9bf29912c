"""Who talks to the bot: inviting, blocking, allowances, and their data."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryFile

from sqlalchemy import Connection, delete, func, select, update
from starlette.responses import Response

from bot.console.pages.listing import AnyRow, fresh, one
from bot.console.visit import LARGEST_ID, PAGE_ROWS, Handler, Page, Visit, download
from bot.oversight import erasure, options, standing
from bot.oversight.index.schema import talkers
from bot.oversight.options import Option
from bot.oversight.schema import standings
from bot.store import invitations
from bot.store.people import Role, dismiss_group
from bot.store.schema import admitted_groups, now, people, turns
from bot.store.schema import invitations as codes
from kb.database import LongWrite
from kb.errors import UserError

LARGEST_ALLOWANCE = 10_000

_PEOPLE = (
    select(people, standings.c.blocked, standings.c.allowance, talkers.c.turns, talkers.c.last_at)
    .outerjoin(standings)
    .outerjoin(talkers, talkers.c.person_id == people.c.id)
)


def _list(visit: Visit, invitation: str = "") -> Response:
    listed = _PEOPLE.where(people.c.id < (visit.number("before") or LARGEST_ID))
    if words := visit.text("q")[:100]:
        number = words.casefold().removeprefix("person ")
        is_theirs = people.c.id == (int(number) if number.isdecimal() and len(number) < 19 else 0)
        named = people.c.name.icontains(words, autoescape=True) | people.c.account.endswith(
            f":{words}", autoescape=True
        )
        listed = listed.where(named | is_theirs)
    unspent = select(func.count()).where(codes.c.role == Role.MEMBER, codes.c.expires_at > now())
    with fresh(visit) as connection:
        rows = connection.execute(listed.order_by(people.c.id.desc()).limit(PAGE_ROWS)).all()
        return visit.render(
            "people",
            people=rows,
            older=rows[-1].id if len(rows) == PAGE_ROWS else 0,
            groups=connection.execute(select(admitted_groups).order_by(admitted_groups.c.id.desc())).all(),
            allowance=options.get(connection, Option.ALLOWANCE),
            unspent=connection.scalar(unspent),
            invitation=invitation,
            days=invitations.LIFETIME[Role.MEMBER].days,
        )


def _invite(visit: Visit) -> Response:
    """A link needs the bot's username. Where Telegram can't be asked for it, the code does as a message."""
    from bot.telegram.client import identify, start_link  # slow to import

    with visit.database.write() as connection:
        code = invitations.issue(connection, Role.MEMBER)
    if visit.settings.telegram_token:
        with suppress(UserError):
            return _list(visit, start_link(asyncio.run(identify(visit.settings)), code))
    return _list(visit, f"/start {code}")


def _writes(notice: str, work: Callable[[Connection, Visit], object]) -> Handler:
    def act(visit: Visit) -> Response:
        with visit.database.write() as connection:
            work(connection, visit)
        return visit.go(notice=notice)

    return act


def _allowance(visit: Visit) -> int | None:
    return visit.number("allowance", 0, LARGEST_ALLOWANCE)


def _chosen(connection: Connection, visit: Visit) -> AnyRow:
    return one(connection, _PEOPLE.where(people.c.id == visit.id()))


def _person(visit: Visit) -> Response:
    with fresh(visit) as connection:
        person = _chosen(connection, visit)
        return visit.render("person", person=person, limited=standing.allowance_and_use(connection, person.account))


def _not_the_owner(connection: Connection, visit: Visit) -> int:
    if _chosen(connection, visit).role == Role.OWNER:
        raise UserError("That is the bot's owner. `twinsay owner-link` passes the bot to someone else.")
    return visit.id()


def _blocks(blocked: bool) -> Handler:
    return _writes(
        "Blocked. The bot ignores them." if blocked else "Unblocked.",
        lambda connection, visit: standing.change(connection, _not_the_owner(connection, visit), blocked=blocked),
    )


def _grants(role: Role, notice: str) -> Handler:
    return _writes(
        notice,
        lambda connection, visit: connection.execute(
            update(people).where(people.c.id == _not_the_owner(connection, visit)).values(role=role)
        ),
    )


def _erase(visit: Visit) -> Response:
    if not visit.text("sure"):
        raise UserError("Tick the box to confirm.")
    writer, more = LongWrite(visit.database), True
    while more:
        with writer.step() as connection:
            _chosen(connection, visit)
            more = erasure.erase_turns(connection, turns.c.person_id == visit.id())
            if not more:
                erasure.forget(connection, visit.id())
    return visit.go("/people", "Erased.")


def _their_data(visit: Visit) -> Response:
    """By way of a file, so that a slow download holds no transaction open."""
    file = TemporaryFile()  # noqa: SIM115 (closed when the response lets go of it)
    with visit.database.read() as connection:
        file.writelines(erasure.lines_about(connection, _chosen(connection, visit).id))
    file.seek(0)
    return download(f"person-{visit.id()}.jsonl", iter(lambda: file.read(2**16), b""))


PAGES = (
    Page(
        "/people",
        _list,
        {
            "invite": _invite,
            "revoke": _writes("Revoked.", lambda c, _: c.execute(delete(codes).where(codes.c.role == Role.MEMBER))),
            "dismiss-group": _writes("The group is no longer admitted.", lambda c, v: dismiss_group(c, v.text("chat"))),
            "allowance": _writes("Saved.", lambda c, v: options.put(c, Option.ALLOWANCE, _allowance(v))),
        },
    ),
    Page(
        "/people/{id:int}",
        _person,
        {
            "block": _blocks(True),
            "unblock": _blocks(False),
            "admit": _grants(Role.MEMBER, "Invited."),
            "uninvite": _grants(Role.GUEST, "No longer invited."),
            "allowance": _writes("Saved.", lambda c, v: standing.change(c, _chosen(c, v).id, allowance=_allowance(v))),
            "erase": _erase,
        },
    ),
    Page("/people/{id:int}/data.jsonl", _their_data),
)
