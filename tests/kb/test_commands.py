import subprocess
import sys
from pathlib import Path

import pytest

from kb.errors import UserError


def test_import_says_what_it_understood(base, kb):
    base.write("a.csv", "name,height (m),city\nAda Lovelace,1.6,\n")
    assert kb("import", "a.csv").splitlines() == [
        f"Imported {Path('a.csv').resolve()}: 1 entity, 1 fact.",
        "  one entity a row, named by 'name'",
        "  skipped 1: empty values",
    ]
    assert kb("show", "ADA LOVELACE") == "Ada Lovelace <Ada Lovelace>\n  height: 1.6 m\n"
    assert kb("search", "ada", "lov") == "Ada Lovelace <Ada Lovelace>\n"


def test_a_source_is_known_by_its_full_path_or_its_name(base, kb):
    for folder, name in (("x", "Ada"), ("y", "Bo")):
        base.write(f"{folder}/data.csv", f"name,city\n{name},Oslo\n")
    kb("import", "x/data.csv", "y/data.csv")
    assert kb("import", "x/../x/data.csv").startswith("Replaced")
    kb("remove", "x/data.csv")
    assert (base.entities("Ada"), len(base.entities("Bo"))) == ([], 1)
    kb("import", "--name", "staff", "x/data.csv", "y/data.csv")
    assert kb("sources").splitlines()[1].startswith("staff: 2 entities, 2 facts")


def test_correcting_and_exporting(base, kb):
    base.load("a.csv", "name,low,high\nOslo,3,9\n")
    kb("set", "Oslo", "low", "-26")
    kb("unset", "Oslo", "high")
    assert kb("show", "Oslo") == "Oslo <Oslo>\n  low: -26 (corrected)\n"
    assert "+ Oslo, low: -26" in kb("corrections")
    assert '"-26"' in kb("export")
    kb("revert", "Oslo", "low")
    assert base.facts("Oslo") == {"low": "#3"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["import", "none.csv"], "no file or folder"),
        (["import", ".", "--encoding", "klingon"], "no encoding"),
        (["import", ".", "--name", "corrections"], "kb revert"),
        (["remove", "none"], "no source"),
        (["show", "none"], "Nothing"),
        (["export", "all.nt"], "jsonl"),
        (["export", "none/all.jsonl"], "Can't write"),
    ],
)
def test_mistakes_are_named(kb, arguments, cause):
    with pytest.raises(UserError, match=cause):
        kb(*arguments)


def test_the_command_starts_without_heavy_libraries():
    heavy = {"torch", "httpx", "openpyxl", "pyoxigraph", "chardet"}
    script = f"import sys, bot.cli; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
