"""The chat model at the paper's task, from worked examples. It gets the same input as a trained generator."""

from collections.abc import Callable, Sequence

from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import Logits
from engine.training.tasks import Asked, Output, Setup, Task, Triple, next_tokens, read_output

MAX_TOKENS = 80
MAX_SOURCE_CHARS = 4000

_INSTRUCTION = "Continue each quiz with one question, on a fact about its subject that has not been asked yet."
_RIVER = Asked(Triple("Portugal", "longest river", "Tagus"), "What is the longest river of Portugal?")
_MOUTH = Asked(Triple("Tagus", "mouth", "Atlantic Ocean"), "What does the Tagus flow into?")
_BORN = Asked(Triple("Jane Campion", "place of birth", "Wellington"), "Where was Jane Campion born?")
_FILM = Asked(Triple("Jane Campion", "director", "The Piano", backwards=True), "Which film did she direct?")
_JOB = Asked(Triple("Jane Campion", "occupation", "screenwriter"), "What is Campion's occupation?")
_ORIGIN = Asked(Triple("waltz", "country of origin", "Austria"), "Which country does the waltz come from?")
_PO, _METRE = Triple("Italy", "longest river", "Po"), Triple("waltz", "time signature", "triple metre")
_EXAMPLES = (
    (Task("waltz", "dance", [_PO, _ORIGIN.triple, _METRE], []), _ORIGIN),
    (Task("Jane Campion", "person", [_BORN.triple, _JOB.triple, _FILM.triple], [_BORN]), _FILM),
    (Task("Portugal", "country", [_MOUTH.triple, _PO, _RIVER.triple], [_RIVER]), _MOUTH),
    (Task("Jane Campion", "person", [_FILM.triple, _JOB.triple, _METRE, _BORN.triple], [_BORN, _FILM]), _JOB),
)


class Prompted:
    def __init__(self, model: ChatModel, setup: Setup) -> None:
        self.setup = setup
        self._model = model
        first, *rest = (text for task, asked in _EXAMPLES for text in (setup.source(task), setup.target(asked)))
        self._examples = [f"{_INSTRUCTION}\n\n{first}", *rest]

    def write(self, task: Task, allowed: Sequence[Triple] = (), most: int = 1) -> list[Output]:
        """Greedily, and so only one."""
        openings = [self._model.encode(self.setup.opening(triple)) for triple in allowed]
        written: list[int] = []

        def constrained(logits: Logits, _: Callable[[], Logits], step: int) -> int:
            tokens = next_tokens(openings, written)
            written.append(tokens[int(logits[tokens].argmax())] if tokens else int(logits.argmax()))
            return written[-1]

        prompt = [*self._examples, self.setup.source(task)[:MAX_SOURCE_CHARS]]
        likely = [self.setup.opening(triple) for triple in allowed or task.graph]
        # Given the same prompt twice, the loop would decode plainly. The second is never read.
        text = self._model.write(
            prompt, [""], constrained, likely, MAX_TOKENS + max(map(len, openings), default=0)
        ).text
        return [read_output(text.partition("\n")[0])]
