import pytest

from bot.oversight.schema import changes

PEOPLE = "name,born in,died in,height\nAda Lovelace,London,London,165 cm\nAlan Turing,London,Wilmslow,178 cm\n"


@pytest.fixture
def values(site):
    site.learn(PEOPLE)
    return lambda name="Ada Lovelace": {prop: fact.value for prop, fact in site.facts(name).items()}


async def test_a_correction_lists_the_replies_that_used_the_fact_and_can_be_undone(site, operator, values):
    before, ada = values(), site.facts("Ada Lovelace")
    for fact in (ada["born in"], ada["died in"], site.facts("Alan Turing")["born in"], ada["born in"]):
        site.log(facts=(fact,))
    page = await operator.do("/turns/1/facts/0", "replace", value="Marylebone")
    assert "Ada Lovelace · born in London Marylebone By olive" in page
    assert values() == before | {"born in": "Marylebone"}
    assert await operator.linked("/knowledge/changes/1", r"#turn-(\d+)") == [4, 1]
    site.learn(PEOPLE)
    assert values()["born in"] == "Marylebone"
    await operator.do("/knowledge/changes/1", "undo")
    assert values() == before
    assert "already undone" in await operator.refused("/knowledge/changes/1", "undo")


async def test_a_cited_fact_is_not_mistaken_for_another_with_its_value(site, operator, values):
    born, tall = (site.facts("Ada Lovelace")[name] for name in ("born in", "height"))
    site.log(facts=(born, born.model_copy(update={"property": "出生地"}), tall.model_copy(update={"property": "身高"})))
    await operator.refused("/turns/1/facts/1", "replace", value="Paris")
    await operator.do("/turns/1/facts/0", "replace", value="Marylebone")
    for again in (0, 1):
        assert "no longer holds" in await operator.refused(f"/turns/1/facts/{again}", "replace", value="Paris")
    assert "Ada Lovelace · height" in await operator.do("/turns/1/facts/2", "replace", value="160 cm")
    assert values()["died in"] == "London"


async def test_edits_are_undone_in_reverse_order(site, operator, values):
    page, states = f"/knowledge/entities/{site.entity('Ada Lovelace').id}", [values()]
    for action, fields in [
        ("replace", {"property": "born in", "old": "London", "value": "Paris"}),
        ("remove", {"property": "born in", "old": "Paris"}),
        ("add", {"property": "father", "value": "Lord Byron"}),
    ]:
        await operator.do(page, action, **fields)
        states.append(values())
    assert [(state.get("born in"), state.get("father")) for state in states[1:]] == [
        *(("Paris", None), (None, None), (None, "Lord Byron"))
    ]
    assert "Undo that first" in await operator.refused("/knowledge/changes/1", "undo")
    for change in (3, 2, 1):
        await operator.do(f"/knowledge/changes/{change}", "undo")
        assert values() == states[change - 1]


async def test_a_refused_edit_keeps_what_was_typed_and_records_nothing(site, operator, values):
    response = await operator.submit(f"/knowledge/entities/{site.entity('Ada Lovelace').id}", "add", value="Byron")
    assert (response.status_code, 'value="Byron"' in response.text, site.rows(changes)) == (400, True, [])


async def test_a_property_can_be_edited_as_any_entity(site, operator, values):
    await operator.do(f"/knowledge/entities/{site.entity('height').id}", "add", property="unit", value="metre")
    assert values("height")["unit"] == "metre"


async def test_gaps_are_ranked_and_filled_in_place(site, operator, values):
    def decline(question, *about):
        site.log(question, outcome="declined", about=about, trace={"questions": [{"entities": ["Ada Lovelace"]}]})

    ada = site.entity("Ada Lovelace").id
    decline("Who is Grace Hopper?")
    decline("Who was Ada Lovelace's father?", ada), decline("Who is her father", ada)
    assert "2 × Who is her father Ada Lovelace" in await operator.read("/knowledge/gaps")
    father, hopper = await operator.fields("/knowledge/gaps", "gap")
    fact = {"property": "father", "value": "Lord Byron"}
    await operator.do("/knowledge/gaps", "fill", gap=father, about=ada, entity="Ada Lovelace", **fact)
    page = await operator.do(
        "/knowledge/gaps", "fill", gap=hopper, entity="Grace Hopper", property="job", value="admiral"
    )
    assert "No gaps" in page
    assert (values()["father"], values("Grace Hopper")) == ("Lord Byron", {"job": "admiral"})
    decline("Who is her father?", ada)
    assert "3 ×" in await operator.read("/knowledge/gaps")
    assert "No gaps" in await operator.do("/knowledge/gaps", "dismiss", gap=father)


async def test_a_file_is_uploaded_browsed_and_removed(operator):
    table = "名称,门票\n故宫,60元\n天坛,15元\n".encode("gb18030")
    assert "Imported 景点.csv" in await operator.do("/knowledge", "upload", files={"file": ("../../景点.csv", table)})
    assert "故宫" in await operator.read("/knowledge")
    (entity,) = await operator.linked("/knowledge", r"/entities/(\d+)", q="天")
    assert "门票 15" in await operator.read(f"/knowledge/entities/{entity}")
    refusal = await operator.refused("/knowledge", "upload", files={"file": ("broken.json", b'{"a": [')})
    assert "broken.json" in refusal
    assert "/broken.json" not in refusal
    assert "No knowledge yet" in await operator.do("/knowledge", "remove", source="景点.csv")
