"""Input past a limit, and a machine that lets a run down."""

import os
import resource
import signal
import subprocess
import time
import zipfile

import pytest
from every_input import JUDGED, READERS, Project, write

DEEP = 100_000
ALIASES = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 9)}]\n" for level in range(1, 12)
)
ENTITIES = (
    '<!DOCTYPE t [<!ENTITY e0 "x">' + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 9}">' for n in range(1, 12)) + "]>"
)
BRACKETS = "[" * DEEP + "]" * DEEP
# By kind: text past a limit, and a word of the refusal.
PAST_A_LIMIT = [
    ("yaml", ALIASES, "alias"),
    ("yaml", f"project: {BRACKETS}", "recursion limit"),
    ("yaml", "project: " + "[" * 101 + "]" * 101, "nest"),
    ("yaml", "requirements: [{id: REQ-1, title: A, applies_when: '" + "(" * DEEP + "'}]", "nest"),
    ("json", BRACKETS, "nest"),
    ("element", f"---\n{ALIASES}---\n", "alias"),
    ("definitions", ALIASES, "alias"),
    ("markdown-definitions", "---\nversion: 1\nsource: null\n---\n" + ">" * DEEP + " x\n", "nest"),
    ("settings", f"model = {BRACKETS}", "recurs"),
    ("sets-lock", ALIASES, "alias"),
    ("coverage-lock", ALIASES, "alias"),
    ("worksheet", ALIASES, "alias"),
    ("walk.rr.yaml", ALIASES, "alias"),
    ("rig.rr.json", BRACKETS, "nest"),
    ("trlc", "package Air\n" + 'section "a" {\n' * DEEP, "nest"),
    ("junit.xml", "<testsuite>" * DEEP, "nest"),
    ("robot.xml", '<robot generator="Robot 7.0">' + "<suite>" * DEEP, "nest"),
    ("reqif", "<REQ-IF>" * DEEP, "nest"),
    ("reqif", f"{ENTITIES}<REQ-IF>&e11;</REQ-IF>", "not defined"),
    ("quoted-html", "<div>" * DEEP, "nest"),
    ("quoted-xml", "<t>" * DEEP, "nest"),
    ("quoted-markdown", ">" * DEEP + " x\n", "nest"),
    ("quoted-json", BRACKETS, "recursion"),
    ("rst", "".join(" " * depth + "a\n\n" for depth in range(2000)), "nest"),
    ("check-report", '{"schema": ' + BRACKETS + "}", "report.json"),
]


def limited(which, most):
    def apply():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(which, (most, most))

    return {"preexec_fn": apply, "restore_signals": False}


ONE_GIGABYTE = limited(resource.RLIMIT_AS, 10**9)
# Root reads any file, unless it gives that right up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


@pytest.fixture(scope="module")
def clean(tracelock, tmp_path_factory):
    return Project.create(tracelock, tmp_path_factory.mktemp("clean"))


@pytest.fixture
def project(clean, tmp_path):
    return clean.copy(tmp_path / "project")


def files(project):
    return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}


def assert_refused(done, *words):
    said = done.stdout + done.stderr
    assert done.returncode in {0, 1, 2}, said[-2000:]
    assert done.returncode != 0 or "unreadable" in said, said[-2000:]
    assert all(word in said for word in words), said[-2000:]


@pytest.mark.parametrize(("kind", "text", "word"), PAST_A_LIMIT, ids=[f"{it[0]}-{it[2]}" for it in PAST_A_LIMIT])
def test_input_past_a_limit_is_refused_within_a_gigabyte(project, kind, text, word):
    project.file(kind).write_text(text)
    assert_refused(project.read(kind, **ONE_GIGABYTE), project.file(kind).name, word)


def test_entities_in_results_are_not_expanded(project):
    project.file("junit.xml").write_text(f'{ENTITIES}<testsuite><testcase name="&e11;"/></testsuite>')
    done = project.read("junit.xml", **ONE_GIGABYTE)
    assert (done.returncode, "xxxx" in done.stdout) == (0, False)


@pytest.mark.parametrize("kind", sorted(READERS.keys() - {"cargo.json", "cargo.libtest"}))
def test_a_huge_file_is_refused_within_a_gigabyte(project, kind):
    os.truncate(project.file(kind), 3 << 30)
    done = project.read(kind, **ONE_GIGABYTE)
    assert_refused(done, project.file(kind).name)


