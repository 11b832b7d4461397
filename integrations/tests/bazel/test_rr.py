"""The rr rules on examples/bazel/rr. Each case is an edit and an incremental build."""

import hashlib
import json
import re
import subprocess
import tarfile
import urllib.request

import pytest
from example_checkout import REPOSITORY, Checkout

MODEL = "requirements/kettle.yaml"
PYTHON_TESTS = "kettle/boil_test.py"
LID = "kettle/lid_test.sh"
ONE_MORE = '\n\n@pytest.mark.rr("REQ-1")\ndef test_one_more():\n    assert heats(0)\n'
HEADER = """
load("@rules_requirements//rr:defs.bzl", "rr_evidence", "rr_gate_test", "rr_model")
load("@rules_requirements//rr:defs.bzl", "rr_report", "rr_rust_test", "rr_sets_lock_test", "rr_wrapped_test")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
"""


@pytest.fixture(scope="module")
def warm(tmp_path_factory, tracelock):
    with Checkout(tmp_path_factory.mktemp("kettle"), "rr", tracelock) as checkout:
        yield checkout


@pytest.fixture
def kettle(warm):
    warm.restore()
    return warm


def add_package(kettle, build, files):
    (kettle.path / "more").mkdir()
    kettle.write("more/BUILD.bazel", HEADER + build)
    for name, text in files.items():
        (kettle.path / "more" / name).parent.mkdir(parents=True, exist_ok=True)
        kettle.write(f"more/{name}", text)
        (kettle.path / "more" / name).chmod(0o755)


def verdicts(kettle):
    kettle.passes("build", "//:report")
    report = json.loads((kettle.path / "bazel-bin/report.json").read_text())
    return {it["id"]: it["status"] for it in report["requirements"]}


def cases(kettle, evidence):
    output = kettle.passes("run", "@rules_requirements", "--", "cases", "--evidence", evidence)
    return re.findall(r"(?m)^(\S+#.*?)\t(\w+)\t(\S+)", output)


def check_that_both_runs_agree(kettle, *flags):
    build = """
genrule(name = "made", outs = ["made.txt"], cmd = "touch $@")
ARGS = ["a b", "'c d' ''", "$(location :made)", "$$HOME", "$(COMPILATION_MODE)"]
sh_test(name = "plain", srcs = ["t.sh"], data = [":made"], env = {"OWN": "own"}, args = ARGS)
sh_test(name = "sharded", srcs = ["t.sh"], data = [":made"], env = {"OWN": "own"}, shard_count = 2)
rr_wrapped_test(name = "wrapped", test = ":plain", args = ["e f"])
rr_evidence(name = "e", tests = [":plain", ":sharded", ":wrapped"])
"""
    script = """#!/bin/sh
[ -z "$TEST_TOTAL_SHARDS" ] || touch "$TEST_SHARD_STATUS_FILE"
printf '<%s>' "$OWN" "$TEST_SHARD_INDEX/$TEST_TOTAL_SHARDS" "$(ls more/*.txt)" "$@"
"""
    add_package(kettle, build, {"t.sh": script})
    kettle.passes("test", "//more:all", *flags)
    plain = "<own></><more/made.txt><a><b><c d><><more/made.txt><$HOME><fastbuild>"
    expected = {"plain": plain, "wrapped": plain + "<e f>", "sharded/shard_2_of_2": "<own><1/2><more/made.txt>"}
    for logs in ["bazel-testlogs", "bazel-bin/more/e/testlogs"]:
        for test, printed in expected.items():
            assert printed in (kettle.path / logs / "more" / test / "test.log").read_text().splitlines()


def test_the_example_passes(kettle):
    assert "11 tests pass" in kettle.passes("test", "//...")
    assert set(verdicts(kettle).values()) == {"VERIFIED"}


def test_the_example_passes_on_bazel_7(tmp_path, tracelock):
    with Checkout(tmp_path, "rr", tracelock, "7.7.1") as kettle:
        assert "11 tests pass" in kettle.passes("test", "//...")
        check_that_both_runs_agree(kettle)


