"""A second checkout gets the report from a BuildGrid cache, and runs nothing."""

import json
import os
import re
import socket
import subprocess
import time

import pytest
from example_checkout import Checkout

CACHE = """
server:
  - !channel {address: "127.0.0.1:PORT", insecure-mode: true}
authorization: {method: none}
monitoring: {enabled: false}
storages:
  - !lru-storage &blobs {size: 1024M}
caches:
  - !lru-action-cache &actions {storage: *blobs, max-cached-refs: 1000, allow-updates: true}
instances:
  - name: ""
    services:
      - !action-cache {cache: *actions}
      - !cas {storage: *blobs}
      - !bytestream {storage: *blobs}
thread-pool-size: 20
"""


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """The address of an empty cache. BUILDGRID names `bgd`, if that is not on the PATH."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    directory = tmp_path_factory.mktemp("buildgrid")
    (directory / "cache.yml").write_text(CACHE.replace("PORT", str(port)))
    log = directory / "log"
    command = [os.environ.get("BUILDGRID", "bgd"), "server", "start", "cache.yml"]
    with log.open("w") as out, subprocess.Popen(command, cwd=directory, stdout=out, stderr=out) as server:
        try:
            deadline = time.monotonic() + 60
            while not is_listening(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield f"grpc://127.0.0.1:{port}"
        finally:
            server.terminate()


def build(checkout, target, cache):
    """Returns how the actions were carried out, what each output holds, and the paths that no output may hold."""
    log = checkout.path / "actions.json"
    flags = [f"--remote_cache={cache}", "--remote_download_all", f"--execution_log_json_file={log}"]
    checkout.passes("build", target, *flags)
    actions = json.loads("[" + re.sub(r"(?m)^}\s*{", "},{", log.read_text()) + "]")
    root = (checkout.path / "bazel-out").resolve().parent
    paths = [output["path"] for action in actions for output in action["actualOutputs"]]
    # Bazel keeps the compiler's dependency files in memory.
    outputs = {path: (root / path).read_bytes() for path in paths if not path.endswith(".d")}
    return {action["runner"] for action in actions}, outputs, {checkout.path, root.parents[1]}


@pytest.mark.parametrize(("example", "target"), [("rr", "//:report"), ("score", "//:door_index")])
def test_a_second_checkout_builds_the_report_from_the_cache(tmp_path, tracelock, cache, example, target):
    with Checkout(tmp_path / "first", example, tracelock) as first:
        runners, built, first_places = build(first, target, cache)
    assert runners - {"remote cache hit"}
    assert any(path.endswith(".html") for path in built)
    assert any(path.endswith("/test.xml") for path in built)

    with Checkout(tmp_path / "elsewhere/second", example, tracelock) as second:
        runners, fetched, second_places = build(second, target, cache)
    assert runners == {"remote cache hit"}
    assert fetched == built

    assert not first_places & second_places
    for place in first_places | second_places:
        assert [path for path, content in fetched.items() if bytes(place) in content] == []
