"""Tests that start from a generated main, which holds their arguments and loads the hook."""

load("@rules_python//python:py_test.bzl", "py_test")
load(":declared.bzl", "with_locations")
load(":launcher.bzl", "of_any_target")

visibility("//rr/...")

_PYTHON_HOOK = Label("//python/tracelock:files")

_PYTHON_MAIN = """#!/usr/bin/env python3
import os
import sys

# This file is named as the test, and would hide a module of that name.
here = os.path.dirname(os.path.realpath(__file__))
sys.path[:] = [os.path.abspath({library})] + [it for it in sys.path if os.path.realpath(it) != here]
from tracelock.hooks import pytest_runner

sys.exit(pytest_runner.main_argv({arguments} + sys.argv[1:]))
"""

_NODE_MAIN = """#!/usr/bin/env node
const options = {options};
options.args.push(...process.argv.slice(2));
require({launcher}).launch(options);
"""

_MAIN_ATTRS = {"arguments": attr.string_list(), "data": attr.label_list(allow_files = True), "out": attr.output()}

def _arguments(ctx):
    return [with_locations(ctx, it, ctx.attr.data) for it in ctx.attr.arguments]

def _python_main_impl(ctx):
    sources = ctx.files.srcs
    tests = [it for it in sources if it.extension == "py" and (it.basename.startswith("test_") or it.basename.endswith("_test.py"))]
    library = ctx.files._hook[0].short_path.rpartition("/python/tracelock/")[0] + "/python"

    # Cases are named from their own repository's root, whichever module is being built.
    root = ["--rootdir=../" + ctx.label.workspace_name] if ctx.label.workspace_name else []
    arguments = [file.short_path for file in tests or sources] + root + _arguments(ctx)
    text = _PYTHON_MAIN.format(library = json.encode(library), arguments = json.encode(arguments))
    ctx.actions.write(ctx.outputs.out, text, is_executable = True)

_python_main = rule(
    _python_main_impl,
    attrs = _MAIN_ATTRS | {"srcs": attr.label_list(allow_files = True, allow_empty = False), "_hook": attr.label(default = _PYTHON_HOOK)},
)

def rr_py_test(name, srcs, deps = [], args = [], data = [], **kwargs):
    """A `py_test` that runs pytest with the marker plugin, and writes JUnit.

    Args:
      name: The test's name.
      srcs: pytest gets those named `test_*.py` or `*_test.py`, or all if there is none such.
      deps: Its dependencies, with your pytest. The hook is added.
      args: More arguments of pytest; `$(location)` of `data` is expanded.
      data: Files that it reads.
      **kwargs: Attributes of the `py_test`.
    """

    # `py_test` takes the source that is named as itself for its main.
    main = "{}.rr_main/{}.py".format(name, name)
    _python_main(name = name + ".rr_write", srcs = srcs, arguments = args, data = data, out = main, testonly = True, **of_any_target(kwargs))
    py_test(name = name, srcs = [main], data = srcs + data + [_PYTHON_HOOK], **(kwargs | ({"deps": deps} if deps else {})))

def _node_main_impl(ctx):
    # rules_js starts a program in the output tree, and takes no source file of another package.
    copies = [ctx.actions.declare_file(ctx.label.name + "/" + it.short_path.rpartition("/js/")[2]) for it in ctx.files._hook]
    for source, copy in zip(ctx.files._hook, copies):
        ctx.actions.expand_template(template = source, output = copy)
    options = {"args": _arguments(ctx), "level": ctx.attr.level, "test": ctx.file.test.short_path}
    launcher = "./{}/launcher.cjs".format(ctx.label.name.rpartition("/")[2])
    text = _NODE_MAIN.format(options = json.encode(options), launcher = json.encode(launcher))
    ctx.actions.write(ctx.outputs.out, text, is_executable = True)
    return [DefaultInfo(files = depset(copies))]

_node_main = rule(
    _node_main_impl,
    attrs = _MAIN_ATTRS | {"level": attr.string(), "test": attr.label(allow_single_file = True), "_hook": attr.label(default = Label("//js:files"))},
)

def rr_node_test(name, rule, test, data = [], args = [], level = "", **kwargs):
    """A `js_test` that runs one node:test file, and writes a JUnit case for each of its tests.

    Args:
      name: The test's name.
      rule: `js_test`, from rules_js.
      test: The file.
      data: Files that it imports or reads.
      args: Its arguments; `$(location)` of `data` is expanded.
      level: The level of cases that name none.
      **kwargs: Attributes of the `js_test`, other than `chdir`.
    """
    main, hook = name + ".rr_node_main.cjs", name + ".rr_node"
    _node_main(name = hook, test = test, arguments = args, data = data, level = level, out = main, testonly = True, **of_any_target(kwargs))
    rule(name = name, entry_point = main, data = [hook] + ([] if type(data) == "list" and test in data else [test]) + data, **kwargs)
