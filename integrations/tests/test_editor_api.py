"""The editor's server: who may use it, and what its changes do to the files."""

import shutil
import subprocess

import pytest
from conftest import REPOSITORY
from editor import Editor

MODEL = """\
config: {sets_lock: sets.rrlock}
user_needs:
  - {id: UN-1, title: Fresh air}
test_methods:
  - {id: TM-1, title: On the desk, level: simulation}
requirements:
  # Both ways.
  - id: REQ-1
    title: Move  # by motor
    satisfies: [UN-1]
  - id: REQ-2
    title: Open
    refines: REQ-1
    method: TM-1
    verified_by:
      - {target: "suite:vent", cases: ["opens*"], level: sil}
  - id: REQ-3
    title: Close
    refines: [REQ-1]
"""
RESULTS = """<testsuite name="vent">
<testcase name="opens"/><testcase name="opens wide"/><testcase name="closes [rr:REQ-3]"/>
</testsuite>"""


@pytest.fixture
def project(tracelock, tmp_path):
    (tmp_path / "requirements").mkdir()
    (tmp_path / "requirements/vent.yaml").write_text(MODEL)
    (tmp_path / "results.xml").write_text(RESULTS)
    (tmp_path / "tracelock.toml").write_text('evidence = "results.xml"\n')
    subprocess.run([tracelock, "sets", "lock", "--write"], cwd=tmp_path, check=True)
    return tmp_path


@pytest.fixture
def editor(tracelock, project):
    with Editor(tracelock, project) as editor:
        yield editor


def model_of(editor):
    return (editor.directory / "requirements/vent.yaml").read_text()


def gate(tracelock, editor):
    status = subprocess.run([tracelock, "gate"], cwd=editor.directory, check=False).returncode
    assert editor.get("parts/overview")["passed"] == (status == 0)
    return status


def codes(rows):
    return [row["code"] for row in rows]


@pytest.mark.parametrize(
    ("method", "headers"),
    [
        ("GET", {"Host": "elsewhere.example"}),
        ("GET", {"Host": "localhost.elsewhere.example"}),
        ("GET", {"Origin": "http://elsewhere.example"}),
        ("GET", {"Sec-Fetch-Site": "same-site"}),
        ("POST", {}),
        ("POST", {"X-RR-Request": "1", "Origin": "null"}),
    ],
)
def test_other_sites_get_nothing(editor, method, headers):
    response = editor.request(method, "/api/change", {"action": "lock"}, headers)
    assert response.status == 403
    assert response.getheader("Access-Control-Allow-Origin") is None


def test_pages_have_a_strict_policy(editor):
    assert editor.url.hostname == "127.0.0.1"
    policy = editor.request("GET", "/").getheader("Content-Security-Policy")
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


def test_another_name_takes_a_token(tracelock, project):
    with Editor(tracelock, project, "--allow-host", "vent.example") as editor:
        token = editor.url.fragment.removeprefix("token=")
        assert len(token) == 64
        for given, status in [("", 401), (token[:-1], 401), (token, 200)]:
            headers = {"Host": "vent.example:80", "Authorization": f"Bearer {given}"}
            assert editor.request("GET", "/api/state", headers=headers).status == status


