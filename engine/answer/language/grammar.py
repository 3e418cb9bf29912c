"""The closed word classes of English and Chinese that reading a question rests on."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from wordfreq import get_frequency_dict, zipf_frequency

from kb.text import HAN, stem

SLOT = "X"  # stands for the entity; no folded word is upper case
EVERYDAY = 2e-5  # a share of all words
Wanted = Literal["person", "place", "time", "amount", ""]


def word_set(text: str) -> frozenset[str]:
    """Words split at spaces, and each Han character."""
    return frozenset(word for part in text.split() for word in (part if HAN.match(part) else [part]))


QUESTION_WORDS = word_set("who whom whose what which where when why how whats whos wheres")
AUXILIARIES = word_set("is are was were do does did has have had can could will would")
COPULAS = word_set("is are was were 是为")
PREPOSITIONS = word_set("of by in at on to for from with after as within")
NEGATIONS = word_set("no not never neither nor none cannot t without 不没未非无否")
LINKING_WORDS = (
    AUXILIARIES
    | word_set("a an the of in on at to for from by with as and s be been being it its that this these which also")
    | word_set("的是在有为了于和与及都还也")
)
FUNCTION_WORDS = (
    LINKING_WORDS
    | QUESTION_WORDS
    | word_set(
        """or but so then there here those i me my we us you your he him his she her hers they them their d m re ll ve
        please tell know name names named called give say about one some any into under within exactly actually again
        currently now main known considered kindly just like want wonder remember ok okay well oh hey hi hello thanks
        吗呢吧啊呀哦嗯哈啦嘛哇么什啥哪谁几多少怎这那它他她你您我们个些里儿请问知道告诉说给帮查下一能可以要会想就
        对好很太真具体概般到底清楚得记不没过去叫来着部位挺而且但"""
    )
)

_PRONOUN_KINDS: dict[str, str] = {
    **dict.fromkeys(("she", "her", "hers", "她"), "female"),
    **dict.fromkeys(("he", "him", "his"), "male"),
    **dict.fromkeys(("it", "its", "它"), "thing"),
    **dict.fromkeys(("they", "them", "their", "他", "这", "那", "该"), "any"),
    **dict.fromkeys(("there", "这里", "那里", "这儿", "那儿"), "place"),
}
_CLASSIFIER = "[部首张張座家本所支款]"
_THING = (
    f"{_CLASSIFIER}?(?:景点|景點|景区|地方|电影|影片|片子?|电视剧|歌曲?|专辑|乐队|乐团|组合|球队"
    "|国家|城市|公司|机构|学校|大学|产品|游戏|小说|书)"
)
# After a name, "这部" or "这个人" shows that it is one.
NAME_FOLLOWER = re.compile(f"[这這](?:{_CLASSIFIER}|[个個位])")
# Chinese 他 is often written for places, and a bare 那 is "then".
PRONOUN = re.compile(
    r"\b(?:she|hers?|he|him|his|its?|they|them|their|(?<!is )(?<!are )there(?! is| are)"
    r"|(?:this|that) (?:one|person|place|city|country|film|movie|book))\b"
    rf"|(?<!其)[他她它][们們家]?|[这這该該此][个個]?{_THING}|[这這那][个個位]人|那[个個]{_THING}|[这這那][里裡儿兒]面?|此[处地]"
    rf"|(?:^那?|(?<=知道)|(?<=你有)){_THING}(?:里面?|(?=[的在一是有还具总]))|(?:^那?|(?<=知道)|(?<=记得))(?:这(?=是)|里面)",
    re.IGNORECASE,
)
# What a chatty Chinese question can do without, and "that song" after the song's name.
_CHATTER = re.compile(
    rf"(?<={SLOT})[这那][个位]?(?:{_THING}|人)|记得|应该|觉得|据说|不过|但是|所以|比较|其[他它]|现在|当[年时]|今年|好像|已经|肯定"
    f"|如何|关于|对于|比如|[这那]么|大[概约]|来着|优秀的?|一共|总共|(?<=的){_THING}(?=[呀啊呢吗]?[？?]?$)"
)

# Words that narrow a property, or turn it round: the former capital is not the capital.
NARROWING = re.compile(
    r"t|not|never|except|without|first|second|third|last|next|old|older|former|formerly|previous|ancient|future"
    r"|(?:larg|bigg|small|old|young|long|short|new|earli|lat|tall|high|low|rich|near)est|most|least|favou?rite"
    r"|wom[ae]n|m[ae]n|female|male|mother|father|wife|husband|son|daughter|brother|sister|\d{4}|[第最曾旧父母妻]"
)

_WANTED: dict[Wanted, re.Pattern[str]] = {
    "time": re.compile(r"\bwhen\b|\b(?:what|which) (?:year|date|day)\b|什么时[候间]|啥时候|哪一?[年天]|何时"),
    "amount": re.compile(r"\bhow (?:many|much)\b|多少|几[个种位部]"),
    "place": re.compile(r"\bwhere\b|哪[里儿]|在哪|何[地处]"),
    "person": re.compile(r"\bwho(?:m|se|s)?\b|谁"),
}
_FLAGS = {"yes": True, "true": True, "是": True, "no": False, "false": False, "否": False}
_IRREGULAR = {
    form: base
    for base, forms in {
        "write": "wrote written",
        "win": "won",
        "make": "made",
        "sing": "sang sung",
        "speak": "spoke spoken",
        "lead": "led",
        "build": "built",
        "fight": "fought",
        "take": "took",
        "hold": "held",
        "come": "came",
        "shoot": "shot",
        "birth": "born",
        "death": "die died dead dying",
        "child": "children",
        "person": "people",
        "woman": "women",
        "film": "movie movies",
        "neighbour": "neighbor neighbors neighboring",
        "colour": "color",
    }.items()
    for form in forms.split()
}


def spaced(folded: list[str]) -> str:
    """Folded words as one text for patterns: spaces between words, but none between Han characters."""
    return re.sub(f"(?<={HAN.pattern}) | (?={HAN.pattern})", "", " ".join(folded))


def without_chatter(frame: str) -> str:
    return _CHATTER.sub("", frame)


def pronoun_kind(pronoun: str) -> str:
    """female, male, thing, place, any; or empty, for no pronoun."""
    if re.search(f"{_THING}$", pronoun) or re.search("place|city|country|film|movie|book", pronoun):
        return "thing"
    return _PRONOUN_KINDS.get(pronoun.lower()) or _PRONOUN_KINDS.get(pronoun[:1], "any" if pronoun else "")


def everyday_characters(folded: list[str]) -> set[str]:
    """Those that stand in a common Chinese word here, and so are probably no part of a name."""
    frequencies = get_frequency_dict("zh", "small")
    pairs = (a + b for a, b in pairwise(folded) if HAN.match(a) and HAN.match(b))
    return {character for pair in pairs if frequencies.get(pair, 0) > EVERYDAY for character in pair}


def as_one_word(label: str) -> str:
    """ "wifi" for "wi fi", and "postcode" for "post code". Empty if that is no common word."""
    parts = re.split("[ -]", label.lower())
    is_word = len(parts) == 2 and not FUNCTION_WORDS.intersection(parts) and label.isascii()
    return "".join(parts) if is_word and zipf_frequency("".join(parts), "en", "small") else ""


def wanted(folded: list[str]) -> Wanted:
    text = spaced(folded)
    return next((kind for kind, pattern in _WANTED.items() if pattern.search(text)), "")


def flag(text: str) -> bool | None:
    """Whether a stored value means yes, or None if it is no yes or no."""
    return _FLAGS.get(text.casefold())


def root(word: str) -> str:
    return word if word == SLOT else stem(_IRREGULAR.get(word, word))


def content(folded: list[str]) -> list[str]:
    return [word for word in folded if word not in FUNCTION_WORDS and word != SLOT]


@lru_cache(maxsize=1 << 15)
def rarity(word: str) -> float:
    """From 0 for the commonest words to 1 for those that only a name would hold."""
    if HAN.match(word):
        return 0.05 if word in FUNCTION_WORDS else 0.3
    return min(1.0, max(0.0, (6.2 - float(zipf_frequency(word, "en", "small"))) / 3.2))
