"""A small graph with the traps of a large one, and quizzes on it that need no model."""

from random import Random

from engine.answer.language.grammar import SLOT
from engine.quiz.check import plain_question
from engine.quiz.master import askable, pose_with, worded
from engine.quiz.messages import QuizRequest
from engine.quiz.picking import Picker
from kb.records import WIKIDATA, Abstract, Kind, Name, Statement
from kb.sources import load_source

# An entity's names come before the colon. A value that is no entity's first name is a date, a number or a text.
GRAPH = """
Marie Curie, Maria Skłodowska, 玛丽·居里, 居里夫人: instance of=human; sex or gender=female; place of birth=Warsaw
Marie Curie: date of birth=1867-11-07; date of death=1934-07-04; spouse=Pierre Curie; child=Irène Joliot-Curie
Marie Curie: occupation=physicist; occupation=chemist; educated at=University of Paris; VIAF ID=76353174
Marie Curie: native language=Polish; award received=Nobel Prize in Physics
Pierre Curie: instance of=human; sex or gender=male; place of birth=Paris; spouse=Marie Curie; occupation=physicist
Pierre Curie: date of birth=1859-05-15; date of death=1906-04-19; doctoral advisor=Gabriel Lippmann
Irène Joliot-Curie: instance of=human; sex or gender=female; place of birth=Paris; date of birth=1897-09-12
Irène Joliot-Curie: occupation=chemist; mother=Marie Curie
Gabriel Lippmann: instance of=human; sex or gender=male; place of birth=Bonnevoie; date of birth=1845-08-16
Sam Smith: instance of=human; sex or gender=non-binary; place of birth=London; date of birth=1992-05-19
Sam Smith: occupation=singer
Homer: instance of=human; occupation=poet; notable work=Iliad; place of birth=Ionia; date of death=-0700
Mega Man: developer=Capcom; publication date=1987-12-17; characters=Dr. Wily; composer=Manami Matsumae
Dr. Wily, Albert W. Wily: instance of=video game character
Aang: element=air; creator=Bryan Konietzko; teacher=Gyatso
Warsaw, Warszawa, 华沙: instance of=city; country=Poland; population=1863056
Paris, 巴黎: instance of=city; country=France; body of water=Seine
London, 伦敦: instance of=city; country=United Kingdom
Vienna, 维也纳: instance of=city; country=Austria
Sydney, 悉尼: instance of=city; country=Australia
Berlin, 柏林: instance of=city; country=Germany
Cape Town: instance of=city; continent=Africa
Poland, 波兰: instance of=country; instance of=country bordering the Baltic Sea; capital=Warsaw; continent=Europe
Poland: shares border with=Prussia; shares border with=Germany; currency=Polish złoty
Prussia: instance of=historical country; capital=Berlin; continent=Europe; shares border with=Poland
France, 法国: instance of=country; capital=Paris; continent=Europe; shares border with=Germany; currency=euro
France: official language=French
Germany, 德国: instance of=country; capital=Berlin; continent=Europe; currency=euro
Austria, 奥地利: instance of=country; capital=Vienna; continent=Europe; currency=euro; area=83879 km²
Australia, 澳大利亚: instance of=country; currency=dollar
South Africa: instance of=country; continent=Africa
United Kingdom, UK, Britain, 英国: instance of=country; capital=London; continent=Europe; currency=pound sterling
Polish: instance of=language; country=Poland
French: instance of=language; country=France
Europe, 欧洲: instance of=continent
Africa, 非洲: instance of=continent
University of Paris, Sorbonne, 巴黎大学: instance of=university; country=France
Nobel Prize in Physics: instance of=award; country=Germany
Georgia#country: instance of=country; capital=Tbilisi; currency=lari; continent=Europe
Georgia#state: instance of=state; capital=Atlanta; highest point=Brasstown Bald; nickname=Peach State; bird=thrasher
Nile: instance of=river; length=6650 km; mouth of the watercourse=Mediterranean Sea; named after=Nilus
故宫: 门票=旺季60元，淡季40元; 开放时间=8:30-17:00; 周边景点=景山公园; 建议游玩时间=3小时 - 4小时
physicist, 物理学家: instance of=profession
chemist: instance of=profession
singer: instance of=profession
poet: instance of=profession
"""
CONCEPTS = ("instance of", "sex or gender")


def load_world(database):
    rows = [line.split(": ", 1) for line in GRAPH.strip().splitlines()]
    facts = [(names.split(", ")[0], *fact.split("=")) for names, said in rows for fact in said.split("; ")]
    names = {key: [key] for subject, prop, value in facts for key in (subject, prop, *[value] * (prop in CONCEPTS))}
    names |= {known.split(", ")[0]: known.split(", ") for known, _ in rows if ", " in known}
    records = [Abstract(f"Georgia#{kind}", kind, "en", is_description=True) for kind in ("country", "state")]
    for key, known in names.items():
        for name in known:
            language = "zh" if name[0] > "\u3400" else "en"
            records.append(Name(_key(key), name.partition("#")[0], language, is_label=language == "zh" or name == key))
    records += [Statement(subject, _key(prop), *_value(prop, value, names)) for subject, prop, value in facts]
    load_source(database, "world", records, lambda *_: None)


def _key(name):
    return f"{WIKIDATA}P31" if name == "instance of" else name


def _value(prop, value, entities):
    if value in entities:
        return value, Kind.ENTITY
    if "date" in prop:
        return value, Kind.DATE
    number, _, unit = value.partition(" ")
    return (number, Kind.QUANTITY, unit) if number.isdigit() and "ID" not in prop else (value, Kind.TEXT)


class ScriptedWorder:
    """Writes these drafts, with the name for X. Without any, it writes the plain question."""

    weighs = 1

    def __init__(self, *drafts):
        self._drafts = drafts

    def choose(self, offered, earlier):
        return 0

    def drafts(self, brief, question, earlier):
        for draft in self._drafts or [plain_question(brief)]:
            yield draft.replace(SLOT, brief.name)


def quiz_on(planning, topic, most=10, worder=None, **options):
    request = QuizRequest(topic=topic, **options)
    while len(request.asked) < most and (posed := pose_with(planning, worder or ScriptedWorder(), request)).question:
        request = request.model_copy(update={"topic": posed.topic, "asked": (*request.asked, posed.question)})
    return request.asked


def questions_about(planning, name, language="en", worder=None, earlier=(), seed=0):
    """All that could be asked next about it, by the label of the property."""
    with planning.view() as view:
        picker = Picker(view, language)
        candidates = picker.candidates([view.knowledge.find(name)[0].id], earlier)
        offered = list(askable(picker, candidates, Random(seed)))
    return {q.fact.property: worded(worder or ScriptedWorder(), brief, q, earlier) for brief, q in offered[::-1]}
