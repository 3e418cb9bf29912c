"""Whether an answer is right: it puts forward a true value, and no rival. This needs the knowledge, but no model."""

import re
from collections.abc import Sequence
from functools import cache

from babel import Locale

from engine.answer.language.grammar import FUNCTION_WORDS, rarity, root, word_set
from engine.answer.link.mentions import apart, mentions
from engine.quiz.figures import is_amount, is_date
from engine.quiz.messages import QuizQuestion, Truth
from engine.quiz.spelling import Found, occurrences
from kb.lookup import Knowledge
from kb.records import INSTANCE_OF
from kb.schema import Naming
from kb.text import HAN, Word, folded_words, name_key, words

MAX_ANSWER_CHARS = 300

_HIT = "\0"
# These only sound like a denial.
_HEDGE = re.compile(
    r"\b(?:i(?:'?m| am) )?not (?:\S+ )?(?:sure|certain|positive)"
    r"|\bi? ?(?:do ?n'?t|do not) (?:really )?(?:know|remember)"
    r"|\bno (?:idea|clue|doubt)|\bif i(?:'?m| am) not (?:mistaken|wrong)|\b(?:is|was)n'?t it\b|\bor (?:so|something)\b"
    r"|^no[,!]|\bnone other than"
    r"|是不是|对不对|不[太是很]*(?:确定|清楚|知道|记得)|没记错(?:的话)?|没错|难道不是|不就是",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"\b(?:not|never|no|nor|neither|except|cannot|doubt|(?:anything|anyone|anywhere|all) but|(?:other|rather) than"
    r"|instead of|(?:is|was|do|does|did|ca|were|could|would|ai)n'?t)\b|[不没非]|除了",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"[,;!?，；！？。\n]|\. | [-–—] |(?<!anything )(?<!anyone )(?<!anywhere )(?<!all )\bbut\b|而是|但是"
    r"|(?<=\0) (?=(?:and )?not |rather than|instead of)|(?<=\0)(?=而?不是.)",
    re.IGNORECASE,
)
_EITHER = re.compile(r"\b(?:or|either|vs)\b|[/|]|或|还是|要么", re.IGNORECASE)
_CHATTER = FUNCTION_WORDS | word_set(
    """think thought guess guessing believe reckon suppose maybe perhaps possibly probably definitely surely certainly
    obviously clearly course must might may should shall go going gonna answer final pretty quite fairly sure um umm
    uh er erm hm hmm hmmm ah yes yeah yep right correct easy lol idk imo wait let lets try bet got mean meant recall
    correctly if im ive id ill thats hes shes around approximately roughly famous great late old young mr mrs ms dr sir
    professor president king queen born died lived city town country state capital language company team all both
    husband wife son daughter father mother brother sister teacher
    猜觉得应该许可能概好像肯定答案估计认当然绝简单嗯呃额唔先生女士出于位于市省县区国人语选"""
)


def is_right(knowledge: Knowledge, question: QuizQuestion, text: str) -> bool:
    text = text[:MAX_ANSWER_CHARS].replace("’", "'").replace(_HIT, " ")
    truths = (*question.truths, *question.also_true)
    if any(_is_plainly(text, truth) for truth in truths):
        return True
    named = [truth for truth in truths if truth.form == "name"]
    return bool(named and _names_one(knowledge, question, named, text)) or _states_one(question, truths, text)


def _is_plainly(text: str, truth: Truth) -> bool:
    if truth.form == "name":
        return bool(name_key(text)) and name_key(text) in map(name_key, truth.names)
    return text.strip() == truth.names[0]


def _states_one(question: QuizQuestion, truths: Sequence[Truth], text: str) -> bool:
    text = re.sub(re.escape(question.name), " ", text, flags=re.IGNORECASE) if len(question.name) > 3 else text
    text = re.sub(r"(?<=\d),(?=\d)", "\1", _HEDGE.sub(" ", text))
    clauses = _CLAUSE_END.split(re.sub(r"(?<=\d) (?=not )", ", ", text).replace(" - ", "-"))
    claimed = " ; ".join(clause for clause in clauses if not _DENIAL.search(clause)).replace("\1", ",")
    judges = {"date": is_date, "number": is_amount}
    return any(judges[truth.form](claimed, truth.names[0]) for truth in truths if truth.form in judges)


def _names_one(knowledge: Knowledge, question: QuizQuestion, truths: list[Truth], text: str) -> bool:
    said, given = words(text), set(folded_words(question.standalone))
    candidates = [(found, truth) for truth in truths for found in occurrences(text, said, truth, given)]
    hits: list[tuple[Found, Truth]] = []
    for found, truth in sorted(candidates, key=lambda pair: (pair[0].start - pair[0].end, not pair[0].exact)):
        if all(found.end <= other.start or other.end <= found.start for other, _ in hits):
            hits.append((found, truth))
    if not hits:
        return False
    context = _Context(knowledge, question, [truth for _, truth in hits])
    hits = [(found, truth) for found, truth in hits if not context.is_another_name(text, said, found, truth)]
    for found, _ in sorted(hits, key=lambda pair: -pair[0].start):
        text = f"{text[: said[found.start].start]}{_HIT}{text[said[found.end - 1].end :]}"
    text = re.sub(re.escape(question.name), " it ", text, flags=re.IGNORECASE) if len(question.name) > 1 else text
    claimed = [clause for clause in _CLAUSE_END.split(_HEDGE.sub(" ", text)) if not _DENIAL.search(clause)]
    if not any(_HIT in clause for clause in claimed):
        return False
    offers_either = any(map(_EITHER.search, claimed))
    return not any(context.has_rival(clause, offers_either) for clause in claimed)


