"""What the heading of a column, or the key of a JSON field, says about its values."""

import re
import unicodedata
from functools import lru_cache

from kb.records import RDF_TYPE, RDFS_SUBCLASS
from kb.values import UNIT, clean


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


# Each is matched against a whole heading, as `words` gives it.
SUBJECT = _any_of("subject|entity|head|s|subj|source|item|实体1?|头实体|主语|主体")
PROPERTY = _any_of("predicate|property|attribute|relation(ship)?|p|pred|rel|属性名?|关系|谓语|谓词")
VALUE = _any_of("object|value|tail|o|obj|target|值|属性值|实体2|尾实体|宾语|客体")
ID = _any_of("id|uri|iri|uuid")
SERIAL = _any_of(r"\w+ id|sku|isbn|(employee|staff|item|article|product) (no|number|code)|工号|学号|货号|编号")
NAME = _any_of("name|(known|display|common) name|name common|label|entity|名称|姓名|名字|实体")
LIKELY_NAME = _any_of("full ?name|employee|person|member|term|title|question|标题|词条|问题")
THING = _any_of(
    "(product|item|article|dish|service|course|book|company|shop|store|customer)( name)?",
    "(商品|产品|项目|公司)(名称?)?|品名|菜名|书名",
)
GROUP = _any_of(
    "(.* )?(category|type|kind|group|section|department|dept|team|brand|status|date|unit)",
    ".*(类别|分类|类型|部门|品牌|状态|日期|单位)",
)
ENDS_IN_NAME = _any_of("(?!(first|last|given|family|middle|file|user|nick) ).* name|.+名称?")
GIVEN_NAME = _any_of("(first|given) ?name|forename|name (first|given)")
FAMILY_NAME = _any_of("(last|family) ?name|surname|name (last|family)")
TRANSLATED_NAME = {
    "en": _any_of("(name|label|title) (en|english)|(en|english) name|英文名称?"),
    "zh": _any_of("(name|label|title) (zh|cn|chinese)|(zh|chinese) name|中文名称?"),
}
ALIAS = _any_of(
    "alias(es)?|aka|also known as|synonyms?|nick ?names?|(other|alternat\\w+|alt) names?|acronym",
    "别名|别称|又名|简称|外文名",
)
ABSTRACT = _any_of(
    "description|desc|abstract|summary|information|about|overview|bio(graphy)?|text|body|content|answer",
    "描述|简介|摘要|介绍|概述|内容|答案",
)
CODE = _any_of(
    r".*(\b(tel|fax|mobile|cell|zip|id|isbn|sku|ext|extension|version|room|hex|pin|ean|format)\b|phone|code\b).*",
    ".*(电话|手机|传真|邮编|编码|代码|号码|编号|工号|学号|货号|版本).*",
)
DATE = _any_of("(.* )?date|date .*|birthday|dob|.*日期")
YEAR = _any_of(
    DATE.pattern,
    "(?!.* (per|a|this|last) )(.* )?year|year .*|born|died|birth|death|founded|established|built|opened",
    ".*(年份|年代)|(成立|出生|建成)时间",
)
HOUSEKEEPING = _any_of(
    "(.* )?(href|same as|slug|wiki ?data( id| url)?|wikipedia( english| url)?|sort (order|key|index))", "序号"
)
BUILT_IN = {
    RDF_TYPE: _any_of("instance of|is a|rdf:type"),
    RDFS_SUBCLASS: _any_of("sub ?class of|rdfs:sub class of"),
}

_NO_KIND = _any_of("full|fullname|first|last|short|official|native|title|term|question|who|what|key|标题|词条|问题")
_BRACKETED = re.compile(r"(.+?) ?[(\[]([^(\[]+)[)\]]")


@lru_cache(maxsize=1 << 14)
def words(heading: str) -> str:
    """`birthDate`, `birth_date` and `Birth Date:` are all "birth date"."""
    text = unicodedata.normalize("NFKC", clean(heading))
    bracketed = _BRACKETED.fullmatch(text)
    text = re.sub(r"(?<=[a-z\d])(?<!\b[a-z])(?=[A-Z])|[_@]|(?<=\D)[.-](?=\D)", " ", bracketed[1] if bracketed else text)
    text = " ".join(text.lower().split()).strip(" :*")
    return f"{text} ({bracketed[2]})" if bracketed else text


@lru_cache(maxsize=1 << 10)
def kind_named_by(heading: str) -> str:
    """The rows that a column "cabin" or "cabin name" names are cabins. Empty for a heading such as "title"."""
    kind = re.sub(r" (?:name|title)$|名称?$", "", heading)
    vague = (NAME, ID, SERIAL, CODE, GROUP, SUBJECT, *TRANSLATED_NAME.values(), _NO_KIND)
    is_vague = any(pattern.fullmatch(text) for pattern in vague for text in (heading, kind))
    return kind if re.fullmatch(r"[^\W\d]{2,}(?: [^\W\d]+)?", kind) and not is_vague else ""


def without_unit(heading: str) -> tuple[str, str]:
    """Parts "area (km2)" into "area" and "km²"."""
    bracketed = _BRACKETED.fullmatch(heading)
    if not bracketed or not UNIT.fullmatch(bracketed[2]):
        return heading, ""
    return bracketed[1], bracketed[2].replace("2", "²").replace("3", "³")
