"""Made-up chats on the starter knowledge, from model-written questions.

The public cases have bare values for replies, few women, and no question that is far from every property.
"""

import random
from collections.abc import Iterator

from engine.dialogue import Exchange
from kb.lookup import Knowledge
from kb.model import Relation
from kb.records import INSTANCE_OF
from scripts.selector.examples import Case

# For each concept: the property asked for, "<" marking one read backwards and "" one that is absent.
QUESTIONS = {
    "person": {
        "place of birth": "Where was {} born?|Which city was {} born in?|{}出生在哪里？|{}是在哪儿出生的",
        "date of birth": "When was {} born?|what year was {} born|{}是哪年出生的？|{}的生日是什么时候",
        "date of death": "When did {} die?|In which year did {} pass away?|{}是什么时候去世的？",
        "notable work": "What is {} best known for?|What did {} write?|{}有什么代表作？",
        "field of work": "Which field did {} work in?|{}研究的是什么领域？",
        "occupation": "What did {} do for a living?|{}是做什么工作的？",
        "award": "Which prizes did {} win?|{}得过哪些奖？",
        "": "What was {}'s favourite food?|Did {} have any pets?|Where did {} die?|What car did {} drive?"
        "|Who did {} marry?|How rich was {}?|What was {}'s hat size?|Where did {} go on holiday?"
        "|When did {} get married?|What hobbies did {} have?|When did {} retire?|Who taught {}?"
        "|{}喜欢吃什么？|{}养过什么宠物？|{}是哪年结婚的？|{}有多少钱？|{}在哪里去世？|{}的爱好是什么|{}的老师是谁？",
    },
    "country": {
        "capital": "What's the capital of {}?|capital of {}|{}的首都是什么？|{}首都在哪",
        "currency": "What money does {} use?|{} currency|{}用的是什么货币？",
        "official language": "What language do people speak in {}?|{}的官方语言是什么？",
        "continent": "Which continent is {} on?|{}在哪个大洲？",
        "neighbouring country": "Which countries border {}?|{}的邻国有哪些？",
        "": "What is the GDP of {}?|How many people live in {}?|What is the national dish of {}?|Who is the president "
        "of {}?|What is the largest city in {}?|When did {} become independent?|What is the longest river in {}?|Which "
        "animals live in {}?|{}有多少人口？|{}最大的城市是哪个？|{}的国歌是什么？|{}有什么好吃的？|{}的总统是谁",
    },
    "chemical element": {
        "chemical symbol": "What is the symbol of {}?|{}的元素符号是什么？",
        "atomic number": "What's the atomic number of {}?|{}的原子序数是多少？",
        "atomic mass": "What is the atomic weight of {}?|{}的原子量是多少？",
        "": "What is the density of {}?|Who discovered {}?|How toxic is {}?|{}的密度是多少？|{}有毒吗",
    },
    "city": {
        "country": "Which country is {} in?|{}在哪个国家？",
        "<place of birth": "Who was born in {}?|谁出生在{}？",
        "<capital": "What is {} the capital of?|{}是哪个国家的首都？",
        "": "What is the population of {}?|Who is the mayor of {}?|{}的市长是谁？",
    },
}
CHATTER = ("{}？", "{}？", "{}", "我忘记了{}？", "麻烦讲讲{}", "顺便打听一下{}？", "你能不能解释{}？", "我一直好奇{}")
PRONOUNS = {"female": ("she", "her", "她"), "male": ("he", "his", "他"), "": ("it", "its", "它")}


def chats(knowledge: Knowledge, count: int, chance: random.Random) -> Iterator[Case]:
    members = {concept: _members(knowledge, concept) for concept in QUESTIONS}
    for _ in range(count):
        language = chance.choice(["en", "en", "zh"])
        history: list[Exchange] = []
        latest: dict[str, tuple[str, int]] = {}  # whom each pronoun would mean now
        for _ in range(4):
            if by_pronoun := bool(latest and chance.random() < 0.55):
                concept, entity = chance.choice(list(latest.values()))
            else:
                concept = chance.choice(["person", "person", "country", "country", "chemical element", "city"])
                entity = chance.choice(members[concept])
            asked = chance.choice([*QUESTIONS[concept], ""])
            question = chance.choice(
                [q for q in QUESTIONS[concept][asked].split("|") if q.isascii() == (language == "en")]
            )
            relations = {_label(knowledge, relation): relation for relation in knowledge.relations([entity], 5)}
            gender = knowledge.entity(relations["gender"].far_ends()[0]).label("en") if "gender" in relations else ""
            name = knowledge.entity(entity).label(language)
            subject, owner, chinese = PRONOUNS[gender]
            if by_pronoun:
                question = question.replace("{}'s", owner)
            question = question.format((subject if language == "en" else chinese) if by_pronoun else name)
            if language == "zh":
                question = chance.choice(CHATTER).format(question.rstrip("？"))
            ends = relations[asked].far_ends()[:3] if asked in relations else []
            values = [knowledge.entity(end).label(language) for end in ends]
            if asked in relations and not ends:
                values = [relations[asked].facts[0].text or ""]
            yield Case(question, tuple(history), values, entity)
            history.append(Exchange(question=question, reply=f"{name}: {', '.join(values)}", about=(entity, *ends)))
            latest[gender] = concept, entity
            if gender and ends:
                latest.pop("", None)
            if gender and asked == "place of birth" and ends:
                latest[""] = "city", ends[0]


def _members(knowledge: Knowledge, concept: str) -> list[int]:
    relations = knowledge.relations([entity.id for entity in knowledge.find(concept)], 1000)
    return [end for r in relations if r.backwards and r.property_id in INSTANCE_OF for end in r.far_ends()]


def _label(knowledge: Knowledge, relation: Relation) -> str:
    return "<" * relation.backwards + knowledge.entity(relation.property_id).label("en")
