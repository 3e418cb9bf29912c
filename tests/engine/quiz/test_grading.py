from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.quiz.figures import is_amount, is_date
from engine.quiz.grading import is_right
from engine.quiz.hints import MAX_HINTS, hint
from tests.engine.quiz.world import questions_about

# For each entity and property: the answers that count, and those that do not.
CASES = {
    ("Marie Curie", "place of birth"): (
        "Warsaw | warsaw. | WARSZAWA | 华沙 | 華沙 | Warsw | Warsawa | Wasraw | in Warsaw | Warsaw? | Warsaw, Poland"
        " | I think she was born in Warsaw | Not sure, maybe Warsaw | Warsaw, not Paris | not Paris but Warsaw"
        " | It's Warsaw, isn't it? | 她出生在华沙 | 应该是华沙吧 | 波兰华沙 | 不是巴黎，是华沙 | Warsaw 🇵🇱 | **Warsaw**"
        " | my answer is warsaw | the city of Warsaw | Marie Curie was born in Warsaw"
        " | I remember reading it was Warsaw"
        " | that's easy, Warsaw | Is it Warsaw? | 是不是华沙？ | warsaw i guess | Warsaw in Poland | Warsaw (Poland)"
        " | I don't know, Warsaw? | Oh I know this one! Warsaw | 我记得是华沙 | She was born in Warsaw in 1867",
        "Paris | Poland | not Warsaw | It wasn't Warsaw | anywhere but Warsaw | Warsaw or Paris | Paris, Warsaw, London"
        " | Warsaw Paris London | warsaw/krakow | Warsaw or Krakow | Krakow, Lodz, Warsaw | Warsaw and Paris"
        " | 不是华沙 | 华沙或者巴黎 | 华沙、巴黎、伦敦 | 华沙巴黎 | Paris, not Warsaw | ?"
        " | war | saw | Marie Curie | definitely not warsaw"
        " | I don't think it's Warsaw | Warsaw? No, Paris | maybe Paris, maybe Warsaw | rome madrid warsaw oslo"
        " | 华沙还是克拉科夫 | it is Paris and not Warsaw | no Warsaw",
    ),
    ("Marie Curie", "date of birth"): (
        "1867 | in 1867 | 1867年 | 7 November 1867 | Nov 7, 1867 | 1867-11-07 | 07/11/1867 | 11/7/1867 | 7.11.1867"
        " | November 1867 | the 7th of November, 1867 | 1867年11月7日 | 一八六七年 | eighteen sixty-seven | １８６７"
        " | She was born in 1867, I think | 1867, not 1868 | 1867 AD | around 1867 | 大概是1867年吧",
        "1868 | 867 | 18670 | 67 | 8 November 1867 | March 1867 | 1867 or 1868 | 1866, 1867, 1868 | 1860-1870"
        " | not 1867 | before 1867 | 1867 BC | 1860s | 不是1867年 | 1867年3月 | November 7 | 1866 1867",
    ),
    ("Marie Curie", "occupation"): (
        "physicist | chemist | a physicist | physisist | She was a chemist | physicist and chemist | 物理学家"
        " | physicist, chemist | 她是物理学家",
        "physician | singer | physicist or singer | poet, singer, chemist | not a chemist",
    ),
    ("Marie Curie", "spouse"): (
        "Pierre Curie | pierre curie | Piere Curie | P. Curie | Curie, Pierre | her husband Pierre Curie | Pierre",
        "Curie | Marie Curie | Jacques Curie | Irène Joliot-Curie | Pierre Laplace",
    ),
    ("Marie Curie", "educated at"): (
        "University of Paris | the sorbonne | Paris University | univeristy of paris | 巴黎大学 | Paris",
        "University | University of Warsaw | University of London",
    ),
    ("Pierre Curie", "doctoral advisor"): ("Lippmann | lipmann | Gabriel Lippman", "Walter Lippmann | Gabriel Fauré"),
    ("Mega Man", "characters"): ("dr wily | Dr. Wily | Doctor Wily | drwily | Wily | It's Dr. Wily!", "Dr. Light | Dr"),
    ("Aang", "element"): ("air | Air! | it is air", "chair | hair | fair | airport | fire | air or fire"),
    ("Sydney", "country"): ("Australia | Austrailia | australa | 澳大利亚", "Austria | Australia or Austria"),
    ("Vienna", "country"): ("Austria | austira", "Australia | Austin"),
    ("London", "country"): ("UK | the uk | U.K. | Britain | Great Britain | united kingdon | 英国", "United States"),
    ("Cape Town", "continent"): ("Africa | 非洲", "South Africa"),
    ("Homer", "date of death"): ("700 BC | 700 BCE | -700 | 公元前700年", "700 | 700 AD"),
    ("Warsaw", "population"): (
        "1863056 | 1,863,056 | 1 863 056 | 1.863.056 | about 1.9 million | 1.86 million people | 186万 | 1.9M",
        "1863057 | 3 million | 186 | more than 1 million",
    ),
    ("Nile", "length"): ("6650 | 6,650 km | 6650km | 6650 kilometres | 4132 miles | 6650公里", "6651 | 6650 miles"),
    ("故宫", "门票"): ("60元 | 六十块 | 旺季60，淡季40 | 40", "50元 | 40、50、60"),
    ("故宫", "开放时间"): ("8:30-17:00 | 8:30am to 5pm | 早上八点半到下午五点 | 08:30~17:00", "9:00-17:00 | 8:30"),
    ("故宫", "建议游玩时间"): ("3-4小时 | 三到四个小时 | 3 to 4 hours | 三四个小时", "1-2小时"),
    ("故宫", "周边景点"): ("景山公园 | 景山 | 附近有景山公园", "北海公园 | 公园"),
}
about = cache(questions_about)


