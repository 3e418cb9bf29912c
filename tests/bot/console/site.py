"""The console in this process, with the people who use it and those whom it is about."""

import html
import re
from datetime import timedelta
from pathlib import Path

import httpx
from sqlalchemy import select, update

from bot.console import accounts
from bot.console.routes import console
from bot.conversation.messages import FrontEnd, Message
from bot.conversation.turn import take_turn
from bot.oversight import changes
from bot.oversight.index import upkeep
from bot.settings import Settings
from bot.store import conversations, people
from bot.store.conversations import Place
from bot.store.people import Sender
from bot.store.schema import turns
from engine.dialogue import Evidence, Question, Reply
from engine.quiz.messages import Mentions, Posed, QuizQuestion, QuizTopic, Referent, Truth
from kb.importers import read_file
from kb.lookup import reading
from kb.sources import load_source, unreported
from tests.bot.scripted import BIRTHPLACE, ScriptedEngine

PASSWORD = "correct horse battery"
LABELS = {"verdict": "factual", "fine": "entailment", "coherence": "2", "informativeness": "2"} | {
    "inconsistency": "0",
    "hallucination": "0",
}
QUIZ_LABELS = {"fluency": "1", "repetition": "0", "quiz-coherence": "high"}


def words_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


class QuizzingEngine(ScriptedEngine):
    """Its quizzes have one question."""

    async def pose(self, request):
        if request.asked:
            return Posed(outcome="exhausted")
        text = f"Where was {request.topic} born?"
        question = QuizQuestion(
            **{"text": text, "standalone": text, "wording": "model", "fact": BIRTHPLACE, "asks": "value", "about": 1},
            **{"name": request.topic, "property": 2, "answer": "Warsaw"},
            truths=(Truth(form="name", names=("Warsaw",)),),
            mentions=Mentions(subject=Referent(entity=1, category="female")),
        )
        return Posed(outcome="posed", topic=QuizTopic(title=request.topic, entities=(1,)), question=question)


class Visitor(httpx.AsyncClient):
    async def csrf(self):
        return re.search(r'name="csrf" value="(\w+)"', (await self.get("/sign-in")).text)[1]

    async def submit(self, path, action, files=None, **fields):
        data = {"csrf": await self.csrf(), "action": action, **fields}
        return await self.post(path, data=data, files=files, follow_redirects=True)

    async def do(self, path, action, **fields):
        """Returns the words of the page that follows."""
        response = await self.submit(path, action, **fields)
        assert response.status_code == 200, words_of(response)
        return words_of(response)

    async def refused(self, path, action, **fields):
        response = await self.submit(path, action, **fields)
        assert response.status_code == 400, words_of(response)
        return words_of(response)

    async def read(self, path, **query):
        response = await self.get(path, params=query or None, follow_redirects=True)
        assert response.status_code == 200, words_of(response)
        return words_of(response)

    async def linked(self, path, pattern, **query):
        """The numbers in the page's links that match, in order."""
        page = (await self.get(path, params=query or None)).raise_for_status().text
        return list(dict.fromkeys(map(int, re.findall(rf'href="[^"]*{pattern}', page))))

    async def fields(self, path, name):
        return re.findall(rf'name="{name}" value="([^"]*)"', (await self.get(path)).text)


class Site:
    def __init__(self, database):
        self.database, self.engine = database, QuizzingEngine()

    def app(self, **settings):
        async def answerer():
            return self.engine

        return console(self.database, Settings(**settings), answerer)

    def stranger(self, **settings):
        return Visitor(transport=httpx.ASGITransport(self.app(**settings)), base_url="http://localhost:8470")

    def link(self, role="operator", name=None, lifetime=timedelta(hours=1)):
        with self.database.write() as connection:
            return accounts.issue_link(connection, role, name, lifetime)

    async def join(self, role, name):
        visitor = self.stranger()
        await visitor.do(self.link(role), "join", name=name, password=PASSWORD)
        return visitor

    async def say(self, text, who=1, name="", chat=None):
        account = f"telegram:{who}"
        message = Message(Place(chat or account), Sender(account, name), text, in_group=bool(chat))
        return await take_turn(self.database, self.engine, message, FrontEnd())

    async def appeal(self, topic="Marie Curie", given="Paris", **who):
        await self.say(f"/quiz {topic}", **who)
        await self.say(given, **who)
        await self.say("/appeal", **who)

    def log(self, question="Why?", who=1, name="", at=None, variant=None, rating=0, **reply):
        """Records a turn without the engine, and returns its id."""
        account, reply = f"telegram:{who}", Reply(**{"text": "So.", "outcome": "answered", "wording": "model"} | reply)
        with self.database.write() as connection:
            person = people.meet(connection, Sender(account, name))
            asked = Question(text=question, decoding=variant)
            turn = conversations.record(connection, Place(account), person, asked, reply)
            if at:
                connection.execute(update(turns).where(turns.c.id == turn.id).values(created_at=at))
        if rating:
            self.rate(turn.id, rating, who)
        return turn.id

    def rate(self, turn_id, value, who=1):
        with self.database.write() as connection:
            conversations.rate(connection, turn_id, people.find(connection, f"telegram:{who}"), value)

    def index(self):
        while upkeep.catch_up(self.database):
            pass

    def rows(self, table):
        with self.database.read() as connection:
            return connection.execute(select(table).order_by(*table.primary_key)).all()

    def learn(self, table):
        Path("facts.csv").write_text(table, encoding="utf-8")
        load_source(self.database, "facts.csv", read_file(Path("facts.csv"), unreported), unreported)

    def entity(self, name):
        with reading(self.database) as knowledge:
            return knowledge.find(name)[0]

    def facts(self, name):
        """As a reply would cite them, by property."""
        with reading(self.database) as knowledge:
            subject = knowledge.find(name)[0]
            cited = [
                Evidence(
                    subject=name,
                    property=knowledge.entity(fact.property_id).label("en"),
                    value=changes.reading(knowledge, fact),
                    subject_id=subject.key,
                    value_id=knowledge.entity(fact.value_id).key if fact.value_id else None,
                    source=fact.source,
                )
                for fact in knowledge.facts([subject.id])
            ]
        return {evidence.property: evidence for evidence in cited}
