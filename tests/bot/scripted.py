"""An engine that follows a script. Run as a module, this is `twinsay` with that engine."""

import asyncio

from engine.dialogue import Choice, Evidence, Reference, Reply

BIRTHPLACE = Evidence(
    subject="Marie Curie",
    property="place of birth",
    value="Warsaw",
    subject_id="curie",
    value_id="warsaw",
    source="/srv/private/people.ttl",
)
SCRIPT = {
    "Where was she born?": Reply(
        text="She was born in Warsaw.",
        outcome="answered",
        facts=(BIRTHPLACE,),
        references=(Reference(word="she", entity="Marie Curie"),),
        trace={"decoding": "scripted"},
    ),
    "Mercury?": Reply(
        text="Which Mercury?",
        outcome="clarify",
        choices=(Choice(label="planet", message="Mercury (planet)"), Choice(label="element", message="Mercury (Hg)")),
    ),
    "Tell me everything": Reply(text=" ".join(f"Fact {n} is true." for n in range(500)), outcome="answered"),
}
ABOUT = (2**62 + 1,)


class ScriptedEngine:
    """Echoes what the script lacks. "Slow…" waits for `release`, "Ponder…" takes a moment, and "Fail" raises."""

    def __init__(self):
        self.questions = []
        self.cancelled = []
        self.report = None  # the last slow question's `on_text`
        self.release = asyncio.Event()

    @property
    def asked(self):
        return [question.text for question in self.questions]

    @property
    def last_history(self):
        return [exchange.question for exchange in self.questions[-1].history]

    async def answer(self, question, on_text=None):
        self.questions.append(question)
        if question.text.startswith("Slow"):
            self.report = on_text
            try:
                await self.release.wait()
            except asyncio.CancelledError:
                self.cancelled.append(question.text)
                raise
        if question.text.startswith("Ponder"):
            await asyncio.sleep(0.1)
        if question.text == "Fail":
            raise RuntimeError("The engine failed")
        return SCRIPT.get(question.text, Reply(text=f"Re: {question.text}", outcome="answered", about=ABOUT))

    def close(self):
        self.release.set()


if __name__ == "__main__":
    import bot.installation

    bot.installation.load_engine = lambda settings, database: ScriptedEngine()
    from bot.cli import main

    main()
