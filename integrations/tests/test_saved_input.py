"""Every kind of file that is read gives the same result however it was saved."""

import json
import re

import pytest
from every_input import READERS, Project

FORMS = {
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "no-final-newline": lambda data: data.rstrip(b"\n"),
    "as-notepad": lambda data: b"\xef\xbb\xbf" + data.rstrip(b"\n").replace(b"\n", b"\r\n"),
    "utf-16": lambda data: data.decode().replace("UTF-8", "UTF-16").encode("utf-16"),
}
# A stray byte in what a test printed, in code that is only scanned, or in an old RFC is no reason to refuse the rest.
LENIENT = {"cargo.libtest", "cargo.json", "c", "python", "quoted-rfc"}


def outcome(done):
    """Without the hashes of files, which are of their bytes."""
    return done.returncode, re.sub(r"\b[0-9a-f]{64}\b", "HASH", done.stdout.rstrip() + done.stderr)


@pytest.fixture(scope="module")
def clean(tracelock, tmp_path_factory):
    return Project.create(tracelock, tmp_path_factory.mktemp("clean"))


@pytest.mark.parametrize("kind", READERS)
def test_the_way_of_saving_changes_nothing(clean, tmp_path, kind):
    project = clean.copy(tmp_path / "Prüfstand é 試験")
    expected, data = outcome(clean.read(kind)), clean.file(kind).read_bytes()
    assert expected[0] in {0, 1}
    assert outcome(project.read(kind, env={"LANG": "C", "LC_ALL": "C"})) == expected
    for name, form in FORMS.items():
        project.file(kind).write_bytes(form(data))
        assert (name, outcome(project.read(kind))) == (name, expected)


def test_text_in_any_script_is_read_as_it_is_written(clean, tracelock, tmp_path):
    def reword(text):
        return re.sub(r"\bvent\b(?![:\w])", "窓окно", text)

    project, escaped = Project.create(tracelock, tmp_path, reword), json.dumps("窓окно").strip('"')
    for kind in READERS:
        done, expected = project.read(kind, env={"LANG": "C", "LC_ALL": "C"}), clean.read(kind)
        assert done.returncode == expected.returncode, (kind, done.stderr)
        assert done.stdout.replace(escaped, "窓окно").count("窓окно") == reword(expected.stdout).count("窓окно"), kind


@pytest.mark.parametrize("kind", sorted(READERS.keys() - LENIENT))
def test_a_byte_that_is_no_text_is_named_with_its_file_and_line(clean, tmp_path, kind):
    project = clean.copy(tmp_path / "project")
    path = project.file(kind)
    data = path.read_bytes()
    at = data.rindex(b"vent") if b"vent" in data else data.rindex(b"e")
    path.write_bytes(data[:at] + b"\xe9" + data[at:])
    done = project.read(kind)
    line = data[:at].count(b"\n") + 1
    assert re.search(rf"{re.escape(path.name)}(:|: line ){line}\b.*UTF-8", done.stdout + done.stderr), (
        done.stdout + done.stderr
    )
