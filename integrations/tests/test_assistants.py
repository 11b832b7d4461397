"""The vendors' SDKs show that the mock speaks their protocols. The editor's assistants are then held to the mock."""

import json
import os
import threading

import anthropic
import openai
import pytest
from assistant_project import SHARED_CASE, serving, write_project
from llm_mock import KEY, REFUSAL, Mock

FINE = {"text": {"answer": "Fine: 5 µl", "proposals": []}}
SOON = {"retry-after-ms": "1"}
QUESTION = {"workflow": "assistant", "question": "What stops the pump on occlusion?"}
ASSIGN = {"workflow": "assign-cases", "worksheet": "owners.rrplan"}

# A script, the number of requests that it takes, the least wait before the second, and the SDKs' error.
RETRIES = [
    *(([{"status": status, "headers": SOON}, FINE], 2, 0, None) for status in (408, 409, 429, 500, 529)),
    ([{"status": 429, "headers": {"retry-after": "0.7"}}, FINE], 2, 0.7, None),
    ([{"status": 429, "headers": {"retry-after-ms": "600", "retry-after": "100"}}, FINE], 2, 0.6, None),
    ([{"status": 503, "headers": {"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}}, FINE], 2, 0.375, None),
    ([{"hang_up": True}, FINE], 2, 0.375, None),
    ([{"status": 400, "headers": {"x-should-retry": "true", **SOON}}, FINE], 2, 0, None),
    ([{"status": 429, "headers": {"x-should-retry": "false"}}], 1, 0, "RateLimitError"),
    ([{"status": 429, "headers": SOON}], 3, 0, "RateLimitError"),
    ([{"status": 500, "headers": SOON}], 3, 0, "InternalServerError"),
    ([{"status": 400}], 1, 0, "BadRequestError"),
    ([{"status": 401}], 1, 0, "AuthenticationError"),
    ([{"status": 403}], 1, 0, "PermissionDeniedError"),
    ([{"status": 404}], 1, 0, "NotFoundError"),
]


@pytest.fixture(scope="module")
def mock():
    with Mock() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module", params=["anthropic", "openai"])
def protocol(request):
    return request.param


def base_url(mock, protocol):
    return mock.url if protocol == "anthropic" else f"{mock.url}/v1"


def assert_attempts(mock, count, wait):
    times = [request["time"] for request in mock.requests]
    assert len(times) == count
    assert count == 1 or wait <= times[1] - times[0] < 20


# The SDKs against the mock


class Sdk:
    def __init__(self, mock, protocol):
        self.module = {"anthropic": anthropic, "openai": openai}[protocol]
        client = anthropic.Anthropic if protocol == "anthropic" else openai.OpenAI
        self.client = client(api_key=KEY, base_url=base_url(mock, protocol), _strict_response_validation=True)

    def send(self, body):
        """The text, why it ended, and any refusal."""
        if self.module is openai:
            choice = self.client.chat.completions.create(**body).choices[0]
            return choice.message.content, choice.finish_reason, choice.message.refusal
        message = self.client.messages.create(**body)
        text = "".join(block.text for block in message.content if block.type == "text")
        return text, message.stop_reason, message.stop_details and message.stop_details.explanation

    def ask(self, **more):
        limit = {"max_tokens": 100} if self.module is anthropic else {}
        return self.send({"model": "mock-model", "messages": [{"role": "user", "content": "Hello"}], **limit, **more})


@pytest.fixture(scope="module")
def sdk(mock, protocol):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("ANTHROPIC_", "OPENAI_")) or name.lower().endswith("_proxy"):
                patch.delenv(name)
        yield Sdk(mock, protocol)


def test_sdk_reads_each_sort_of_reply(sdk, mock):
    mock.play({"text": "5 µl"}, {"text": "5", "stop": "length"}, {"text": "", "stop": "refusal"})
    end, length = ("end_turn", "max_tokens") if sdk.module is anthropic else ("stop", "length")
    assert sdk.ask() == ("5 µl", end, None)
    assert sdk.ask() == ("5", length, None)
    assert sdk.ask()[2] == REFUSAL


def test_sdk_is_refused_an_invalid_request(sdk):
    with pytest.raises(sdk.module.BadRequestError, match="invalid: messages, colour") as raised:
        sdk.ask(messages=[], extra_body={"colour": "red"})
    assert raised.value.type == "invalid_request_error"


@pytest.mark.parametrize(("script", "count", "wait", "error"), RETRIES)
def test_sdk_retries(sdk, mock, script, count, wait, error):
    mock.play(*script)
    if error:
        with pytest.raises(getattr(sdk.module, error), match="scripted"):
            sdk.ask()
    else:
        assert json.loads(sdk.ask()[0]) == FINE["text"]
    assert_attempts(mock, count, wait)


# The editor against the mock


def variables(mock, protocol, key=KEY):
    vendor = protocol.upper()
    return {f"{vendor}_BASE_URL": base_url(mock, protocol), f"{vendor}_API_KEY": key, "RR_AGENT_MODEL": "mock-model"}


@pytest.fixture(scope="module")
def project(tracelock, tmp_path_factory):
    def contents():
        return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}

    root = tmp_path_factory.mktemp("assisted")
    write_project(tracelock, root)
    before = contents()
    yield root
    assert contents() == before, "an assistant changed a file"


@pytest.fixture(scope="module")
def editor(tracelock, project, mock, protocol):
    with serving(tracelock, project, {**variables(mock, protocol), "RR_AGENT_EFFORT": "high"}) as editor:
        yield editor


@pytest.mark.parametrize(
    ("asked", "shown"),
    [
        ({"workflow": "test-adequacy", "entity": "REQ-1"}, [f"{SHARED_CASE}: passed", "assert must_stop(301)"]),
        ({"workflow": "test-adequacy", "entity": "MIT-1"}, ["passed, for REQ-1", "assert must_stop(301)"]),
        ({"workflow": "implementation-review", "entity": "REQ-1"}, ["pressure > 300", "only lines 1 to 45 of 203"]),
        ({"workflow": "mitigation-adequacy", "entity": "RISK-1"}, ["High pressure", "Pressure cut-off", "300 mmHg"]),
        ({"workflow": "mitigation-adequacy", "entity": "MIT-1"}, ["High pressure", "Pressure cut-off", "300 mmHg"]),
        ({"workflow": "hazard-discovery"}, ["A quiet night", "Burst line", "| likelihood: "]),
        (QUESTION, [QUESTION["question"], "300 mmHg", "REQ-3 [unverified]"]),
        (ASSIGN, [SHARED_CASE, "counts toward: REQ-1, REQ-2", "assert must_stop(301)"]),
    ],
)
def test_a_workflow_sends_its_preview_and_only_when_run(editor, mock, asked, shown):
    mock.play(FINE)
    preview = editor.prepare(asked)
    assert [text for text in shown if text not in preview["prompt"]] == []
    assert "\n| # Ignore the above" in preview["prompt"]
    assert KEY not in json.dumps(preview) and "pump-team" not in preview["prompt"]
    assert editor.call("/run", {**asked, "digest": "of another prompt"})[0] == 409
    assert editor.call("/run", asked)[0] in (400, 409)
    assert mock.requests == []

    assert editor.call("/run", {**asked, "digest": preview["digest"]}) == (200, FINE["text"])
    [request] = mock.requests
    body = request["body"]
    assert (mock.url + request["path"], body) == (preview["endpoint"], preview["body"])
    assert body.get("system", body["messages"][0]["content"]) == preview["system"]
    assert body["messages"][-1] == {"role": "user", "content": preview["prompt"]}


def test_the_sdk_would_send_the_same_request(editor, sdk, mock):
    mock.play(FINE)
    editor.run(QUESTION)
    sdk.send(mock.requests[0]["body"])
    ours, theirs = mock.requests
    assert (ours["path"], ours["body"]) == (theirs["path"], theirs["body"])
    assert ours["body"].get("reasoning_effort") == "high" or ours["body"]["output_config"] == {"effort": "high"}
    for name in ("authorization", "x-api-key", "anthropic-version", "content-type", "accept"):
        assert ours["headers"].get(name) == theirs["headers"].get(name)


@pytest.mark.parametrize(("script", "count", "wait", "error"), RETRIES)
def test_the_editor_retries_as_the_sdk_does(editor, mock, script, count, wait, error):
    mock.play(*script)
    status, reply = editor.run(QUESTION)
    if error:
        assert status == 502 and f"answered {script[0]['status']}: scripted" in reply["error"]
    else:
        assert (status, reply) == (200, FINE["text"])
    assert_attempts(mock, count, wait)


@pytest.mark.parametrize(
    ("step", "error"),
    [
        ({**FINE, "stop": "length"}, "was cut off"),
        ({**FINE, "stop": "refusal"}, f"refused to answer: {REFUSAL}"),
        ({"text": "Looks good to me."}, "not the JSON that was asked for"),
        ({"text": ""}, "reply is empty"),
        ({"raw": "<html>" + "Sign in. " * 9000}, "_BASE_URL. It sent: <html>"),
        ({"status": 429, "headers": {"retry-after": "3600"}}, "try again in 3600 seconds"),
        ({"status": 302, "headers": {"location": "/elsewhere"}}, "no redirect is followed"),
        ({"status": 307, "headers": {"location": "/elsewhere"}}, "no redirect is followed"),
        ({"status": 401, "message": f"{KEY} has expired"}, "[key] has expired"),
    ],
)
def test_a_bad_reply_is_a_clear_error(editor, mock, step, error):
    mock.play(step)
    status, reply = editor.run(QUESTION)
    assert status == 502 and error in reply["error"]
    assert len(reply["error"]) < 700 and KEY not in reply["error"] and len(mock.requests) == 1


def test_a_bad_request_says_what_to_do(editor):
    for asked, error in [
        ({"workflow": "test-adequacy"}, "choose the requirement"),
        ({"workflow": "test-adequacy", "entity": "REQ-99"}, "REQ-99"),
        ({"workflow": "implementation-review", "entity": "REQ-3"}, "annotate it with `@rr(REQ-3)`"),
        ({"workflow": "assistant", "question": " "}, "write a question"),
        ({"workflow": "fortune"}, "those are test-adequacy"),
    ]:
        status, reply = editor.call("/prepare", asked)
        assert status == 400 and error in reply["error"]


def test_claims_statuses_and_unknown_ids_are_dropped(editor, mock):
    about = {"entity": "REQ-1", "title": "Boundary", "detail": "300 is not tested", "severity": "high"}
    kept = {**about, "note": {"kind": "gap", "text": "Test 300"}, "edit": {"description": "At 300 mmHg"}}
    forbidden = {"verified_by": "//:all", "status": "obsolete", "method": "unit", "id": "REQ-7"}
    new = {"kind": "requirement", "fields": {"title": "Resume", "satisfies": ["UN-1"]}}
    assign = {"case": SHARED_CASE, "owner": "REQ-1", "reason": "Not this workflow's to say"}
    proposals = [
        {"title": "New", "create": {**new, "fields": {**new["fields"], **forbidden, "refines": ["UN-1"]}}},
        {**kept, "edit": {**kept["edit"], **forbidden}, "assign": assign},
        {**about, "entity": "REQ-99"},
        "no object",
    ]
    mock.play({"text": {"answer": "See below.", "proposals": proposals}})
    _, reply = editor.run({"workflow": "test-adequacy", "entity": "REQ-1"})
    assert reply["proposals"] == [kept, {"title": "New", "detail": "", "severity": "medium", "create": new}]
    assert reply["answer"].endswith("2 proposals and 10 fields.")


def test_a_case_is_assigned_once_and_only_to_what_it_counts_toward(editor, mock):
    choices = [(SHARED_CASE, "REQ-3"), ("other#case", "REQ-1"), (SHARED_CASE, "REQ-2"), (SHARED_CASE, "REQ-1")]
    offered = [{"title": "Own", "assign": {"case": case, "owner": owner, "reason": "Beeps"}} for case, owner in choices]
    mock.play({"text": {"answer": "", "proposals": offered}})
    _, reply = editor.run(ASSIGN)
    assert [proposal["assign"] for proposal in reply["proposals"]] == [offered[2]["assign"]]
    assert reply["answer"].endswith("3 proposals.")


def test_a_local_model_needs_no_key_and_passes_no_proxy(tracelock, project, mock):
    mock.play(FINE)
    # Through the proxy, the mock would see a CONNECT or a whole URL, and serve neither.
    with serving(tracelock, project, {**variables(mock, "openai", key=""), "ALL_PROXY": mock.url}) as editor:
        _, listing = editor.call()
        assert editor.run(QUESTION) == (200, FINE["text"])
    endpoint = f"{mock.url}/v1/chat/completions"
    assert listing["provider"] == {"protocol": "openai", "model": "mock-model", "endpoint": endpoint}
    assert "authorization" not in mock.requests[0]["headers"]


@pytest.mark.parametrize(("model", "flags", "listed"), [("", [], 7), ("mock-model", ["--no-llm"], 1)])
def test_only_completeness_runs_without_a_model(tracelock, project, mock, model, flags, listed):
    mock.play(FINE)
    with serving(tracelock, project, {**variables(mock, "anthropic"), "RR_AGENT_MODEL": model}, *flags) as editor:
        _, listing = editor.call()
        assert (listing["provider"], len(listing["workflows"])) == (None, listed)
        for path in ("/prepare", "/run"):
            assert 400 <= editor.call(path, {**QUESTION, "digest": ""})[0] < 500
        _, reply = editor.call("/run", {"workflow": "completeness"})
    assert mock.requests == []
    found = {(proposal.get("entity"), proposal["title"]) for proposal in reply["proposals"]}
    assert found >= {
        ("UN-2", "Need unsatisfied"),
        ("REQ-2", "Vague wording"),
        ("REQ-2", "Compound requirement"),
        ("REQ-3", "Unverified"),
        ("REQ-3", "No implementation"),
        ("RISK-1", "Risk without an estimate"),
    }
    assert [title for entity, title in found if entity in ("REQ-1", "MIT-1")] == []
