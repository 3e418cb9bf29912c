"""Quizzes through the real application, with plain questions in place of the model's."""

import asyncio

from bot.conversation.messages import FrontEnd, Message
from bot.conversation.turn import take_turn
from bot.quiz import store
from bot.store.conversations import Place
from bot.store.people import Sender
from engine.quiz.master import pose_with
from tests.bot.scripted import ScriptedEngine
from tests.engine.quiz.world import ScriptedWorder

WRONG = "Zanzibar"


class QuizEngine(ScriptedEngine):
    def __init__(self, planning):
        super().__init__()
        self.planning = planning

    async def pose(self, request):
        return await asyncio.to_thread(pose_with, self.planning, ScriptedWorder(), request)


def stored(database, chat_id=1):
    """The running quiz's questions: those that were asked, and those that are prepared."""
    with database.read() as connection:
        quiz = store.running(connection, Place(f"telegram:{chat_id}"))
        return store.questions_of(connection, quiz) if quiz else []


def open_question(database, chat_id=1):
    return [question for question in stored(database, chat_id) if question.asked_at][-1].content


async def says(bot, chatter, text, **content):
    """Returns the bot's messages in response."""
    before = len(chatter.chat.from_bot)
    chatter.say(text, **content)
    await bot.settle()
    return chatter.chat.from_bot[before:]


class Player:
    """Takes turns directly, which is many times quicker than through Telegram. Calling it gives all that is said."""

    def __init__(self, database, engine, user_id=1):
        self.database, self.engine, self.user_id = database, engine, user_id

    async def __call__(self, text):
        name = f"telegram:{self.user_id}"
        self.response = await take_turn(
            self.database, self.engine, Message(Place(name), Sender(name), text), FrontEnd()
        )
        then = self.response.then
        return f"{self.response.text}\n{then.text}" if then else self.response.text

    @property
    def question(self):
        return open_question(self.database, self.user_id)

    async def misses(self, topic="Marie Curie"):
        """A quiz of one question, which is returned."""
        await self(f"/quiz {topic}, 1 question")
        question = self.question
        await self("/skip")
        return question
