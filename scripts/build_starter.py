"""Write the starter knowledge: `python -m scripts.build_starter [OUTPUT]`."""

import argparse
import gzip
from pathlib import Path

from scripts.starter.countries import add_countries
from scripts.starter.elements import add_elements
from scripts.starter.graph import Graph
from scripts.starter.people import add_people

STARTER_FILE = Path(__file__).resolve().parents[1] / "kb" / "starter" / "starter.ttl.gz"


def build_turtle() -> bytes:
    graph = Graph()
    add_countries(graph)
    add_elements(graph)
    add_people(graph)
    return graph.to_turtle()


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the starter knowledge as gzipped Turtle.")
    parser.add_argument("output", nargs="?", type=Path, default=STARTER_FILE)
    parser.parse_args().output.write_bytes(gzip.compress(build_turtle(), mtime=0))


if __name__ == "__main__":
    main()
