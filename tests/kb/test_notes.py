import pytest

from kb.errors import UserError
from kb.lookup import reading
from kb.text import terms

LIBRARY = """\
---
aliases: [Stacks]
opened: 1999-05-01
---
# The *Library*

It lends [books](http://x) and
[[Map|maps]]. ![photo](a.png)
<!-- draft -->

## Hours

Open on:

- Monday
- Friday

| Room | Floor |
| --- | --- |
| Maps | 2 |

# 食堂

中午
开放。
"""


def test_markdown(base):
    base.load("a.md", LIBRARY)
    assert base.passages("Stacks") == [
        "It lends books and maps.",
        "Hours: Open on:\nMonday\nFriday",
        "Hours: Room: Maps; Floor: 2",
    ]
    assert base.facts("The Library")["opened"] == "@1999-05-01"
    assert base.passages("食堂") == ["中午开放。"]
    with reading(base.database) as knowledge:
        assert [knowledge.entity(found).label("en") for found in knowledge.search(terms("lending a map"), 5)] == [
            "The Library"
        ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Guest parking\n\nIt is free\nat night.\n"),
        ("a.txt", "Guest parking\n=====\nIt is free at night."),
        ("guest_parking.txt", "\tIt is free\n\tat night."),
        ("guest-parking.md", "It is free at night."),
        ("a.md", "---\ntitle: Guest parking\n---\n# Guest parking\nIt is free at night."),
        ("a.md", "---\n# a comment\ntitle: Cars\n---\n# Guest parking\nIt is free at night."),
        ("a.md", '+++\ntitle = "Guest parking"\n+++\nIt is free at night.'),
        ("a.md", "It is free at night.\n\n# Guest parking"),
        ("guest-parking/index.md", "It is free at night."),
        ("a.md", "## Guest parking\nIt is free at night."),
    ],
)
def test_the_title_is_the_entity_or_else_the_file_is(base, name, text):
    assert base.load(name, text).entities == 1
    assert base.passages("guest parking") == ["It is free at night."]


def test_broken_front_matter_names_its_line(base):
    with pytest.raises(UserError, match="line 3"):
        base.load("a.md", "---\ntitle: A\ntags: a: b\n---\nText")


def test_nested_front_matter_is_facts_and_its_title_holds_every_section(base):
    base.load("a.md", "---\ntitle: Guide\ncontact:\n  phone: 012\n---\n# Install\nUnpack it.\n# Use\nRun it.")
    assert base.facts("Guide") == {"contact phone": "012"}
    assert base.passages("Guide") == ["Install: Unpack it.", "Use: Run it."]


def test_front_matter_that_multiplies_itself_is_refused(base):
    with pytest.raises(UserError, match="aliases"):
        base.load("a.md", "---\na: &a [x, x]\nb: [" + "*a, " * 20 + "]\n---\nText")
