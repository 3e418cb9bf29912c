"""What the knowledge says an entity is: for its pronoun, and for the noun that asks for it. Nothing is guessed."""

import re
from collections import defaultdict
from collections.abc import Collection

from engine.answer.link.salience import is_common_noun
from engine.answer.view import View
from engine.quiz.brief import Tense
from engine.quiz.messages import Category, Referent
from kb.model import Fact
from kb.records import INSTANCE_OF, SUBCLASS_OF
from kb.text import HAN, folded_words, name_key

_NON_BINARY = {"nonbinary", "genderqueer", "genderfluid", "agender", "非二元性别"}
_PERSONAL = ("occupation", "spouse", "sibling", "father", "mother", "education", "death-date", "death-place")
_IMPERSONAL = ("hours", "visit-length", "population", "capital", "atomic-number", "release", "running-time", "melting")
_SOMEONE = re.compile(
    r"\b(?:humans?|person|people|character|deity|god|saint|angel|being|figure|child|twins?|duo|couple|sibling"
    r"|individual|staff|personnel|crew|contact|lead|guest|user|chef|coach|judge|nurse|pilot|poet|pupil|intern|temp"
    r"|athlete|laureate|admin|alumn\w+|king|queen|hero|pseudonym|thing|entity|resource|item|other|unknown)\b"
    r"|(?:er|or|ist|ian|ee|ant|ent|man|ess|time)s?$|[人员家师者手生工神]$|人物|角色"
)
_NO_ONE = re.compile(
    r"(?:river|continent|element|ment|event|cent(?:er|re)|tower|water|paper|theat(?:er|re)|computer|disaster|glacier"
    r"|crater|cluster|order|quarter|border|harbor|color|sector|plant|restaurant|business|process|fortress|number"
    r"|manufacturer|publisher|broadcaster|developer|transcontinental country|国家)s?$"
)
_ENDED = re.compile(r"\d{3} ?(?:BCE?)? ?[-–] ?(?:c\. ?)?\d|\b(?:former|historical|ancient|defunct|extinct|died)\b")
KINDS_FOR_ONE_GONE = 5
_GONE = re.compile(r"^(?:former|historical|ancient|defunct|extinct|obsolete) ")
_ABSTRACT = re.compile(
    r"(?:language|dialect|award|prize|medal|holiday|religion|denomination|genre|currency|profession|occupation|position"
    r"|title|zone|discipline|disease|ideology|语言|奖|奖项|货币|宗教|职业)s?$"
)
_ENDING = re.compile(r"dissolved|abolished|demolished|解散")
# Nouns plain enough to follow "which". Of an answer's kinds, the earliest here is the one that is used.
_BILINGUAL = """country:国家 city:城市 town:城镇 village:村庄 film:电影 album:专辑 song:歌曲 novel:小说 book:书
    opera:歌剧 play:戏剧 painting:画作 game:游戏 series:系列 university:大学 college:学院 school:学校 academy:学院
    conservatory:学院 museum:博物馆 company:公司 band:乐队 team:球队 club:俱乐部 party:政党 organization:组织
    river:河流 lake:湖泊 ocean:大洋 sea:海 continent:大洲 island:岛屿 mountain:山 county:县 province:省 state:州
    region:地区 district:区 municipality:市镇 cemetery:墓园 element:元素 planet:行星 asteroid:小行星 language:语言
    war:战争 battle:战役 competition:比赛 tournament:比赛 race:比赛 festival:节日 newspaper:报纸"""
NOUNS = dict(entry.split(":") for entry in _BILINGUAL.split())
OLDEST_LIVING = 1920  # a year of birth


