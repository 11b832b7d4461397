//! Needs phpunit, php, pytest, cargo, node, and g++ with googletest, all on `PATH`.
#![cfg(unix)]

mod support;

use std::path::Path;
use std::process::Command;

use support::{check_examples, config, examples, expect, extension, load_example, project, source};
use tracelock_run::Status::{Error, Failed, Passed, Skipped};
use tracelock_run::{Extension, Program, Role};

#[test]
#[ignore = "needs real runners"]
fn phpunit() {
    let tests = r#"<?php namespace App;
final class DoorTest extends \PHPUnit\Framework\TestCase {
    function testOpens() { $this->assertTrue(true); }
    function testOpensWide() { $this->fail('stuck'); }
    function testThrows() { throw new \Exception('jammed'); }
    function testSkips() { $this->markTestSkipped(); }
    function testRisky() {}
    function testExits() { exit(0); }
    /** @dataProvider rows */
    #[\PHPUnit\Framework\Attributes\DataProvider('rows')]
    function testRows($row) { $this->assertTrue($row); }
    static function rows() { return [[true], 'named' => [true]]; }
}"#;
    let project = project(&[("tests/DoorTest.php", tests)]);
    let rows = [
        (r"App\DoorTest::testOpens", Passed, 1),
        (r"App\DoorTest::testRows", Passed, 2),
        (r"App\DoorTest::testOpensWide", Failed, 1),
        (r"App\DoorTest::testThrows", Failed, 1),
        (r"App\DoorTest::testRisky", Failed, 1),
        (r"App\DoorTest::testSkips", Skipped, 1),
        (r"App\DoorTest::testExits", Error, 0),
        (r"App\DoorTest::testOpen", Error, 0),
        (r"DoorTest::testOpens", Error, 0),
    ];
    expect(&config("phpunit", &["phpunit", "tests"], project.path()), &rows);
}

#[test]
#[ignore = "needs real runners"]
fn pytest() {
    let tests = r#"
import pytest
def test_opens(): pass
def test_opens_wide(): assert False
def test_skips(): pytest.skip()
def test_exits(): pytest.exit("enough", returncode=0)
@pytest.mark.xfail
def test_known(): assert False
@pytest.mark.parametrize("row", ["a", "b *"])
def test_rows(row): pass
"#;
    let project = project(&[("test_door.py", tests)]);
    let rows = [
        ("test_door.py::test_opens", Passed, 1),
        ("test_door.py::test_rows", Passed, 2),
        ("test_door.py::test_rows[b *]", Passed, 1),
        ("test_door.py::test_opens_wide", Failed, 1),
        ("test_door.py::test_skips", Skipped, 1),
        ("test_door.py::test_known", Skipped, 1),
        ("test_door.py::test_exits", Error, 1),
        ("test_door.py::test_open", Error, 0),
    ];
    expect(&config("pytest", &["pytest"], project.path()), &rows);
}

