"""A runner for a command that takes `--case NAME --junit FILE`."""

import json


def send(**message: object) -> None:
    print(json.dumps({"protocol": "tracelock/extension/v1", **message}), flush=True)


request = json.loads(input())
if request["type"] == "describe":
    send(type="roles", roles=["runner"])
else:
    options = ["--case", request["target"], "--junit", request["reports"] + "/out.xml"]
    send(type="execute", command=request["config"]["command"] + options)
    send(**json.loads(input()))  # The host's result is also a valid answer.
