"""A source: the tickets of an API whose pages each link to the next one."""

import json
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin


def send(**message: object) -> None:
    print(json.dumps({"protocol": "tracelock/extension/v1", **message}), flush=True)


def tickets(uri: str) -> Iterator[tuple[str, str]]:
    """Reads all pages: a ticket that is left out would not count as uncovered."""
    seen: set[str] = set()
    while uri not in seen:
        seen.add(uri)
        send(type="load", source={"uri": uri})
        page = json.loads(Path(json.loads(input())["path"]).read_bytes())
        yield from ((str(item["id"]), item["title"]) for item in page["items"])
        if not page["next"]:
            return
        uri = urljoin(uri, page["next"])
    raise SystemExit(f"the pages lead back to {uri}")


def select(titles: list[tuple[str, str]], selector: str) -> dict[str, object]:
    if selector != "*" and not selector.isdigit():
        return {"error": "a selector is a ticket's number or `*`"}
    hits = [(key, title) for key, title in titles if selector in ("*", key)]
    return {"units": [{"location": f"ticket:{k}", "text": text} for k, text in hits]}


request = json.loads(input())
if request["type"] == "describe":
    send(type="roles", roles=["source"])
else:
    titles = list(tickets(request["source"]["uri"]))
    selections = [select(titles, it) for it in request["selectors"]]
    send(type="selections", selections=selections)