#[test]
#[ignore = "needs real runners"]
fn cargo() {
    let tests = r#"
#[test] fn opens() {}
#[test] fn opens_wide() { panic!("stuck") }
#[test] #[ignore] fn skips() {}
#[test] fn exits() { std::process::exit(0) }
mod inner { #[test] #[should_panic] fn panics() { panic!() } }
"#;
    let manifest = "[package]\nname = 'door'\nedition = '2021'\n[workspace]";
    let project =
        project(&[("Cargo.toml", manifest), ("src/lib.rs", tests), ("tests/more.rs", "#[test] fn opens() {}")]);
    let cargo =
        |more: &[&str]| config("cargo", &[&["cargo", "test", "--target-dir=out"], more].concat(), project.path());
    let rows = [
        ("opens", Passed, 2),
        ("inner::panics", Passed, 1),
        ("opens_wide", Failed, 1),
        ("skips", Skipped, 1),
        ("open", Error, 0),
    ];
    expect(&cargo(&[]), &rows);
    expect(&cargo(&["--quiet", "--color=always"]), &rows);
    expect(&cargo(&["--", "--include-ignored"]), &[("skips", Passed, 1)]);
    expect(&cargo(&["opens"]), &[("absent", Error, 0)]);
    assert_eq!(support::run(&cargo(&[]), "exits").status, Error);
}

#[test]
#[ignore = "needs real runners"]
fn googletest() {
    let tests = r#"#include <gtest/gtest.h>
TEST(Door, Opens) {}
TEST(Door, OpensWide) { FAIL(); }
TEST(Door, Skips) { GTEST_SKIP(); }
TEST(Door, DISABLED_Off) {}
TEST(Door, Exits) { exit(0); }
struct Rig : testing::Environment { void SetUp() override { if (getenv("NO_RIG")) GTEST_SKIP(); } };
auto* rig = testing::AddGlobalTestEnvironment(new Rig);
"#;
    let project = project(&[("door.cc", tests)]);
    let build = ["door.cc", "-o", "door", "-lgtest_main", "-lgtest", "-pthread"];
    assert!(Command::new("g++").args(build).current_dir(&project).status().unwrap().success());
    let rows = [
        ("Door.Opens", Passed, 1),
        ("Door.OpensWide", Failed, 1),
        ("Door.Skips", Skipped, 1),
        ("Door.DISABLED_Off", Skipped, 1),
        ("Door.Exits", Error, 0),
        ("Door.Open", Error, 0),
    ];
    expect(&config("gtest", &["./door"], project.path()), &rows);
    expect(&config("gtest", &["env", "NO_RIG=1", "./door"], project.path()), &[("Door.OpensWide", Skipped, 1)]);
}

#[test]
#[ignore = "needs real runners"]
fn node() {
    let tests = r#"const { test, describe, it } = require('node:test');
test('opens', () => {});
test('opens wide', () => { throw new Error('stuck'); });
test('skips', { skip: true }, () => {});
test.todo('later');
test('a "b" (c) <d> $1.*', () => {});
describe('lock', () => { it('turns', () => {}); it('holds', () => {}); });
describe('half', () => { it('runs', () => {}); it.skip('waits', () => {}); });
describe('empty', () => {});
test('parent', async (t) => { await t.test('child', () => {}); throw new Error('late'); });
test('withdrawn', async (t) => { await t.test('step', () => {}); t.skip(); });
test('draft', { todo: true }, async (t) => { await t.test('part', () => {}); });
"#;
    let exits = r#"const { test } = require('node:test');
test('first', () => {});
test('exits', () => new Promise(() => setTimeout(() => process.exit(0), 100)));
test('hidden', () => { throw new Error('unseen'); });"#;
    let whole = "require('node:test').test('one', () => {});";
    let project = project(&[
        ("door.js", tests),
        ("whole.js", whole),
        ("exits.js", exits),
        ("none.js", ""),
        ("broken.js", "throw 1"),
    ]);
    let node = config("node", &["node"], project.path());
    let rows = [
        ("whole.js", Passed, 1),
        ("door.js::opens", Passed, 1),
        (r#"door.js::a "b" (c) <d> $1.*"#, Passed, 1),
        ("door.js::lock", Passed, 2),
        ("door.js::turns", Passed, 1),
        ("door.js::opens wide", Failed, 1),
        ("door.js::skips", Skipped, 1),
        ("door.js::later", Skipped, 1),
        ("door.js::half", Skipped, 2),
        ("door.js::draft", Skipped, 1),
        ("door.js::withdrawn", Skipped, 1),
        ("door.js::parent", Error, 1),
        ("door.js::empty", Error, 0),
        ("door.js::open.*", Error, 0),
        ("none.js", Error, 0),
        ("./none.js::opens", Error, 0),
        ("broken.js", Error, 0),
    ];
    expect(&node, &rows);
    assert!(support::run(&node, "exits.js").status >= Failed);
}

fn php(class: &str, bootstrap: &str, directory: &Path) -> Extension {
    extension(Program::PhpClass { class: class.into(), bootstrap: Some(bootstrap.into()) }, directory)
}

#[test]
#[ignore = "needs real runners"]
fn the_php_examples_work() {
    let example = |class| php(class, "php/bootstrap.php", &examples());
    check_examples(&example(r"Kettle\CatalogSource"), &example(r"Kettle\ScenarioRunner"));
}

#[test]
#[ignore = "needs real runners"]
fn the_php_bridge_withstands_noise_and_explains_faults() {
    let classes = r#"text before the tag <?php
use Requirements\Source\{SourceExtension, Unit};
class Noisy implements SourceExtension {
    function select($source, string $selector, string $directory, bool $live): array {
        echo "{}\nno end of line", $undefined;
        fwrite(STDOUT, 'direct');
        passthru('echo child');
        ob_start();
        echo 'buffered';
        return match ($selector) {
            'bad' => throw new RuntimeException('no such thing'),
            'bytes' => [new Unit('b', "\xff")],
            'exit' => exit(0),
            'bug' => undefined_function(),
            default => [new Unit('a', 'é')],
        };
    }
}"#;
    let project = project(&[("classes.php", classes)]);
    let class = |name| php(name, "classes.php", project.path());
    let select = |selectors| class("Noisy").select(&source("x"), selectors, false, &load_example);
    let answer = select(&["good", "bad", "bytes"]).unwrap();
    assert_eq!(answer[..2], [Ok(vec![("a".into(), "é".into())]), Err("no such thing".into())]);
    assert!(answer[2].is_err());
    assert!(select(&["exit"]).unwrap_err().contains("without an answer"));
    assert!(select(&["bug"]).unwrap_err().contains("undefined_function"));
    assert!(class("Absent").describe(Role::Source).unwrap_err().contains("Absent is not defined"));
    assert!(class("Noisy").describe(Role::Runner).unwrap_err().contains("does not implement"));
}
