"""Units that can be converted, by their spellings in the singular: what each measures, and its size."""

from decimal import Decimal

_SIZES = {
    "length": {
        "m metre meter 米": "1",
        "km kilometre kilometer 公里 千米": "1000",
        "cm centimetre centimeter 厘米": ".01",
        "mi mile": "1609.344",
        "ft foot feet": ".3048",
    },
    "area": {"m2 m² 平方米": "1", "km2 km² 平方公里": "1000000"},
    "mass": {"kg kilo kilogram 公斤 千克": "1000", "g gram 克": "1", "lb pound": "453.592"},
    "time": {"min minute 分钟": "1", "h hr hour 小时": "60", "day 天": "1440", "week": "10080"},
}
UNITS = {
    unit: (measure, Decimal(size))
    for measure, sizes in _SIZES.items()
    for spellings, size in sizes.items()
    for unit in spellings.split()
}
