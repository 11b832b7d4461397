"""The Bazel reference is what the docstrings say. None of this needs Bazel."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))

import bazel_reference


def described(tmp_path, source):
    (tmp_path / "defs.bzl").write_text(source)
    return "\n".join(bazel_reference.describe("it", bazel_reference.load(tmp_path / "defs.bzl")["it"]))


def test_the_page_is_up_to_date():
    page = bazel_reference.PAGE.read_text(encoding="utf-8")
    assert page == bazel_reference.render(), "run `python integrations/tools/bazel_reference.py`"


def test_a_rule_shows_its_public_attributes_with_bazels_defaults(tmp_path):
    shared = '{"srcs": attr.label_list(doc = "A | b."), "_tool": attr.label()}'
    own = '{"src": attr.label(doc = "One.", mandatory = True)}'
    assert described(tmp_path, f'it = rule(None, doc = "Does it.", attrs = {shared} | {own})').endswith(
        "| `srcs` | `[]` | A \\| b. |\n| `src` | required | One. |"
    )


@pytest.mark.parametrize(
    "source",
    [
        'it = rule(None, doc = "Does it.", attrs = {"size": attr.int()})',
        'def it(name, size = 1):\n    """Does it.\n\n    Args:\n      name: Its name.\n    """',
        'it = provider("Holds it.", fields = {"size": ""})',
    ],
)
def test_what_lacks_a_docstring_is_refused(tmp_path, source):
    with pytest.raises(ValueError, match="`size` of it has no docstring"):
        described(tmp_path, source)
