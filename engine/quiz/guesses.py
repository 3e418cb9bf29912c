"""What a player typed is seen too, and can take a later pronoun for itself."""

from engine.answer.link.mentions import apart, mentions
from engine.quiz.messages import QuizQuestion
from kb.lookup import Knowledge
from kb.records import INSTANCE_OF

MIN_NAME_STRENGTH = 0.5


def may_distract(knowledge: Knowledge, guess: str, is_right: bool, turn: QuizQuestion, upcoming: QuizQuestion) -> bool:
    """Whether a guess at `turn` may have named a rival for the pronoun of `upcoming`."""
    referent = upcoming.mentions.subject
    if turn.mentions.answer == referent:  # it was revealed after the guess
        return False
    if not is_right and (turn.truths[0].is_person or (referent.category == "thing" and not guess.isdigit())):
        return True
    expected = {upcoming.about, turn.about, *(truth.entity for truth in turn.truths)}
    for mention in apart([m for m in mentions(knowledge, guess) if m.strength >= MIN_NAME_STRENGTH]):
        named = [match.entity_id for match in mention.matches]
        if not expected.intersection(named):
            kinds = knowledge.facts([named[0], upcoming.about], INSTANCE_OF)
            own, theirs = ({f.value_id for f in kinds if f.subject_id == e} for e in (upcoming.about, named[0]))
            if referent.category == "thing" or not theirs or not own or own & theirs:
                return True
    # Two capitalised words that the knowledge lacks may well be someone's name.
    return not is_right and sum(word.istitle() for word in guess.split()) > 1 and not knowledge.find(guess)