def test_only_the_projects_own_text_is_shown(editor, project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "secret.txt"
    (project / ".git").mkdir()
    for file in [outside, project / ".git/config", project / ".env"]:
        file.write_text("secret")
    (project / "link.txt").symlink_to(outside)
    (project / "history").symlink_to(".git")
    (project / "blob").write_bytes(b"\0secret")
    assert editor.get("source", path="results.xml")["text"] == RESULTS
    for path in [
        outside,
        f"../{outside.parent.name}/secret.txt",
        "link.txt",
        ".git/config",
        "history/config",
        ".env",
        "blob",
    ]:
        assert editor.request("GET", f"/api/source?path={path}").status == 404
    for file in [
        outside,
        "../new.yaml",
        ".git/new.yaml",
        "requirements/.hidden/new.yaml",
        "requirements/new.sh",
        "new.yaml",
    ]:
        fields = {"id": "UN-2", "title": "Quiet"}
        editor.change("create", 409, kind="user_need", format="yaml", file=str(file), fields=fields)
    assert editor.request("GET", "/editor/../src/lib.js").status == 404


def test_a_save_changes_one_value_and_a_review_accepts_it(tracelock, editor):
    editor.update("REQ-1", title="Move slowly")
    assert model_of(editor) == MODEL.replace("Move  #", "Move slowly  #")
    assert gate(tracelock, editor) == 1
    editor.change("lock")
    assert gate(tracelock, editor) == 1
    editor.on("REQ-1", "review")
    assert gate(tracelock, editor) == 0


def test_a_stale_form_is_a_conflict_but_an_edit_elsewhere_is_kept(editor):
    forms = {id: editor.get("entity", id=id) for id in ["REQ-2", "REQ-3"]}
    edited = "# Edited by hand.\n" + MODEL.replace("title: Open", "title: Open up")
    (editor.directory / "requirements/vent.yaml").write_text(edited)
    for id, status in [("REQ-2", 409), ("REQ-3", 200)]:
        editor.change(
            "update", status, id=id, version=forms[id]["version"], fields={**forms[id]["fields"], "owner": "qa"}
        )
    assert model_of(editor) == edited + "    owner: qa\n"


@pytest.mark.parametrize(
    ("changed", "code"),
    [
        ({"refines": ["REQ-9"]}, "dangling-reference"),
        ({"title": ""}, "shape"),
        ({"verified_by": [{"target": "suite:vent", "cases": ["opens"]}]}, "shared-case"),
        ({"verified_by": [{"target": "vent", "cases": ["x"]}]}, "bad-target"),
        ({"verified_by": [{"target": "suite:other", "whole": True}]}, "whole-target-reference"),
    ],
)
def test_a_new_error_is_refused(editor, changed, code):
    assert code in codes(editor.update("REQ-3", 409, **changed)["conflicts"])
    assert model_of(editor) == MODEL


def test_unfinished_work_is_saved_and_fails_the_gate(tracelock, editor):
    [form] = [it for it in editor.get("forms") if (it["kind"], it["format"]) == ("user_need", "yaml")]
    made = editor.change(
        "create", kind="user_need", format="yaml", file=form["file"], fields={"id": form["next_id"], "title": "Quiet"}
    )
    assert codes(made["notices"]) == ["need-unsatisfied"]
    assert gate(tracelock, editor) == 2
    editor.on("UN-2", "delete")
    assert (model_of(editor), gate(tracelock, editor)) == (MODEL, 0)


@pytest.mark.parametrize(("old", "new"), [("REQ-1", "REQ-10"), ("REQ-2", "REQ-20"), ("TM-1", "TM-7"), ("UN-1", "UN-3")])
def test_a_rename_takes_references_and_lock_along(tracelock, editor, old, new):
    editor.on(old, "rename", to=new)
    assert (model_of(editor), gate(tracelock, editor)) == (MODEL.replace(old, new), 0)


def test_a_rename_does_not_hide_a_rewording(tracelock, editor):
    editor.update("REQ-2", title="Open at once")
    editor.on("REQ-1", "rename", to="REQ-10")
    editor.on("REQ-2", "rename", to="REQ-20")
    assert [line["id"] for line in editor.get("parts/index") if line.get("suspect")] == ["REQ-20"]


def test_a_delete_names_the_referrers_first(editor):
    refusal = editor.on("TM-1", "delete", 409)
    assert (refusal["code"], refusal["conflicts"][0]["entities"]) == ("referenced", ["REQ-2"])
    editor.on("TM-1", "delete", unlink=True)
    assert "TM-1" not in model_of(editor)
    assert codes(editor.on("REQ-3", "delete")["notices"]) == ["unknown-id"]
    assert "REQ-3" not in (editor.directory / "requirements/sets.rrlock").read_text()


def test_a_move_expands_a_glob_only_when_told_to(tracelock, editor):
    move = {"case": "suite:vent#opens wide", "from": ["REQ-2"], "to": "REQ-3"}
    assert editor.change("move", 409, **move)["code"] == "needs-expansion"
    editor.change("move", **move, expand=True)
    assert editor.get("entity", id="REQ-2")["fields"]["verified_by"][0]["cases"] == ["opens"]
    claim = {"target": "suite:vent", "cases": ["opens wide"], "level": "sil"}
    assert editor.get("entity", id="REQ-3")["fields"]["verified_by"] == [claim]
    assert gate(tracelock, editor) == 0
    assert editor.change("move", 409, **move)["code"] == "stale-form"
    editor.change("move", 409, **{"case": "suite:vent#closes", "from": ["REQ-3"], "to": None})
    taken = editor.change("move", **{"case": "suite:vent#closes", "from": ["REQ-3"], "to": "REQ-2"})
    assert codes(taken["notices"]) == ["takes-from-tag"]


def test_it_follows_the_results_on_disk(tracelock, editor):
    revision = editor.get("state")["revision"]
    (editor.directory / "results.xml").write_text(RESULTS.replace('"opens"/>', '"opens"><failure/></testcase>'))
    revision = editor.get("state", after=revision)["revision"]
    assert gate(tracelock, editor) == 1
    (editor.directory / "results.xml").unlink()
    assert codes(editor.get("state", after=revision)["problem"]["conflicts"]) == ["no-evidence"]
    assert gate(tracelock, editor) == 2


def test_markdown_is_edited_and_trlc_is_not(tracelock, tmp_path):
    for name in ["power-window", "lane-keeping"]:
        shutil.copytree(REPOSITORY / "examples" / name, tmp_path / name, ignore=shutil.ignore_patterns("node_modules"))
    with Editor(tracelock, tmp_path / "power-window") as editor:
        [feature] = [line["id"] for line in editor.get("parts/index") if line["kind"] == "feature"]
        for old, new in [("REQ-WIN-001", "REQ-WIN-100"), ("TC-WIN-002", "TC-WIN-200"), (feature, "FEAT-RAIN-002")]:
            editor.on(old, "rename", to=new)
        assert subprocess.run([tracelock, "validate"], cwd=editor.directory, check=False).returncode == 0
    with Editor(tracelock, tmp_path / "lane-keeping") as editor:
        assert editor.update(editor.get("parts/index")[0]["id"], 409, title="New")["code"] == "read-only"


def test_a_markdown_element_takes_no_notes(tracelock, tmp_path):
    (tmp_path / "requirements").mkdir()
    element = "---\ntype: Requirement\nid: REQ-VENT-001\nname: Open\nstatus: draft\n---\nIt shall open.\n"
    (tmp_path / "requirements/open.md").write_text(element)
    with Editor(tracelock, tmp_path) as editor:
        assert "no notes" in editor.update("REQ-VENT-001", 409, notes=["Ask"])["error"]
    assert (tmp_path / "requirements/open.md").read_text() == element
