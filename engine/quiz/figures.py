"""Numbers and dates as players write them, in digits or words, in English or Chinese."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from babel.dates import get_month_names

from engine.answer.language.units import UNITS
from engine.answer.plan.stating import date_parts

ROUNDED_FROM = 10_000  # a smaller whole number must be exact

_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_WORDS = {word: value for value, word in enumerate(f"{_ONES} seventeen eighteen nineteen".split())} | {
    word: 10 * tens
    for tens, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)  # noqa: SIM905
}
_SCALES = {"hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "mn": 10**6, "billion": 10**9, "bn": 10**9}
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_HAN_DIGITS = {"〇": 0, "两": 2} | {digit: value for value, digit in enumerate("零一二三四五六七八九")}
_ANY_WORD = "|".join([*_WORDS, "hundred", "thousand", "million", "billion"])
_SPELT = re.compile(
    rf"\b(?:a (?=hundred|thousand|million)|(?:{'|'.join(_WORDS)})\b)(?:[ -]?(?:and |oh )?(?:{_ANY_WORD})\b)*"
)
_HAN_SPELT = re.compile(
    r"(?<![\d.])(?!一[定下点些共起样般])[〇零一二两三四五六七八九十][〇零一二两三四五六七八九十百千万亿]*"
)
_FIGURE = re.compile(
    r"(?P<sign>(?<![\w:.])(?<!\w )-(?=\d)|minus |negative |零下|负)?"
    r"(?P<digits>\d{1,3}(?P<group>[,' .])\d{3}(?:(?P=group)\d{3})+|\d{1,3}[, ]\d{3}(?:\.\d+)?(?!\d)|\d+(?:[.,]\d+)?)"
    r"(?P<decimals>(?<=,\d{3})\.\d+)?(?::(?P<minutes>\d\d)|点(?P<half>半)?)?"
    rf" ?(?P<scale>(?:{'|'.join(_SCALES)})\b|[千百]?[万亿])? ?个?(?P<unit>[a-z]+\b|[公厘千]?[里米克斤]|小时|分钟|天)?"
)
_MONTHS = {name.lower(): number for number, name in get_month_names(locale="en").items()}
_BEFORE_CHRIST = re.compile(r"(?<![a-z])b\.? ?c\b|\bbce\b|公元前|^前|(?<![\w-])-\d")
_VAGUE = re.compile(
    r"\b(?:before|after|between|until|since|over|under|(?:more|less|fewer|later|earlier) than|century)\b|\d'?s\b|[<>]"
    r"|[以之][前后上下]|年代|世纪|超过|不到|[大小多少]于"
)


class Figure(NamedTuple):
    value: Decimal
    step: Decimal  # the last place that it is written to
    measure: str = ""
    factor: Decimal = Decimal(1)


def in_digits(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
    return _HAN_SPELT.sub(lambda m: _from_chinese(m[0]), _SPELT.sub(lambda m: _from_english(m[0]), text))


def is_date(text: str, iso: str) -> bool:
    """The year must be there. The day and month need not be, but must not be wrong."""
    year, *rest = date_parts(iso)
    text = in_digits(text)
    numbers = [int(digits) for digits in re.findall(r"\d{1,9}", text)]
    named = [
        word for word in re.findall(r"[a-z]{3,}", text) if not (word == "may" and re.search("may (?:be|have)", text))
    ]
    months = {number for word in named for name, number in _MONTHS.items() if name.startswith(word)}
    if _VAGUE.search(text) or bool(_BEFORE_CHRIST.search(text)) != (year < 0):
        return False
    short = [year % 100] if len(numbers) == 3 and re.search(r"\d[/.]\d\d?[/.]\d\d\b", text) else []
    stated = next((number for number in (abs(year), *short) if number in numbers), None)
    if stated is None:
        return False
    numbers.remove(stated)
    numbers = [number for number in numbers if number != stated or number <= 31]
    if len(months) > 1 or len(numbers) > 2 or any(number > 31 for number in numbers) or (rest and months - {rest[0]}):
        return False
    if spelt := re.search(r"(\d+)月", text):
        months, numbers = {int(spelt[1])}, numbers[1:]
        if rest and months != {rest[0]}:
            return False
    if len(rest) < 2:
        return not rest or bool(months) or not numbers or rest[0] in numbers
    return sorted(numbers) in ([[], rest[1:]] if months else [[], rest[:1], sorted(rest)])


def is_amount(text: str, amount: str) -> bool:
    """The same figures and no others. A long one may be rounded, and a known unit converted."""
    true = _figures(in_digits(amount))
    if any(figure.value >= 10**6 and not figure.measure for figure in true):
        text = re.sub(r"(?i)(?<=\d) ?m\b", " million", text)
    given = _figures(in_digits(text))
    if _VAGUE.search(in_digits(text)) and not _VAGUE.search(amount):
        return False
    prices = [figure for price in re.findall(r"[\d.]+元", amount) for figure in _figures(price)]
    if given and len(prices) > 1 and {*given} <= {*prices}:  # the summer's price, or the winter's
        return True
    given = given if len(true) > 1 else list(dict.fromkeys(given))
    return len(given) == len(true) > 0 and all(map(_agrees, given, true, strict=True))


def _agrees(given: Figure, true: Figure) -> bool:
    value, step = given.value, given.step
    if given.measure and true.measure:
        if given.measure != true.measure:
            return False
        value, step = value * given.factor / true.factor, step * given.factor / true.factor
    if value == true.value:
        return True
    may_round = abs(true.value) >= ROUNDED_FROM or true.value % 1 != 0 or given.factor != true.factor
    return may_round and abs(value - true.value) <= min(step / 2, abs(true.value) / 20)


def _figures(text: str) -> list[Figure]:
    found = []
    for match in _FIGURE.finditer(text[:200]):
        digits = match["digits"]
        grouped = match["group"] or re.fullmatch(r"[1-9]\d{0,2}[, ]\d{3}(?:\.\d+)?", digits)
        digits = digits.replace(match["group"] or ",", "") if grouped else digits.replace(",", ".")
        value = Decimal(digits.replace(" ", "") + (match["decimals"] or ""))
        exponent = (value if "." in digits else value.normalize()).as_tuple().exponent
        scale = _SCALES.get(match["scale"], 1)
        for character in match["scale"] or "":
            scale *= _HAN_SCALES.get(character, 1)
        value += Decimal(match["minutes"] or (30 if match["half"] else 0)) / 60
        if value < 12 and (match["unit"] == "pm" or re.search("(?:下午|晚上?)$", text[: match.start()])):
            value += 12
        unit = match["unit"] or ""
        measure, factor = UNITS.get(unit) or UNITS.get(unit.removesuffix("s")) or ("", Decimal(1))
        step = Decimal(10) ** int(exponent) * scale
        found.append(Figure(value * scale * (-1 if match["sign"] else 1), step, measure, factor))
    return found


def _from_english(spelt: str) -> str:
    """ "Eighteen sixty-seven" is two groups, which are written side by side."""
    groups, total, current = list[int](), 0, 0
    for word in re.findall(r"[a-z]+", spelt):
        if word == "hundred":
            current = (current or 1) * 100
        elif word in _SCALES:
            total, current = total + (current or 1) * _SCALES[word], 0
        elif word == "oh" or (word in _WORDS and current % (10 if _WORDS[word] < 10 else 100)):
            groups, current = [*groups, current], _WORDS.get(word, 0)
        else:
            current += _WORDS.get(word, 0)
    if len(groups) == 1 and groups[0] >= 10:
        return f"{groups[0]}{current:02}"
    return " or ".join(map(str, [*groups, total + current]))


def _from_chinese(spelt: str) -> str:
    if not _HAN_SCALES.keys() & set(spelt):
        digits = [_HAN_DIGITS[digit] for digit in spelt]
        return ("到" if digits[1:] == [digits[0] + 1] else "").join(map(str, digits))  # 三四 is three or four
    total, section, digit = 0, 0, 0
    for character in spelt:
        if (scale := _HAN_SCALES.get(character)) is None:
            digit = _HAN_DIGITS[character]
        elif scale < 10**4:
            section, digit = section + (digit or 1) * scale, 0
        else:
            total, section, digit = total + (section + digit) * scale, 0, 0
    return str(total + section + digit)
