"""A local stand-in for Anthropic's Messages API and OpenAI's chat completions.

`python llm_mock.py [SCRIPT.json]` prints its port and serves until it is stopped. A script is a list of steps, one for
each valid request; the last repeats. A step is one of

    {"text": TEXT or JSON, "stop": "end" | "length" | "refusal"}    a reply
    {"status": 429, "message": TEXT, "headers": {NAME: VALUE}}      an error, in the vendor's shape
    {"status": 200, "raw": TEXT}                                    any other body
    {"hang_up": true}                                               a connection that breaks
"""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import ClassVar

KEY = "mock-key-1234"
REFUSAL = "I cannot help with that."
ERROR_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}
EFFORTS = ["low", "medium", "high", "xhigh", "max"]


def is_text(value):
    return isinstance(value, str) and value != ""


def are_messages(value, roles):
    def is_message(it):
        return set(it) == {"role", "content"} and it["role"] in roles and is_text(it["content"])

    return isinstance(value, list) and value != [] and all(map(is_message, value))


class Anthropic:
    version = "2026-10-21"
    required = ("model", "max_tokens", "messages")
    parameters: ClassVar = {
        "model": is_text,
        "max_tokens": lambda it: isinstance(it, int) and it > 0,
        "messages": lambda it: are_messages(it, ["user", "assistant"]),
        "system": is_text,
        "output_config": lambda it: it in [{"effort": effort} for effort in EFFORTS],
    }

    @staticmethod
    def reply(model, text, stop):
        thinking = {"type": "thinking", "thinking": '{"answer": "only a thought"}', "signature": "mock"}
        halves = [text[: len(text) // 2], text[len(text) // 2 :]]
        return {
            "id": "msg_mock",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [thinking, *({"type": "text", "text": half} for half in halves)],
            "stop_reason": {"end": "end_turn", "length": "max_tokens", "refusal": "refusal"}[stop],
            "stop_details": {"type": "refusal", "explanation": REFUSAL} if stop == "refusal" else None,
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }

    @staticmethod
    def error(kind, message):
        return {"type": "error", "error": {"type": kind, "message": message}, "request_id": "req_mock"}


class OpenAi:
    version = None
    required = ("model", "messages")
    parameters: ClassVar = {
        "model": is_text,
        "messages": lambda it: are_messages(it, ["system", "user", "assistant"]),
        "response_format": lambda it: it == {"type": "json_object"},
        "reasoning_effort": lambda it: it in ["none", "minimal", *EFFORTS],
    }

    @staticmethod
    def reply(model, text, stop):
        said = {"content": None, "refusal": REFUSAL} if stop == "refusal" else {"content": text, "refusal": None}
        finish = "length" if stop == "length" else "stop"
        choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", **said}}
        return {"id": "chatcmpl-mock", "object": "chat.completion", "created": 1, "model": model, "choices": [choice]}

    @staticmethod
    def error(kind, message):
        return {"error": {"type": kind, "message": message, "param": None, "code": None}}


PROTOCOLS = {"/v1/messages": Anthropic, "/v1/chat/completions": OpenAi}


def objection(protocol, headers, body):
    """The step that turns down an invalid request. As a local server would, it accepts one without any key."""
    if headers.get("authorization", f"Bearer {KEY}") != f"Bearer {KEY}":
        return {"status": 401, "message": f"Incorrect API key: {headers['authorization']}"}
    if headers.get("content-type") != "application/json" or headers.get("anthropic-version") != protocol.version:
        return {"status": 400, "message": "wrong content-type or anthropic-version"}
    wrong = [name for name in protocol.required if name not in body]
    wrong += [name for name in body if name not in protocol.parameters or not protocol.parameters[name](body[name])]
    return {"status": 400, "message": f"missing or invalid: {', '.join(wrong)}"} if wrong else None


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.requests.append({"path": self.path, "headers": headers, "body": body, "time": time.monotonic()})
        protocol = PROTOCOLS.get(self.path)
        if protocol is None:
            self.answer(404, "Not Found", {})
            return
        step = objection(protocol, headers, body) or self.server.next_step()
        status = step.get("status", 200)
        if "raw" in step:
            self.answer(status, step["raw"], step.get("headers", {}))
        elif "text" in step:
            text = step["text"] if isinstance(step["text"], str) else json.dumps(step["text"])
            self.answer(status, json.dumps(protocol.reply(body["model"], text, step.get("stop", "end"))), {})
        elif not step.get("hang_up"):
            error = protocol.error(ERROR_TYPES.get(status, "invalid_request_error"), step.get("message", "scripted"))
            self.answer(status, json.dumps(error), step.get("headers", {}))

    # A client that followed a redirect would come back with a GET.
    do_GET = do_POST

    def answer(self, status, text, headers):
        content = text.encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Mock(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.play({"text": {"answer": "Nothing to report.", "proposals": []}})

    def play(self, *steps):
        """Starts a script, and forgets the requests so far."""
        self.steps, self.requests = list(steps), []

    def next_step(self):
        return self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]


if __name__ == "__main__":
    with Mock() as mock:
        if len(sys.argv) > 1:
            mock.play(*json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
        print(mock.server_port, flush=True)
        mock.serve_forever()
