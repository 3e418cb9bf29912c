import pytest

from engine.decoding.copying import completion

HOURS = "周二-周日9:00-17:00；周一闭馆"


@pytest.mark.parametrize(
    ("reply", "spans", "rest"),
    [
        ("开放时间是周二", ["汽车博物馆", HOURS], "-周日9:00-17:00；周一闭馆"),
        ("开放时间是周", ["汽车博物馆", HOURS], ""),
        (f"开放时间是{HOURS}，周二", [HOURS], ""),
        ("北京", ["北京动物园", "北京市西城区"], ""),
        ("北京动物园在北京市", ["北京动物园", "北京市西城区"], "西城区"),
        ("Its peak is Gaiziņ", ["Latvia", "Gaiziņkalns"], "kalns"),
        ("It is polynational", ["national park"], ""),
    ],
)
def test_only_a_value_that_was_clearly_begun_is_completed(reply, spans, rest):
    assert completion(reply, spans) == rest


def test_the_name_of_the_property_begins_no_value():
    assert completion("Its flag of", ["flag of Peru"], context="flag of the country") == ""
