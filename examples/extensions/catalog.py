"""A source: a JSON object of ids and texts. A selector is an id, or `*` for all."""

import json
from pathlib import Path


def send(**message: object) -> None:
    print(json.dumps({"protocol": "tracelock/extension/v1", **message}), flush=True)


def select(catalog: dict[str, str], selector: str) -> list[dict[str, str]]:
    return [{"location": f"entry:{key}", "text": text} for key, text in catalog.items() if selector in ("*", key)]


request = json.loads(input())
if request["type"] == "describe":
    send(type="roles", roles=["source"])
else:
    send(type="load")
    catalog = json.loads(Path(json.loads(input())["path"]).read_bytes())
    selections = [{"units": select(catalog, it)} for it in request["selectors"]]
    send(type="selections", selections=selections)
