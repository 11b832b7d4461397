"""An ingestor for a rig's log: a header, then lines of `PASS|FAIL ID NAME`."""

import json
from pathlib import Path

HEADER = "# rig log 1"
STATUS = {"PASS": "passed", "FAIL": "failed"}


def send(**message: object) -> None:
    print(json.dumps({"protocol": "tracelock/extension/v1", **message}), flush=True)


def record(line: str) -> dict[str, str]:
    """Raises on a line that it does not know, which may have been a failure."""
    word, requirement, name = line.split(maxsplit=2)
    return {"name": name, "status": STATUS[word], "requirement": requirement}


request = json.loads(input())
if request["type"] == "describe":
    send(type="roles", roles=["ingestor"])
else:
    lines = Path(request["path"]).read_text("utf-8", "replace").splitlines()
    if lines[:1] == [HEADER]:
        send(type="records", records=[record(line) for line in lines[1:] if line])
    else:
        send(type="declined")
