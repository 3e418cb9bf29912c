"""Wikimedia's Action API, used as it asks: one request at a time, in batches, and waiting when told to."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from threading import Event
from typing import Any

import httpx

from kb.errors import UserError
from kb.importers.wikidata import LANGUAGES, Json
from kb.wikimedia.hosts import Hosts

IDS_PER_REQUEST = 50
EXTRACTS_PER_REQUEST = 20
WIKIPEDIAS = ("en", "zh")
MAX_LAG_SECONDS = 5
MAX_TRIES = 5
MIN_WAIT_SECONDS = 5
MAX_WAIT_SECONDS = 300


class Unavailable(UserError):
    """No request would do better just now."""


class Api:
    def __init__(self, hosts: Hosts, stopping: Event | None = None) -> None:
        """Once `stopping` is set, it waits no more and asks no more."""
        if not hosts.contact or not (hosts.contact.isascii() and hosts.contact.isprintable()):
            raise UserError("Wikimedia asks who is calling: set TWINSAY_CONTACT to your email address or web page.")
        agent = f"TwinsayBot/{version('twinsay')} ({hosts.contact}) httpx/{httpx.__version__}"
        self._client = httpx.Client(headers={"User-Agent": agent}, timeout=60, follow_redirects=True)
        self._hosts, self._stopping = hosts, stopping or Event()

    def close(self) -> None:
        self._client.close()

    def search(self, name: str, language: str) -> list[Json]:
        answer = self._get(
            self._hosts.wikidata, action="wbsearchentities", search=name, language=language, uselang=language
        )
        return list(answer.get("search", ()))

    def entities(self, ids: Sequence[str], *, names_only: bool = False) -> Iterator[Json]:
        """Those that exist. One that was merged comes under its new id, with `redirects`."""
        for start in range(0, len(ids), IDS_PER_REQUEST):
            answer = self._get(
                self._hosts.wikidata,
                action="wbgetentities",
                ids="|".join(ids[start : start + IDS_PER_REQUEST]),
                props="labels|aliases|descriptions" + ("" if names_only else "|claims|sitelinks"),
                languages="|".join(LANGUAGES),
                sitefilter="|".join(f"{language}wiki" for language in WIKIPEDIAS),
            )
            if unknown := answer.get("error", {}).get("id"):  # fails its whole batch
                yield from self.entities(
                    [i for i in ids[start : start + IDS_PER_REQUEST] if i != unknown], names_only=names_only
                )
            yield from (entity for entity in answer.get("entities", {}).values() if "missing" not in entity)

    def abstracts(self, language: str, items: dict[str, str]) -> Iterator[tuple[str, str]]:
        """Given items by their articles' titles, each item with its article's opening."""
        titles = list(items)
        for start in range(0, len(titles), EXTRACTS_PER_REQUEST):
            batch = titles[start : start + EXTRACTS_PER_REQUEST]
            request = {"action": "query", "prop": "extracts|pageprops", "ppprop": "wikibase_item", "redirects": 1}
            request |= {"exintro": 1, "explaintext": 1, "exlimit": "max", "titles": "|".join(batch)}
            request |= {"variant": "zh-cn"} if language == "zh" else {}
            pages: dict[str, Json] = {}
            moves: dict[str, str] = {}
            onward: Json | None = {}
            while onward is not None:
                answer = self._get(self._hosts.wikipedia.replace("{language}", language), **request, **onward)
                query, onward = answer.get("query", {}), answer.get("continue")
                moves |= {
                    move["from"]: move["to"] for kind in ("normalized", "redirects") for move in query.get(kind, ())
                }
                for page in query.get("pages", ()):
                    pages.setdefault(page["title"], {}).update(page)
            for title in batch:
                normalized = moves.get(title, title)
                page = pages.get(moves.get(normalized, normalized), {})
                # A redirect can lead to an article on something else, such as a singer's band.
                if page.get("extract") and page.get("pageprops", {}).get("wikibase_item", items[title]) == items[title]:
                    yield items[title], page["extract"]

    def _get(self, url: str, **parameters: Any) -> Json:
        parameters |= {"format": "json", "formatversion": 2, "maxlag": MAX_LAG_SECONDS}
        for attempt in range(MAX_TRIES):
            if self._stopping.is_set():
                raise Unavailable("Twinsay is stopping.")
            try:
                response = self._client.get(url, params=parameters)
                is_busy = response.status_code in (429, 502, 503, 504)
                answer: Json = {} if is_busy else dict(response.raise_for_status().json())
            except (httpx.HTTPError, httpx.InvalidURL, ValueError, TypeError) as error:
                cause = str(error).partition("\n")[0].partition(" for url")[0]
                raise Unavailable(f"No usable answer from {url}: {cause}.") from None
            refusal = answer.get("error", {})
            if not is_busy and refusal.get("code") not in ("maxlag", "ratelimited"):
                is_unknown_id = refusal.get("code") == "no-such-entity" and refusal.get("id") in parameters.get(
                    "ids", ""
                ).split("|")
                if refusal and not is_unknown_id:
                    raise UserError(f"{url} refused: {refusal.get('info') or refusal.get('code')}")
                return answer
            wait = max(_retry_after(response), MIN_WAIT_SECONDS * 2**attempt)
            if wait > MAX_WAIT_SECONDS or attempt == MAX_TRIES - 1:
                break
            self._stopping.wait(wait)
        raise Unavailable(f"{url} is busy. Try again in {wait / 60:.0f} minutes or more.")


def _retry_after(response: httpx.Response) -> float:
    """Given in seconds or as a date."""
    value = response.headers.get("Retry-After", "0")
    try:
        return float(value if value.isdigit() else (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    except ValueError, TypeError:
        return 0
