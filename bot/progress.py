"""Progress bars, on standard error."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn

from tqdm import tqdm

from kb.sources import Progress


@contextmanager
def import_progress() -> Iterator[Progress]:
    """One bar for each stage that reports, shown once the stage has taken a moment."""
    with ExitStack() as stack:
        bars: dict[str, tqdm[NoReturn]] = {}

        def report(stage: str, done: int, total: int | None) -> None:
            if stage not in bars:
                stack.close()
                bars[stage] = stack.enter_context(
                    tqdm(desc=stage, total=total, unit="", unit_scale=True, delay=0.3, mininterval=0.5, leave=False)
                )
            bars[stage].update(done - bars[stage].n)

        yield report