def question_for(world, name, prop):
    return about(world, name, "zh" if name == "故宫" else "en")[prop]


def counts(world, question, text):
    with world.view() as view:
        return is_right(view.knowledge, question, text)


@pytest.mark.parametrize(("asked", "answers"), CASES.items(), ids=[" ".join(key) for key in CASES])
def test_a_true_value_counts_however_it_is_put_and_nothing_else_does(world, asked, answers):
    question, (right, wrong) = question_for(world, *asked), (texts.split(" | ") for texts in answers)
    refused = [text for text in right if not counts(world, question, text)]
    accepted = [text for text in wrong if counts(world, question, text)]
    assert (refused, accepted) == ([], [])


@given(st.text(max_size=40).filter(lambda text: "1867" not in text), st.sampled_from(list(CASES)[:2]))
def test_noise_is_wrong_and_breaks_nothing(world, text, asked):
    assert not counts(world, question_for(world, *asked), text)


@given(st.dates(), st.integers(1, 9999), st.sampled_from(["%B %d, Y", "%d %b Y", "Y-%m-%d", "Y年%m月%d日", "in Y"]))
def test_a_date_counts_in_any_form_only_with_its_own_year(day, year, form):
    if min(day.year, year) > 31:
        assert is_date(day.strftime(form.replace("Y", str(day.year))), day.isoformat())
        assert is_date(day.strftime(form.replace("Y", str(year))), day.isoformat()) == (year == day.year)


@given(st.integers(0, 9999), st.integers(0, 9999))
def test_a_small_number_must_be_exact(given_number, true):
    assert is_amount(f"{true:,}", str(true))
    assert is_amount(str(given_number), str(true)) == (given_number == true)


@pytest.mark.parametrize("asked", CASES, ids=" ".join)
def test_hints_tell_more_each_time_and_never_all(world, asked):
    question = question_for(world, *asked)
    blanks = [hint(question, number).count("•") for number in range(1, MAX_HINTS + 1)]
    assert blanks == sorted(blanks, reverse=True)
    assert blanks[-1] > 0