def test_the_example_passes_on_bazel_9_without_its_cpp_and_with_a_pinned_binary(tmp_path, tracelock):
    archive = tmp_path / "tracelock.tar"
    with tarfile.open(archive, "w", dereference=True) as packed:
        packed.add(tracelock, "tracelock")
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    pin = 'binary = use_extension("@rules_requirements//rr:extensions.bzl", "binary")\n' + "".join(
        f'binary.archive(os = "linux", cpu = "{cpu}", urls = ["{archive.as_uri()}"], sha256 = "{digest}")\n'
        for cpu in ("x86_64", "aarch64")
    )
    with Checkout(tmp_path / "kettle", "rr", "", "9.0.0") as kettle:
        kettle.write("MODULE.bazel", (kettle.path / "MODULE.bazel").read_text() + pin)
        kettle.write(".bazelignore", "native\n")
        kettle.replace("BUILD.bazel", '"//native:fuse_test",', "")
        kettle.replace(MODEL, "130 degrees\n", "130 degrees\n    status: draft\n")
        distdir = f"--distdir={tmp_path}"
        kettle.passes("run", distdir, "//:lock_test.update", "--", "--remove", "//native:fuse_test")
        kettle.passes("run", distdir, "//:report_golden_test.update")
        assert "10 tests pass" in kettle.passes("test", distdir, "//...")
        check_that_both_runs_agree(kettle, distdir)


def test_the_targets_of_the_module_resolve(kettle):
    names = "python python:rr :rr cc:gtest cc:case cc:coverage_hooks rust:rr js:verifies.cjs"
    schemas = [":schema/rules_requirements.schema.json", ":schema/report.v2.schema.json"]
    kettle.passes("build", *[f"@rules_requirements//{name}" for name in names.split() + schemas])
    assert "0 errors" in kettle.passes("run", "@rules_requirements", "--", "validate", "requirements")


def test_tests_pass_under_bazel_run_too(kettle):
    for name in [":gate_test", ":lock_test", "kettle:boil_test", "kettle:display_test", "kettle:rig_test"]:
        kettle.passes("run", f"//{name}")


def test_a_shared_claim_fails_the_model(kettle):
    claim = '    verified_by: [{target: "//kettle:lid_test", whole: true, reason: it}]\n'
    kettle.replace(MODEL, "no water\n", "no water\n" + claim)
    assert "[shared-" in kettle.fails("test", "//:model_test")


def test_an_unknown_annotation_fails_both_checks(kettle):
    kettle.replace("kettle/boil.py", "REQ-1", "REQ-9")
    assert "REQ-9" in kettle.fails("test", "//:annotations_test")
    assert "REQ-9" in kettle.fails("run", "//:check_annotations")


def test_a_quarantine_fails_the_report_unless_it_only_warns(kettle):
    kettle.replace(PYTHON_TESTS, '"REQ-1"', '"REQ-1", "REQ-2"')
    assert "test_heats_below_the_boil" in kettle.fails("build", "//:report")
    kettle.replace("BUILD.bazel", 'name = "report",', 'name = "report", on_attribution_error = "warn",')
    assert verdicts(kettle)["REQ-1"] == "INVALID"
    kettle.fails("test", "//:gate_test")


