"""S-CORE's macros on examples/bazel/score. Each case is an edit and an incremental build."""

import pytest
from example_checkout import Checkout

LOCK = "latch/test_case_coverage.lock.yaml"
TESTS = "latch/logic/latch_test.cc"
DRIVE = "latch/specs/drive.rst"
CRASH = "platform/specs/crash_release.rst"
UNIT = "latch/logic/BUILD.bazel"
PAGES = "bazel-bin/door_index/traceability_report"
THRESHOLD = "TEST(Latch, Threshold) {"
THEN = 'RecordProperty("then", "it locks");'


@pytest.fixture(scope="module")
def warm(tmp_path_factory, tracelock):
    with Checkout(tmp_path_factory.mktemp("door"), "score", tracelock) as checkout:
        yield checkout


@pytest.fixture
def door(warm):
    warm.restore()
    return warm


def set_maturity(door, maturity):
    door.replace("BUILD.bazel", 'maturity = "release"', f'maturity = "{maturity}"')


def fails_under_both(door, message):
    assert message in door.fails("test", "//:door")
    set_maturity(door, "development")
    assert message in door.fails("test", "//:door")


def fails_only_under_release(door, message):
    assert message in door.fails("test", "//:door")
    set_maturity(door, "development")
    output = door.passes("test", "//:door")
    assert message in output
    assert "warning: with --maturity release" in output


def test_the_example_passes_and_has_both_pages(door):
    assert "2 tests pass" in door.passes("test", "//...")
    tests, coverage = [(door.path / PAGES / f"{name}.html").read_text() for name in ("unit_test", "test_case_coverage")]
    assert tests != coverage
    assert '"views":["unit-tests","coverage"]' in tests


def test_the_example_passes_on_bazel_7(tmp_path, tracelock):
    with Checkout(tmp_path, "score", tracelock, "7.7.1") as door:
        # The offline setup overrides this module, and Bazel 7 refuses to override one that is not used.
        door.replace("MODULE.bazel", "bazel_dep(", 'bazel_dep(name = "rules_shell")\nbazel_dep(')
        assert "2 tests pass" in door.passes("test", "//...")


def test_the_example_passes_on_bazel_9_with_recorded_results(tmp_path, tracelock, door):
    """There are no C++ rules for it offline, so a script replays what googletest wrote."""
    door.passes("test", "//latch/logic:latch_test")
    results = (door.path / "bazel-testlogs/latch/logic/latch_test/test.xml").read_text()
    with Checkout(tmp_path, "score", tracelock, "9.0.0") as replay:
        replay.write("latch/logic/replay.sh", f"#!/bin/sh\ncat >$XML_OUTPUT_FILE <<'END'\n{results}END\n")
        (replay.path / "latch/logic/replay.sh").chmod(0o755)
        replay.replace("MODULE.bazel", "rules_cc", "rules_shell")
        unit = (replay.path / UNIT).read_text().partition("\nunit(")[2].replace('[":latch"]', "[]")
        loads = 'load("@rules_shell//shell:sh_test.bzl", "sh_test")\nload("@tracelock//score:defs.bzl", "unit")'
        replay.write(UNIT, f'{loads}\nsh_test(name = "latch_test", srcs = ["replay.sh"])\nunit({unit}')
        assert "2 tests pass" in replay.passes("test", "//...")


def test_drift_fails_a_release_and_warns_in_development(door):
    door.replace(DRIVE, "1 km/h", "2 km/h")
    fails_only_under_release(door, "~ Latch.Lock //latch/Latch:Drive")


def test_update_mends_the_lock_from_another_repositorys_specification(door):
    door.replace(CRASH, "30 km/h", "40 km/h")
    output = door.fails("test", "//...")
    assert "~ Latch.Release //latch/Latch:Crash" in output
    assert "bazel run //latch:latch.update" in output
    door.passes("build", "//:door_index")
    door.passes("run", "//latch:latch.update")
    assert "Report a speed of 40 km/h." in (door.path / LOCK).read_text()
    door.passes("test", "//...")


def test_update_starts_a_lock(door):
    committed = (door.path / LOCK).read_text()
    (door.path / LOCK).unlink()
    door.passes("run", "//latch:latch.update")
    assert (door.path / LOCK).read_text() == committed