class _Context:
    """What may stand beside a true answer without being a second guess."""

    def __init__(self, knowledge: Knowledge, question: QuizQuestion, truths: list[Truth]) -> None:
        self._knowledge = knowledge
        self._true = {truth.entity for truth in (*question.truths, *question.also_true) if truth.entity is not None}
        answers = {truth.entity for truth in truths if truth.entity is not None}
        self._kinds = self._kinds_of(answers)
        near = {fact.value_id for fact in knowledge.facts(answers) if fact.value_id}
        # Poland may follow Warsaw, but not Germany France.
        alike = {fact.subject_id for fact in knowledge.facts(near, INSTANCE_OF) if fact.value_id in self._kinds}
        self._related = (near - alike) | {question.about}
        described = [text for entity in knowledge.entities(answers).values() for text in entity.descriptions.values()]
        kinds = [name for kind in knowledge.entities(self._kinds).values() for name in kind.labels.values()]
        texts = [question.standalone, question.fact.property, *kinds, *(n for truth in truths for n in truth.names)]
        self._expected = {root(word) for text in texts for word in folded_words(text)}
        self._described = {word for text in described for word in folded_words(text)}
        self._is_country = any(name_key(name) in _countries() for truth in truths for name in truth.names)

    def is_another_name(self, text: str, said: list[Word], found: Found, truth: Truth) -> bool:
        """As "Africa" is part of in "South Africa", or as a near miss is that spells something else."""
        start, end = said[found.start].start, said[found.end - 1].end
        for mention in mentions(self._knowledge, text):
            whole = {match.entity_id for match in mention.matches if match.naming is not Naming.PART}
            if not whole or whole & (self._true | self._related) or mention.start > start or mention.end < end:
                continue
            extra = [word.folded for word in mention.words if word.start < start or word.end > end]
            if extra and not all(word in _CHATTER or root(word) in self._expected for word in extra):
                return True
            is_part = set(folded_words(text[start:end])) <= self._expected | {*folded_words(truth.names[0])}
            if (
                not extra
                and not found.exact
                and (not is_part or (self._kinds & self._kinds_of(whole) and not truth.is_person))
            ):
                return True
        return False

    def has_rival(self, clause: str, offers_either: bool) -> bool:
        """In a sentence, everyday words are let pass. In a list, or right beside the answer, they are guesses."""
        said = words(clause)
        strange = {word for word in said if word.folded not in _CHATTER and root(word.folded) not in self._expected}
        for mention in apart([m for m in mentions(self._knowledge, clause) if strange.intersection(m.words)]):
            entities = {match.entity_id for match in mention.matches if match.naming is not Naming.PART}
            if entities & self._related and not offers_either:
                strange -= {*mention.words}
            elif self._kinds & self._kinds_of(entities):
                return True
        if not offers_either:
            strange -= {word for word in said if word.folded in self._described and not HAN.match(word.folded)}
            strange -= set() if self._is_country else _in_countries(said)
            strange -= {word for word in said if re.search(r"\bin \d{4}$", clause[: word.end])}
        if not strange:
            return False
        linked = re.sub(r"(?i)\b(?:and|maybe|also|then)\b|[和与跟也]", " ", clause)
        is_sentence = any(word.folded in FUNCTION_WORDS for word in words(linked))
        return offers_either or not is_sentence or any(_stands_out(clause, word) for word in strange)

    def _kinds_of(self, entities: set[int]) -> set[int]:
        return {fact.value_id for fact in self._knowledge.facts(entities, INSTANCE_OF) if fact.value_id}


def _stands_out(clause: str, word: Word) -> bool:
    before, after = clause[: word.start], clause[word.end :]
    if re.search(rf"{_HIT}\W*(?:and|[和与跟、])?\W*$", before) or re.match(rf"\W*(?:and|[和与跟、])?\W*{_HIT}", after):
        return not word.folded.endswith("ly") or rarity(word.folded) > 0.7 or word.folded == "italy"
    return rarity(word.folded) > 0.8 or bool(before.strip() and clause[word.start].isupper() and not clause.isupper())


def _in_countries(said: list[Word]) -> set[Word]:
    spans = (said[start:end] for start in range(len(said)) for end in range(start + 1, start + 6))
    return {word for span in spans if "".join(word.folded for word in span) in _countries() for word in span}


@cache
def _countries() -> frozenset[str]:
    """A place may be given with its country, which the knowledge need not hold."""
    names = [name for tag in ("en", "zh") for code, name in Locale(tag).territories.items() if code.isalpha()]
    return frozenset(map(name_key, [*names, "USA", "US", "UK", "America", "England", "Scotland", "Wales"]))


def still_holds(knowledge: Knowledge, question: QuizQuestion) -> bool:
    """Knowledge is imported again and corrected, and a question may be asked long after it was posed."""
    answer = question.truths[0]
    subject, value = (question.about, answer.entity) if question.asks == "value" else (answer.entity, question.about)
    facts = knowledge.facts([subject], [question.property]) if subject is not None else []
    texts = {text for fact in facts for text in (fact.text, fact.written)}
    return any(fact.value_id == value for fact in facts) if value is not None else question.fact.value in texts
