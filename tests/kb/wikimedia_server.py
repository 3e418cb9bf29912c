"""A local Wikidata and Wikipedia that enforce the Action API's documented rules."""

import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

EXTRACTS_PER_ANSWER = 15  # fewer than may be asked for, so that clients must continue


def error(code, **more):
    return {"error": {"code": code, "info": code, **more}}


class Wikimedia(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.entities, self.merged = {}, {}
        self.articles, self.moved = {}, {}  # by language and title
        self.requests, self.refusals = [], []

    def put(self, entity, **articles):
        label = entity["labels"]["en"]["value"]
        self.entities[entity["id"]] = entity | {"sitelinks": {f"{tag}wiki": {"title": label} for tag in articles}}
        self.articles |= {(tag, label): (entity["id"], text) for tag, text in articles.items()}

    def answer(self, site, query):
        if "maxlag" not in query or query.get("format") != "json":
            return error("impolite")
        if query["action"] == "query":
            return self.extracts(site, query)
        return self.search(query) if query["action"] == "wbsearchentities" else self.get_entities(query)

    def search(self, query):
        labels = {
            item: entity["labels"].get(query["language"], {}).get("value", "") for item, entity in self.entities.items()
        }
        hits = [
            {"id": item, "label": label}
            for item, label in labels.items()
            if label.lower().startswith(query["search"].lower())
        ]
        return {"search": hits[:7]}

    def get_entities(self, query):
        ids = query["ids"].split("|")
        if len(ids) > 50:
            return error("toomanyvalues")
        if invalid := [item for item in ids if int(item[1:]) >= 2**31]:
            return error("no-such-entity", id=invalid[0])
        found = {}
        for item in ids:
            entity = self.entities.get(self.merged.get(item, item), {"id": item, "missing": ""})
            found[item] = {
                part: entity[part] for part in ["id", "type", "missing", *query["props"].split("|")] if part in entity
            }
            if item in self.merged:
                found[item]["redirects"] = {"from": item, "to": entity["id"]}
        return {"entities": found}

    def extracts(self, language, query):
        titles = query["titles"].split("|")
        if len(titles) > 20 or "exintro" not in query:
            return error("toomanyvalues")
        moves = {title: self.moved[title] for title in titles if title in self.moved and "redirects" in query}
        start = int(query.get("excontinue", 0))
        pages = []
        for number, title in enumerate(moves.get(title, title) for title in titles):
            item, text = self.articles.get((language, title), (None, None))
            pages.append(
                {"title": title, "pageprops": {"wikibase_item": item}} if item else {"title": title, "missing": True}
            )
            if item and start <= number < start + EXTRACTS_PER_ANSWER:
                pages[-1]["extract"] = text
        answer = {"query": {"pages": pages, "redirects": [{"from": old, "to": new} for old, new in moves.items()]}}
        if start + EXTRACTS_PER_ANSWER < len(titles):
            answer["continue"] = {"excontinue": start + EXTRACTS_PER_ANSWER, "continue": "||"}
        return answer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.requests.append(query)
        if not re.match(r"\w+/\S+ \(\S*(@|://)\S+\)", self.headers["User-Agent"]):
            status, wait, body = 403, None, {}
        elif self.server.refusals:
            status, wait, body = self.server.refusals.pop(0)
        else:
            status, wait, body = 200, None, self.server.answer(url.path.strip("/"), query)
        self.send_response(status)
        if wait:
            self.send_header("Retry-After", wait)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
