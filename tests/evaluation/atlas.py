"""A small graph in Wikidata's shape, with ids of its own, and quiz dialogues on it in KGConv's format."""

from pathlib import Path
from tempfile import TemporaryDirectory

from kb.importers import read_paths
from kb.importers.inputs import Options
from kb.sources import load_source, unreported

PEOPLE = [
    ("Marie Curie", "female", "Warsaw", "Poland", "złoty", "Pierre Curie", "male"),
    ("Niels Bohr", "male", "Copenhagen", "Denmark", "krone", "Margrethe Nørlund", "female"),
    ("Frida Kahlo", "female", "Coyoacán", "Mexico", "peso", "Diego Rivera", "male"),
    ("Jean Sibelius", "male", "Hämeenlinna", "Finland", "euro", "Aino Järnefelt", "female"),
    ("Akira Kurosawa", "male", "Tokyo", "Japan", "yen", "Yōko Yaguchi", "female"),
    ("Virginia Woolf", "female", "London", "England", "pound", "Leonard Woolf", "male"),
]
PROPERTIES = {"P19": "place of birth", "P17": "country", "P38": "currency", "P26": "spouse"}
PROPERTIES |= {"P21": "sex or gender", "P31": "instance of"}
ASKED = {
    "P19": "Where was {} born?",
    "P17": "Which country is {} in?",
    "P38": "What is the currency of {}?",
    "P26": "Who was {} married to?",
}
IDS = {name: f"Q{9000 + n}" for n, name in enumerate(dict.fromkeys([*sum(PEOPLE, ()), "city", "country", "human"]))}


def _walk(person, _, city, country, currency, spouse, __):
    return [(person, "P19", city), (person, "P26", spouse), (city, "P17", country), (country, "P38", currency)]


def _kinds(person, gender, city, country, _, spouse, spouses_gender):
    kinds = [(person, "human"), (spouse, "human"), (city, "city"), (country, "country")]
    return [(person, "P21", gender), (spouse, "P21", spouses_gender), *((one, "P31", kind) for one, kind in kinds)]


DIALOGUES = {
    str(number): [
        {"triple": [IDS[s], p, IDS[o]], "answer": o, "out-of-context questions": [ASKED[p].format(s)]}
        for s, p, o in _walk(*row)
    ]
    for number, row in enumerate(PEOPLE)
}


def load(database):
    entity, label = "http://www.wikidata.org/entity/", "http://www.w3.org/2000/01/rdf-schema#label"
    names = {key: name for name, key in IDS.items()} | PROPERTIES
    lines = [f'<{entity}{key}> <{label}> "{name}"@en .' for key, name in names.items()]
    lines += [
        f"<{entity}{IDS[s]}> <http://www.wikidata.org/prop/direct/{p}> <{entity}{IDS[o]}> ."
        for row in PEOPLE
        for s, p, o in (*_walk(*row), *_kinds(*row))
    ]
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "atlas.nt").write_text("\n".join(lines), encoding="utf-8")
        load_source(database, "atlas", read_paths([path], unreported, Options()), unreported)
