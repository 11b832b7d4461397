"""Reads test specifications with docutils, as a check on tracelock's own reader.

Usage: specification.py FILE...
Prints one JSON list: for each file its specification, or null if it must be refused.
"""

import io
import json
import sys
from pathlib import Path

from docutils import nodes
from docutils.core import publish_doctree

SETTINGS = {
    "_disable_config": True,
    "report_level": 2,
    "halt_level": 5,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    # The verdict must not depend on whether Pygments is installed.
    "syntax_highlight": "none",
}
# What remains of system messages is below a warning.
INVISIBLE = (nodes.comment, nodes.system_message)


class Refused(Exception):
    pass


def require(condition):
    if not condition:
        raise Refused


def visible(parent):
    return [node for node in parent.children if not isinstance(node, INVISIBLE)]


def one_line(node):
    if isinstance(node, nodes.TextElement):
        text = node.astext()
    else:
        text = " ".join(one_line(child) for child in visible(node))
    return " ".join(text.split())


def block_text(node):
    require(not isinstance(node, nodes.section))
    if isinstance(node, nodes.bullet_list):
        return "\n".join(f"- {one_line(item)}".rstrip() for item in node.children)
    if isinstance(node, nodes.enumerated_list):
        items = [one_line(item) for item in node.children]
        # A lone `42.` is such an item, and its value would not reach the lock.
        require(all(items))
        return "\n".join(f"{number}. {item}" for number, item in enumerate(items, 1))
    return one_line(node)


def text(blocks):
    return "\n\n".join(filter(None, map(block_text, blocks)))


def sections(blocks):
    """The title and the blocks of each section. Nothing else may be there."""
    require(all(isinstance(block, nodes.section) for block in blocks))
    return [(one_line(block[0]), visible(block)[1:]) for block in blocks]


def by_name(parts, names):
    found = {name.lower(): blocks for name, blocks in parts}
    require(len(found) == len(parts) and set(found) <= set(names))
    return [found.get(name, []) for name in names]


def step(title, blocks):
    require(len(blocks) == 1 and isinstance(blocks[0], nodes.field_list))
    fields = [(one_line(field[0]), visible(field[1])) for field in blocks[0].children]
    names = ["precondition", "action", "expected"]
    texts = dict(zip(names, map(text, by_name(fields, names)), strict=True))
    require(texts["action"] and texts["expected"])
    return {"title": title, **texts}


def specification(source):
    warnings = io.StringIO()
    settings = {**SETTINGS, "warning_stream": warnings}
    tree = publish_doctree(source, settings_overrides=settings)
    require(not warnings.getvalue())
    documents = sections(visible(tree))
    require(len(documents) == 1)
    title, blocks = documents[0]
    names = ["test goal", "test focus", "test steps"]
    goal, focus, steps = by_name(sections(blocks), names)
    require(text(goal) and steps)
    return {
        "title": title,
        "goal": text(goal),
        "focus": text(focus),
        "steps": [step(*section) for section in sections(steps)],
    }


def read(path):
    try:
        return specification(Path(path).read_bytes().decode("utf-8-sig"))
    except Refused:
        return None


if __name__ == "__main__":
    print(json.dumps([read(path) for path in sys.argv[1:]], indent=2))