@pytest.mark.parametrize("name", ["list.xlsx", "list.reqifz"])
def test_an_archive_that_unpacks_to_too_much_is_refused(project, name):
    with zipfile.ZipFile(project.root / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("list.reqif", b" " * (64 << 20))
    assert_refused(project.run(f"import {name} --out imported", **ONE_GIGABYTE), name, "unpacks to 64 MiB")


@pytest.mark.parametrize("kind", READERS)
def test_a_file_that_cannot_be_opened_is_named(project, kind):
    path = project.file(kind)
    path.chmod(0)
    assert_refused(project.read(kind, launcher=AS_A_USER), path.name, "ermission denied")


def test_an_export_replaces_no_file_that_it_cannot_look_into(project):
    project.file("csv").chmod(0)
    assert_refused(project.run(f"export {JUDGED} --out list.csv", launcher=AS_A_USER), "list.csv exists")


@pytest.mark.parametrize(("kind", "directory"), [("element", "elements"), ("c", "code"), ("trlc", "trlc")])
def test_a_link_to_a_directory_above_is_not_followed_twice(project, kind, directory):
    expected = project.read(kind)
    (project.root / directory / "again").symlink_to(".")
    done = project.read(kind)
    assert (done.returncode, done.stdout) == (expected.returncode, expected.stdout)


def test_a_result_that_links_to_itself_is_no_pass(project):
    (project.root / "results/loop.xml").symlink_to("loop.xml")
    (project.root / "results/again").symlink_to("..")
    assert_refused(project.run("gate -m model.yaml --evidence results"), "loop.xml")


WRITERS = [
    f"report {JUDGED} --json report.json",
    f"report {JUDGED} --html report.html",
    f"export {JUDGED} --out list.csv --force",
    f"bundle create {JUDGED} --out bundle.zip",
    f"gate {JUDGED} --write-baseline gaps.txt",
    f"sets lock --write {JUDGED} --sets-lock new.rrlock",
    "import list.csv --out imported",
    "-C stored ingest-results ../results/robot.xml",
    "case --out traced.xml --name shuts",
    "-C defined format",
]


@pytest.mark.parametrize("command", WRITERS)
def test_a_full_disk_leaves_every_file_as_it_was(project, command):
    before = files(project)
    done = project.run(command, **limited(resource.RLIMIT_FSIZE, 20))
    assert (done.returncode, "File too large" in done.stderr) == (2, True), done.stderr
    assert files(project) == before


@pytest.mark.parametrize("kind", READERS)
def test_output_that_is_not_taken_changes_no_status(clean, kind):
    expected = clean.read(kind)
    reading, writing = os.pipe()
    os.close(reading)
    assert clean.read(kind, stdout=writing, stderr=writing).returncode == expected.returncode
    os.close(writing)
    with open("/dev/full", "w") as full:
        assert clean.read(kind, stdout=full).returncode == (2 if expected.stdout else expected.returncode)


def test_ctrl_c_while_a_report_is_written_leaves_no_file(project):
    cases = "".join(f'<testcase name="case {number}"/>' for number in range(50_000))
    write(project.root, {"many.xml": f"<testsuite>{cases}</testsuite>"})
    before = files(project)
    command = [project.tracelock, "report", "-m", "model.yaml", "--evidence", "many.xml", "--json", "report.json"]
    # A shell that starts a suite in the background has it ignore Ctrl-C.
    with subprocess.Popen(["env", "--default-signal=INT", *command], cwd=project.root) as running:
        while running.poll() is None and not any(project.root.glob(".tracelock-*")):
            time.sleep(0.001)
        running.send_signal(signal.SIGINT)
    assert running.returncode == -signal.SIGINT
    assert files(project) == before


@pytest.mark.parametrize("command", ["diff HEAD", "impact HEAD", "bundle create --out bundle.zip"])
def test_no_temporary_file_is_left(project, tmp_path, command):
    for line in "init -q", "add -A", "-c user.name=Test -c user.email=test@example.com commit -qm Start":
        subprocess.run(["git", *line.split()], cwd=project.root, check=True)
    project.file("yaml").write_text(project.file("yaml").read_text() + "# Changed\n")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    for line in [f"{command} {JUDGED}"] + ["bundle verify bundle.zip"] * command.startswith("bundle"):
        assert project.run(line, env={"TMPDIR": str(scratch)}).returncode == 0
    assert list(scratch.iterdir()) == []


def test_a_renamed_binary_prints_the_same_usage(tracelock, tmp_path):
    renamed = tmp_path / "tracelock-0.1.0"
    renamed.symlink_to(tracelock)
    assert "Usage: tracelock validate" in Project(renamed, tmp_path).run("validate --denny").stderr