def test_a_tampered_report_fails_its_check(kettle):
    kettle.write(LID, "#!/bin/sh\nexit 1\n")
    kettle.passes("test", "//:report_check_test")
    report = kettle.path / "bazel-bin/report.json"
    report.chmod(0o644)
    report.write_text(report.read_text().replace('"FAILED"', '"VERIFIED"'))
    # Bazel would build the report again, so its test is started without it.
    check = kettle.path / "bazel-bin/report_check_test.sh"
    done = subprocess.run(check, cwd=f"{check}.runfiles/_main", capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "REQ-3" in done.stdout + done.stderr


def test_a_changed_set_and_a_stale_golden_fail_until_each_is_updated(kettle):
    kettle.write(PYTHON_TESTS, (kettle.path / PYTHON_TESTS).read_text() + ONE_MORE)
    for test in ["//:lock_test", "//:report_golden_test"]:
        assert "test_one_more" in kettle.fails("test", test)
        kettle.passes("run", f"{test}.update")
    kettle.passes("test", "//...")


@pytest.mark.parametrize(
    ("script", "recorded"),
    [
        ("exit 3", "3"),
        ("kill -SEGV $$", "SIGSEGV"),
        ("sleep 60", "timed out"),
        (': >"$XML_OUTPUT_FILE"', "is empty"),
        (': >"$TEST_PREMATURE_EXIT_FILE"', "prematurely"),
    ],
)
def test_a_test_that_goes_wrong_is_evidence(kettle, script, recorded):
    add_package(
        kettle,
        'sh_test(name = "t", srcs = ["t.sh"])\nrr_evidence(name = "e", tests = [":t"], timeout = 1)',
        {"t.sh": f"#!/bin/sh\n{script}\n"},
    )
    kettle.passes("build", "//more:e")
    report = (kettle.path / "bazel-bin/more/e/testlogs/more/t/test.xml").read_text()
    assert re.search(f"<(failure|error)[^>]*{recorded}", report), report


def test_a_test_gets_in_evidence_what_it_gets_from_bazel_test(kettle):
    check_that_both_runs_agree(kettle)


def test_a_test_that_an_action_cannot_run_rightly_is_refused(kettle):
    build = """
sh_test(name = "external", srcs = ["t.sh"], tags = ["external"])
sh_test(name = "exclusive", srcs = ["t.sh"], tags = ["exclusive"])
rr_wrapped_test(name = "inherits", test = "t.sh", env_inherit = ["RIG"])
test_suite(name = "suite")
[rr_evidence(name = "of_" + it, tests = [it]) for it in ("external", "exclusive", "inherits", "suite")]
"""
    add_package(kettle, build, {"t.sh": '#!/bin/sh\necho "on rig $RIG"\n'})
    output = kettle.fails("build", "--keep_going", "//more:all")
    for cause in ["external is tagged", "exclusive is tagged", "inherits has RIG in `env_inherit`", "suite is no test"]:
        assert f"//more:{cause}" in output
    kettle.passes("build", "//more:of_inherits", "--test_env=RIG=7")
    assert "on rig 7" in (kettle.path / "bazel-bin/more/of_inherits/testlogs/more/inherits/test.log").read_text()


def test_a_test_keeps_its_time_limit_and_its_needs(kettle):
    build = """
sh_test(name = "t", srcs = ["t.sh"], size = "small", local = True, tags = ["requires-network"])
rr_evidence(name = "e", tests = [":t"])
"""
    add_package(kettle, build, {"t.sh": "#!/bin/sh\n"})
    action = kettle.passes("aquery", "mnemonic(TracelockTest, //more:e)")
    assert "--timeout=60" in action
    assert re.search(r"ExecutionInfo: .*local.*requires-network", action)


def test_googletest_is_built_with_the_flags_of_the_command_and_runs_in_shards(kettle):
    build = """
load("@rules_cc//cc:cc_test.bzl", "cc_test")
config_setting(name = "optimised", values = {"compilation_mode": "opt"})
cc_test(
    name = "t",
    srcs = ["t.cc"],
    deps = ["@rules_requirements//cc:gtest"],
    linkopts = ["-lgtest_main", "-lgtest", "-pthread"],
    local_defines = select({":optimised": ["NDEBUG"], "//conditions:default": []}),
    shard_count = 2,
)
rr_evidence(name = "native", tests = [":t"])
"""
    source = """#include <cassert>
#include "rr_gtest.h"
TEST(Lid, Shuts) { RR_VERIFIES("REQ-1"); }
TEST(Lid, Asserts) { RR_VERIFIES("REQ-2"); assert((ADD_FAILURE(), true)); }
"""
    add_package(kettle, build, {"t.cc": source})
    kettle.passes("build", "//more:native")
    assert cases(kettle, "bazel-bin/more/native/testlogs") == [
        ("//more:t#Lid::Asserts", "failed", "REQ-2"),
        ("//more:t#Lid::Shuts", "passed", "REQ-1"),
    ]


def test_tests_of_another_repository_keep_their_labels_and_names(kettle):
    build = """
load("@tracelock//rr:defs.bzl", "rr_py_test", "rr_wrapped_test")
package(default_visibility = ["//visibility:public"])
# pytest imports a module of this name.
rr_py_test(name = "py", srcs = ["test_a.py"])
rr_wrapped_test(name = "wrapped", test = "t.sh")
"""
    files = {
        "dep/MODULE.bazel": 'module(name = "dep")\nbazel_dep(name = "tracelock", version = "0.1.0")\n',
        "dep/p/BUILD.bazel": build,
        "dep/p/test_a.py": "def test_a():\n    pass\n",
        "dep/p/t.sh": "#!/bin/sh\nexit 1\n",
    }
    add_package(kettle, 'rr_evidence(name = "far", tests = ["@other//p:py", "@other//p:wrapped"])', files)
    module = (
        'bazel_dep(name = "dep", repo_name = "other")\nlocal_path_override(module_name = "dep", path = "more/dep")\n'
    )
    kettle.write("MODULE.bazel", (kettle.path / "MODULE.bazel").read_text() + module)
    kettle.passes("build", "//more:far")
    python, wrapped = cases(kettle, "bazel-bin/more/far/testlogs")
    assert python == ("@dep//p:py#p.test_a::test_a", "passed", "-")
    assert wrapped[0].startswith("@dep//p:wrapped#")


def test_each_attribute_of_a_report_shows_in_it(kettle):
    model = """
user_needs: [{id: UN-1, title: Tea}]
requirements:
  - {id: REQ-1, title: Panel, satisfies: [UN-1], verified_by: [{target: "record:panel", whole: true, reason: it}]}
  - {id: REQ-2, title: Rig, satisfies: [UN-1], verified_by: [{target: "//more:rig", cases: ["*"]}]}
"""
    build = """
M, E = ["m.yaml"], ["panel.rr.yaml"]
rr_report(name = "bare", model = "m.yaml", formats = ["md"], title = "-Größe 'x'")
rr_report(name = "old", model = M, evidence = E, current_build = {"sha": "b"}, check = False)
rr_report(name = "lane", model = M, evidence = E, current_build = {"sha": "a"}, lane = "fast", lane_targets = "lane.txt")
rr_report(name = "strict", model = M, evidence = E, strict = True, tags = ["manual"])
"""
    record = "evidence: [{name: reads, status: passed, requirement: REQ-1, artifact: {sha: a}}]\n"
    add_package(kettle, build, {"m.yaml": model, "panel.rr.yaml": record, "lane.txt": "//more:other\n"})
    assert "1 test passes" in kettle.passes("test", "//more:all")
    built = kettle.path / "bazel-bin/more"
    bare, old, lane = [(built / f"{name}.md").read_text() for name in ("bare", "old", "lane")]
    assert bare.startswith("# -Größe 'x'\n\n0 of 2 requirements verified")
    assert not (built / "bare.json").exists()
    assert "| REQ-1 | Panel | UNDER-VERIFIED |" in old
    assert all(it in lane for it in ("| REQ-1 | Panel | VERIFIED |", "Lane: fast", "out of lane"))
    assert "error: [coarse-claim]" in kettle.fails("build", "//more:strict")
    assert not (built / "strict.html").exists()


def test_a_failed_test_fails_the_gate_and_not_the_report(kettle):
    kettle.write(LID, "#!/bin/sh\nexit 1\n")
    assert verdicts(kettle)["REQ-3"] == "FAILED"
    assert "REQ-3" in kettle.fails("test", "//:gate_test")


def test_of_200_tests_only_the_edited_one_runs_again(kettle):
    names = [f"t{number}" for number in range(200)]
    build = f'[sh_test(name = it, srcs = [it + ".sh"]) for it in {names}]\nrr_evidence(name = "e", tests = {names})'
    add_package(kettle, build, {f"{name}.sh": "#!/bin/sh\n" for name in names})
    log = kettle.path / "actions.json"

    def tests_run():
        kettle.passes("build", "//more:e", f"--execution_log_json_file={log}")
        return re.findall(r'"--label=(.*?)"', log.read_text().replace("\\u003d", "="))

    assert len(tests_run()) == 200
    kettle.write("more/t7.sh", "#!/bin/sh\ntrue\n")
    assert tests_run() == ["//more:t7"]


def test_evidence_that_is_bound_to_a_variant_proves_no_other(kettle):
    model = """
configurations: [{id: CONF-1, title: Small}, {id: CONF-2, title: Large}]
user_needs: [{id: UN-1, title: Tea}]
requirements:
  - {id: REQ-1, title: Lid, satisfies: [UN-1], verified_by: [{target: "//more:t", whole: true, reason: it}]}
"""
    build = """
sh_test(name = "t", srcs = ["t.sh"])
rr_model(name = "m", srcs = ["m.yaml"], lock = "m.rrlock")
rr_sets_lock_test(name = "lock", model = ":m", evidence = [":small"])
rr_evidence(name = "small", tests = [":t"], config = "CONF-1")
rr_evidence(name = "large", tests = [":t"], config = "CONF-2")
rr_gate_test(name = "one", model = ":m", evidence = [":small"])
rr_gate_test(name = "its_own", model = ":m", evidence = [":small"], config = "CONF-1")
rr_gate_test(name = "both", model = ":m", evidence = [":small", ":large"])
"""
    add_package(kettle, build, {"m.yaml": model, "m.rrlock": "", "t.sh": "#!/bin/sh\n"})
    kettle.passes("run", "//more:lock.update")
    assert "CONF-2" in kettle.fails("test", "//more:one")
    kettle.passes("test", "//more:its_own", "//more:both")


def test_markdown_and_trlc_models_with_their_settings(kettle):
    build = """
rr_model(name = "markdown", srcs = glob(["model/**/*.md"]))
rr_model(name = "trlc", srcs = ["a.rsl", "a.trlc"], settings = "a.toml", strict = True)
"""
    files = {
        "a.rsl": "package A\ntype Rule { description String }\n",
        "a.trlc": 'package A\nRule Lid { description = "It shuts." }\n',
        "a.toml": 'trlc.requirements = ["A.Rule"]\n',
    }
    add_package(kettle, build, files)
    subprocess.run(["cp", "-R", REPOSITORY / "examples/power-window/model", kettle.path / "more"], check=True)
    output = kettle.passes("test", "//more:all")
    assert "2 files: 1 requirement" in output
    assert "6 requirements" in output


def test_a_rust_test_gives_its_tags_and_gets_its_arguments(kettle):
    source = '#[test]\nfn pours() { rr::verifies!("REQ-1"); }\n#[test]\nfn spills() { panic!() }\n'
    build = """
rr_rust_test(name = "t", rule = sh_test, srcs = ["built"], args = ["pours"], level = "sil")
rr_evidence(name = "e", tests = [":t"])
"""
    add_package(kettle, build, {"t.rs": source})
    hook = REPOSITORY / "integrations/rust/src/lib.rs"
    for arguments in [
        ["--crate-type=lib", "--crate-name=rr", hook],
        ["--test", "t.rs", "--extern=rr=librr.rlib", "-o", "built"],
    ]:
        subprocess.run(["rustc", "--edition=2021", *arguments], cwd=kettle.path / "more", check=True)
    kettle.passes("test", "//more:all")
    for report in ["bazel-testlogs/more/t/test.xml", "bazel-bin/more/e/testlogs/more/t/test.xml"]:
        assert cases(kettle, report) == [("//more:t#t::pours", "passed", "REQ-1")]


def test_the_editor_serves_the_source_tree_before_any_test_has_run(kettle):
    script = kettle.path / "editor.sh"
    kettle.passes("run", f"--script_path={script}", "//:editor", "--", "--port=0")
    (kettle.path / "bazel-testlogs").unlink()
    with subprocess.Popen(script, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            with urllib.request.urlopen(address.rstrip("/") + "/api/entity?id=REQ-1") as answer:
                assert f'"{MODEL}"' in answer.read().decode()
        finally:
            server.terminate()
        assert "not valid" not in server.stderr.read()