class Referents:
    def __init__(self, view: View) -> None:
        self._view = view
        topics = view.meanings.with_topic
        self._kind = (topics("kind") | INSTANCE_OF) - SUBCLASS_OF
        self._gender, self._personal, self._impersonal = topics("gender"), topics(*_PERSONAL), topics(*_IMPERSONAL)
        self._death, self._birth = topics("death-date", "death-place", "death-cause", "burial"), topics("birth-date")
        self._birthplace = topics("birthplace")
        self._facts: dict[int, list[Fact]] = {}
        self.kind_properties = self._kind | SUBCLASS_OF

    def load(self, ids: Collection[int]) -> None:
        if missing := set(ids) - self._facts.keys():
            wanted = self.kind_properties | self._gender | self._personal | self._impersonal
            found = defaultdict(list)
            for fact in self._view.knowledge.facts(missing, wanted):
                found[fact.subject_id].append(fact)
            self._facts |= {entity: found[entity] for entity in missing}
            self._view.profiles.load(missing)

    def __getitem__(self, entity: int) -> Referent:
        return Referent(entity=entity, category=self._category(entity))

    def kinds(self, entity: int) -> list[str]:
        """The names of the concepts that it belongs to."""
        return [name for fact in self._with(entity, self._kind) for name in self._names(fact)]

    def concepts(self, entity: int) -> set[int]:
        return {fact.value_id for fact in self._with(entity, self._kind) if fact.value_id}

    def nouns(self, entity: int) -> list[str]:
        """Those of `NOUNS` that it is, the plainest first."""
        heads = {_head_noun(kind) for kind in self.kinds(entity)}
        return [noun for noun, chinese in NOUNS.items() if {noun, chinese} & heads]

    def is_abstract(self, entity: int) -> bool:
        """A language, an award or a calling. It lies in no country, and little about it can be guessed."""
        nouns = [noun for noun in self.nouns(entity) if noun != "language"]
        return not nouns and any(_ABSTRACT.search(_head_noun(kind)) for kind in self.kinds(entity))

    def is_gone(self, entity: int) -> bool:
        """As a "historical country" is. One such kind among many is only what it once was."""
        kinds = self.kinds(entity)
        return 0 < len(kinds) <= KINDS_FOR_ONE_GONE * sum(bool(_GONE.match(kind)) for kind in kinds)

    def tense(self, entity: int, is_person: bool) -> Tense:
        """Someone with a birth and no death is taken to be alive. With neither, they may be or not."""
        knowledge, meanings = self._view.knowledge, self._view.meanings.of_property
        facts = [fact for fact in knowledge.facts([entity]) if fact.property_id in meanings]
        description = knowledge.entity(entity).description("en")
        births = [fact.text or "" for fact in facts if fact.property_id in self._birth]
        years = [int(year[0]) for text in births if (year := re.match(r"-?\d{3,4}", text))]
        ended = any(f.property_id in self._death or _ENDING.search(str(meanings[f.property_id].labels)) for f in facts)
        if ended or self.is_gone(entity) or _ENDED.search(description) or any(year < OLDEST_LIVING for year in years):
            return "past"
        has_a_birth = any(fact.property_id in self._birth | self._birthplace for fact in facts) or "born" in description
        return "either" if is_person and self._death and not has_a_birth else "present"

    def _category(self, entity: int) -> Category:
        genders = self._with(entity, self._gender)
        profile = self._view.profiles[entity]
        if any(name_key(name) in _NON_BINARY for fact in genders for name in self._names(fact)):
            return "non-binary"
        if profile.gender and len({fact.qualifier for fact in genders}) == len(genders):  # one value to a language
            return "female" if profile.gender == "female" else "male"
        # A table of countries has a column for the nationality.
        is_impersonal = bool(self._with(entity, self._impersonal)) and not self._with(entity, self._kind)
        if (profile.is_person and not is_impersonal) or self._with(entity, self._personal):
            return "person"
        if kinds := self.kinds(entity):
            english = [kind for kind in kinds if not HAN.search(kind)]
            return "unknown" if any(map(_may_be_someone, english or kinds)) else "thing"
        if is_impersonal:
            # In a graph that gives kinds, one without any is of unknown kind, whatever else is said of it.
            return "no one" if INSTANCE_OF & self._view.meanings.of_property.keys() else "thing"
        is_concept = self._with(entity, SUBCLASS_OF) or is_common_noun(self._view.knowledge.entity(entity))
        return "no one" if is_concept else "unknown"

    def _with(self, entity: int, properties: Collection[int]) -> list[Fact]:
        self.load([entity])
        return [fact for fact in self._facts[entity] if fact.property_id in properties]

    def _names(self, fact: Fact) -> list[str]:
        return list(self._view.knowledge.entity(fact.value_id).labels.values()) if fact.value_id else [fact.text or ""]


def _head_noun(kind: str) -> str:
    """ "city" of "big city", and of "city of the United States"."""
    if HAN.search(kind):
        return kind
    return "".join(
        folded_words(re.split(r" (?:of|in|with|for|by|from|on|that|who|which|bordering) | \(", kind)[0])[-1:]
    )


def _may_be_someone(kind: str) -> bool:
    noun = _head_noun(kind)
    return bool(_SOMEONE.search(noun)) and not _NO_ONE.search(noun)
