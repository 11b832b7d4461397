//! Reading a tree.

use crate::read;

#[test]
fn files_keep_their_encoding() {
    let rows: [(&[u8], &str); 7] = [
        (b"x = '\xC3\xA9'\r\n", "é"),
        (b"\xEF\xBB\xBFx = '\xC3\xA9'", "é"),
        (b"# -*- coding: latin-1 -*-\nx = '\xE9\x80'\n", "é\u{80}"),
        (b"#!/usr/bin/python\r\n# vim: fileencoding=iso8859_1\r\nx = '\x81'\r\n", "\u{81}"),
        (b"# coding: cp1252\nx = '\x80'\n", "€"),
        (b"# coding=koi8_r\nx = '\xD6'\n", "ж"),
        (b"# coding: shift_jis\nx = '\x95\x5C'\n", "表"),
    ];
    for (bytes, content) in rows {
        let sources = read([("x.py", bytes)]);
        let source = &sources.files[0];
        assert!(source.text.contains(&format!("x = '{content}'")), "{}", source.text);
        assert_eq!(source.encode(&format!("{}\ny", source.text)).unwrap(), [bytes, b"\ny"].concat());
    }
}

#[test]
fn text_that_would_not_survive_is_not_encoded() {
    assert!(read([("x.py", "# coding: latin-1\n")]).files[0].encode("€").is_err());
    // Shift JIS has two codes for this character.
    let sources = read([("x.py", b"# coding: cp932\n'\x87\x90'")]);
    assert!(sources.files[0].encode(&sources.files[0].text).is_err());
}

#[test]
fn files_that_python_cannot_decode_are_unreadable() {
    let rows: [(&[u8], u32); 5] = [
        (b"x = 1\ny = '\xE9'\n", 2),
        (b"x = 1\n# coding: latin-1\ny = '\xE9'\n", 3),
        (b"# coding: ascii\ny = '\xC3\xA9'\n", 2),
        (b"\xEF\xBB\xBF# coding: latin-1\n", 1),
        (b"# note\rdef f(:\r", 2),
    ];
    for (bytes, line) in rows {
        let lines: Vec<_> = read([("x.py", bytes)]).unreadable.iter().map(|it| it.line).collect();
        assert_eq!(lines, [line], "{}", bytes.escape_ascii());
    }
}

#[test]
fn caches_and_virtualenvs_are_skipped() {
    let paths = ["b c/é.py", ".hidden/a.py", ".git/x.py", "__pycache__/x.py", "env/pyvenv.cfg", "env/x.py", "x.txt"];
    let found: Vec<_> = read(paths.map(|path| (path, ""))).files.into_iter().map(|it| it.path).collect();
    assert_eq!(found, [".hidden/a.py", "b c/é.py"]);
}

#[test]
fn configured_patterns_add_to_the_defaults() {
    let ini = "python_files = spec_*.py\n  checks/*.py\npython_classes: *Suite\npython_functions =\n  # note\n  it_\nother = no_\n";
    let toml = "python_files = ['spec_*.py', 'checks/*.py']\npython_classes = '*Suite'\npython_functions = ['it_']";
    let rows = [
        ("pytest.ini", "[pytest]", ini),
        ("sub/tox.ini", "[pytest]", ini),
        ("setup.cfg", "[tool:pytest]", ini),
        ("pyproject.toml", "[tool.pytest.ini_options]", toml),
        ("pyproject.toml", "[tool.pytest]", toml),
        ("pytest.toml", "[pytest]", toml),
    ];
    for (path, section, options) in rows {
        let names = read([(path, format!("{section}\n{options}"))]).names;
        let files = ["a/spec_x.py", "a/checks/x.py", "x_test.py", "test_a/x.py"].map(|it| names.is_test_file(it));
        assert_eq!(files, [true, true, true, false], "{path}");
        assert_eq!(["DoorSuite", "TestDoor", "SuiteDoor"].map(|it| names.is_test_class(it)), [true, true, false]);
        assert_eq!(["it_opens", "testing", "no_x"].map(|it| names.is_test_function(it)), [true, true, false]);
    }
}
