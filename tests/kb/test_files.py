"""Folders, archives and compression."""

import bz2
import gzip
import io
import lzma
import shutil
import zipfile

import pytest

from kb.errors import UserError

TABLE = b"id,name,city\n1,Ada,Oslo\n"


@pytest.mark.parametrize(
    ("name", "data"), [("a.csv.bz2", bz2.compress(TABLE)), ("a.csv.xz", lzma.compress(TABLE))], ids=range(2)
)
def test_compression(base, name, data):
    base.load(name, data)
    assert base.facts("Ada") == {"city": "Oslo"}


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_a_folder_is_one_source(base, packing):
    base.write("all/people.csv", TABLE)
    base.write("all/places/cities.csv.gz", "id,name,land\n1,Oslo,Norway\n")
    base.write("all/photo.png", b"\x89PNG")
    base.write("all/empty.md", "")
    base.write("all/.git/notes.txt", "Hidden")
    report = base.load(shutil.make_archive("packed", packing, ".", "all") if packing else "all")
    assert base.facts("Ada") == {"city": "→ Oslo"}
    assert report.entities == 2
    assert report.skipped == {"files of a kind that Twinsay does not read (.png)": 1, "empty files": 1}


def zipped(name, data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["a.nt.gz", "a.csv.gz", "a.json.gz", "a.md.gz", "a.zip", "a.xlsx"])
def test_a_compression_bomb_is_refused(base, name):
    filler = b" " * (20 << 20)
    with pytest.raises(UserError, match="compression bomb"):
        base.load(name, gzip.compress(filler) if name.endswith("gz") else zipped("a.txt", filler))


BROKEN = {
    "a.csv.gz": (gzip.compress(TABLE * 9)[:-12], "cut short"),
    "b.csv.gz": (TABLE, "damaged"),
    "a.nt.xz": (b"nonsense", "damaged"),
    "a.xlsx": (zipped("a.txt", b"x"), "not an Excel workbook"),
    "b.xlsx": (TABLE, "not a zip file"),
    "a.rdf": (b'<!DOCTYPE r [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><r/>', "entities multiply"),
    "b.rdf": (b'<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n\n</x>\n\n', "line 3"),
    "a.ttl": (b"<a> <b> " + b"<<( <a> <b> " * 50_000 + b"1" + b" )>>" * 50_000 + b".", "nested"),
    "a.jsonld": (b'{"@context": "context.jsonld", "name": "Ada"}', "is not fetched"),
    "a.md": (b">" * 99 + b" deep", "nested"),
    "a.pdf": (TABLE, "must end in one of csv"),
    "a.csv": (TABLE + b"2,Bo,Rome\n" * 30_000 + b"3,\xff,Bonn\n", "line 30003: not utf-8"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_an_unreadable_file_is_refused_in_one_line(base, name):
    with pytest.raises(UserError, match=BROKEN[name][1]) as refusal:
        base.load(name, BROKEN[name][0])
    assert name in str(refusal.value)
    assert "\n" not in str(refusal.value)
