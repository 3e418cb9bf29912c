"""`@bot France` in any chat: a card for each entity of that name, or the answer to a whole question."""

import asyncio
from functools import partial
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import Connection
from telegram import InlineQueryResultArticle, InputTextMessageContent, LinkPreviewOptions

from bot.conversation import gate
from bot.conversation.messages import FrontEnd, Message
from bot.conversation.turn import take_turn
from bot.store.conversations import Place
from bot.store.transactions import read
from bot.telegram.events import Typed, telegram_id
from bot.telegram.handling import Means
from bot.telegram.intake import Intake
from bot.telegram.splitting import split
from engine.dialogue import language_of
from kb.lookup import Knowledge
from kb.model import Entity, Fact
from kb.records import Kind

MAX_CARDS = 8
MAX_PROPERTIES = 8
MAX_VALUES = 4
ANSWER_SECONDS = 8.0  # Telegram gives up on a query soon after


class Card(NamedTuple):
    title: str
    description: str
    text: str


async def answer_inline(means: Means, intake: Intake, typed: Typed) -> None:
    """A query comes with every keystroke, so only one that ends with a question mark goes to the engine."""
    user_id = telegram_id(typed.sender.account) or 0

    def is_welcome(connection: Connection) -> bool:
        return intake.admits(connection, typed.sender, user_id) and not gate.is_blocked(connection, typed.sender)

    database, cards = means.shared.database, []
    may_ask = await read(database, is_welcome)
    if may_ask and typed.text:
        if typed.text.endswith(("?", "？")):
            message = Message(Place(f"inline:{uuid4().hex}"), typed.sender, f"/ask {typed.text}")
            front_end = FrontEnd(waiting=partial(means.places.held, user_id, typed.sender.account))
            response = await asyncio.wait_for(take_turn(database, means.engine, message, front_end), ANSWER_SECONDS)
            reply = response.turn.reply.text if response.turn else response.text
            cards = [Card(typed.text, response.text, f"{typed.text}\n{reply}")]
        else:
            cards = await read(database, _cards, typed)
    # Telegram would otherwise show one person's results to the next, admitted or not.
    articles = [_article(number, card) for number, card in enumerate(cards)]
    await means.shared.bot.answer_inline_query(typed.query_id, articles, cache_time=10, is_personal=True)


def _cards(connection: Connection, typed: Typed) -> list[Card]:
    knowledge, language = Knowledge(connection), language_of(typed.text, typed.sender.locale)
    ids = [entity.id for entity in knowledge.find(typed.text)] + knowledge.starting_with(typed.text, MAX_CARDS)
    cards = (_card(knowledge, entity, language) for entity in list(knowledge.entities(ids).values())[:MAX_CARDS])
    return [card for card in cards if card]


def _card(knowledge: Knowledge, entity: Entity, language: str) -> Card | None:
    def value(fact: Fact) -> str:
        return knowledge.entity(fact.value_id).label(language) if fact.value_id else fact.written

    facts = [f for f in knowledge.facts([entity.id]) if f.kind is not Kind.TEXT or f.qualifier in ("", language)]
    by_property: dict[int, list[Fact]] = {}
    for fact in facts:
        by_property.setdefault(fact.property_id, []).append(fact)
    lines = [
        f"{knowledge.entity(prop).label(language)}: {', '.join(map(value, of_it[:MAX_VALUES]))}"
        + (", …" if len(of_it) > MAX_VALUES else "")
        for prop, of_it in list(by_property.items())[:MAX_PROPERTIES]
    ]
    passages = sorted(knowledge.passages([entity.id]), key=lambda passage: passage.language != language)
    body = [part for part in (entity.description(language), *(p.text for p in passages[:1]), *lines) if part]
    title = entity.label(language)
    return Card(title, body[0], "\n".join([title, *body])) if title and body else None


def _article(number: int, card: Card) -> InlineQueryResultArticle:
    content = InputTextMessageContent(split(card.text)[0], link_preview_options=LinkPreviewOptions(is_disabled=True))
    return InlineQueryResultArticle(str(number), card.title[:200], content, description=card.description[:300])
