"""The commands of the README and the docs work, and their links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest
from conftest import REPOSITORY

PAGES = sorted(
    str(path.relative_to(REPOSITORY))
    for pattern in ("*.md", "docs/**/*.md", "examples/*/README.md")
    for path in REPOSITORY.glob(pattern)
)
# A block with one of these needs a user's own tests, a server or the network. The runners have suites of their own.
NOT_RUN = re.compile(
    r"\b(cargo|pip|npm|npx|node|bazel|mvn|gradlew|gotestsum|ctest|phpunit|pytest|python3?|robot|chromium|serve)\s"
    r"|serve$|https://www\.|(^|\s)\./\w|\bsh (-e )?\w+\.sh|lobster-",
    re.MULTILINE,
)
COMMIT = "git init -q -b main && git add -A && git commit -qm Start"
# By page: the example that its blocks run in, one after another, and what the page takes for granted.
SETTINGS = {
    "README.md": (None, ""),
    "docs/bundle.md": (
        "infusion-pump",
        "mkdir ~/.ssh && ssh-keygen -qN '' -t ed25519 -f ~/.ssh/id_ed25519; cp ~/.ssh/*.pub .",
    ),
    "docs/coverage-lock.md": ("lane-keeping", ""),
    "docs/diff.md": (
        "infusion-pump",
        (
            f"{COMMIT} && git tag v1.0 && git tag v1.1 && git branch origin/main && export BASE_BRANCH=main\n"
            "tracelock report --json old.json && cp old.json new.json"
        ),
    ),
    "docs/exchange.md": (
        None,
        (
            "echo 'requirements: [{id: REQ-1, title: Label}]\n"
            "config: {rules: {requirement-orphan: off}}\n"
            "test_cases: [{id: TC-1, title: Read, verifies: [REQ-1], level: L5, procedure: Read it.}]\n"
            "test_plans: [{id: TP-1, title: Bench, test_cases: [TC-1]}]' > model.yaml\n"
            "tracelock export -m model.yaml --out customer.xlsx && mkdir requirements && mv model.yaml requirements"
        ),
    ),
    "docs/extensions.md": ("extensions", ""),
    "docs/migration.md": ("infusion-pump", ""),
    "docs/sources.md": (
        "extensions",
        f"tracelock coverage --write-snapshot coverage.json; {COMMIT}; git branch origin/main",
    ),
    "docs/spec.md": ("extensions", "tracelock check"),
    "docs/store.md": ("power-window", ""),
    "docs/views.md": (
        None,
        (
            "mkdir requirements && echo 'requirements: [{id: REQ-1, title: Stop, asil: D}]\n"
            "config: {rules: {requirement-orphan: off}}\n"
            "test_cases: [{id: TC-1, title: Unit, verifies: [REQ-1], level: L1}, {id: TC-2, title: Rig, verifies: [REQ-1], level: L5}]"
            "' > requirements/model.yaml"
        ),
    ),
}


def text_of(page):
    return (REPOSITORY / page).read_text(encoding="utf-8")


def blocks(page):
    return [textwrap.dedent(it) for it in re.findall(r"```sh\n(.*?) *```", text_of(page), re.DOTALL)]


def prose(page):
    return re.sub(r"```.*?```", "", text_of(page), flags=re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if not all(map(NOT_RUN.search, blocks(page)))])
def test_the_commands_of_a_page_run(tracelock, tmp_path, page):
    own = Path(page).parent.name if page.startswith("examples/") else "infusion-pump"
    example, preparation = SETTINGS.get(page, (own, ""))
    project = tmp_path / "project"
    shutil.copytree(REPOSITORY / "examples" / example, project) if example else project.mkdir()
    (tmp_path / "tracelock").symlink_to(tracelock)
    (tmp_path / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    env = {**os.environ, "HOME": str(tmp_path), "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    script = "\n".join([preparation, *(block for block in blocks(page) if not NOT_RUN.search(block))])
    done = subprocess.run(["bash", "-exc", script], cwd=project, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-1500:] + done.stderr[-1500:]


@pytest.mark.parametrize("page", PAGES)
def test_each_command_that_is_shown_has_those_flags(tracelock, page):
    shown = re.findall(r"^(?:\$ |\S+=\S+ )*tracelock (.*)", "\n".join(blocks(page)).replace("\\\n", ""), re.MULTILINE)
    for line in shown + re.findall(r"`tracelock ([a-z-][^`]*)`", prose(page)):
        words = shlex.split(re.split(r" (?:--|>+|\|\|) |…", line.replace("$status", "passed"))[0], comments=True)
        done = subprocess.run([tracelock, *words, "--help"], capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{line}: {done.stderr}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", prose(page))):
        target = (REPOSITORY / page).parent / path if path else REPOSITORY / page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