def test_a_specification_that_the_unit_does_not_list_is_like_a_missing_given(door):
    door.replace(UNIT, '"//latch/specs:drive",', "")
    fails_only_under_release(door, "! Latch.Lock //latch/Latch:Drive")


def test_a_specification_is_found_by_its_own_label_behind_a_relative_alias(door):
    door.replace(UNIT, '"//latch/specs:drive"', '":other"')
    door.replace(UNIT, "unit(\n", 'alias(name = "other", actual = "//latch/specs:drive")\nunit(\n')
    door.passes("test", "//:door")


def test_a_malformed_specification_fails_under_both(door):
    door.replace(DRIVE, "Test Goal", "Test Aims")
    assert "drive.rst:4" in door.fails("build", "//latch/specs:drive")
    assert "drive.rst:4" in door.fails("build", "//latch/logic:unit")
    fails_under_both(door, "drive.rst:4")


@pytest.mark.parametrize(
    ("place", "statement", "message"),
    [
        (THEN, "FAIL();", "Latch:Threshold: it failed"),
        (THEN, "GTEST_SKIP();", "Latch:Threshold: it was skipped"),
        (THRESHOLD, "GTEST_SKIP();", "Latch:Threshold: it was skipped"),
        (THEN, "abort();", "//latch/logic:latch_test"),
    ],
    ids=["fails", "is skipped", "is skipped before its tag", "crashes"],
)
def test_a_test_that_has_not_passed_fails_under_both(door, place, statement, message):
    committed = (door.path / LOCK).read_text()
    door.replace(TESTS, place, place + statement)
    fails_under_both(door, message)
    door.fails("run", "//latch:latch.update")
    assert (door.path / LOCK).read_text() == committed


def test_a_requirement_without_a_test_fails_under_both(door):
    record = 'description = "d" safety = ScoreReq.Asil.B derived_from = [Door.StayShut@1] version = 1'
    door.replace("latch/requirements.trlc", "import ScoreReq", f"import ScoreReq ScoreReq.CompReq Idle {{ {record} }}")
    door.passes("run", "//latch:latch.update")
    fails_under_both(door, "Latch.Idle")


def test_a_requirement_that_is_only_in_deps_needs_no_proof(door):
    record = (
        'ScoreReq.AssumedSystemReq Brake { description = "d" rationale = "r" safety = ScoreReq.Asil.B version = 1 }'
    )
    door.replace("platform/requirements/system.trlc", "import ScoreReq", f"import ScoreReq {record}")
    door.passes("test", "//:door")


def test_a_release_needs_a_lock(door):
    door.replace("latch/BUILD.bazel", 'test_case_coverage_lock = "test_case_coverage.lock.yaml",', "")
    assert "no lock covers" in door.fails("test", "//:door")
    set_maturity(door, "development")
    door.passes("test", "//:door")


def test_a_project_brings_its_own_types(door):
    types = (door.module / "score/requirement_types.rsl").read_text()
    door.write("own.rsl", types.replace("note        optional String", "owner optional String"))
    door.replace("BUILD.bazel", "feature_requirements(\n", 'exports_files(["own.rsl"])\nfeature_requirements(\n')
    door.replace("features.trlc", "version      = 1", 'version = 1 owner = "body"')
    assert "owner" in door.fails("build", "//:features")
    door.passes("build", "//:features", "--@tracelock//score:types=//:own.rsl")


def test_the_element_holds_as_a_dependency_of_another_module(door):
    """The root module knows both repositories by other names than the element does."""
    door.copy_into("modules/door")
    door.write(".bazelignore", "modules\nplatform\nlatch\n")
    door.write("BUILD.bazel", "")
    door.write(
        "MODULE.bazel",
        f"""
bazel_dep(name = "door", repo_name = "supplied")
bazel_dep(name = "vehicle_platform", repo_name = "base")
local_path_override(module_name = "door", path = "modules/door")
local_path_override(module_name = "vehicle_platform", path = "platform")
local_path_override(module_name = "tracelock", path = "{door.module}")
""",
    )
    assert "holds: 2 requirements, 4 tests" in door.passes("test", "@supplied//:door")
    door.replace(CRASH, "30 km/h", "40 km/h")
    assert "~ Latch.Release //latch/Latch:Crash" in door.fails("test", "@supplied//:door")
