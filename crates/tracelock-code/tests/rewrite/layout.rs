use crate::Project;

const LAYOUT: &str = include_str!("fixtures/layout.txt");

#[test]
fn as_black_has_it() {
    insta::assert_snapshot!(Project::new(LAYOUT).apply());
}

#[test]
fn line_endings_stay() {
    let expected = Project::new(LAYOUT).run().unwrap().write;
    assert_eq!(expected.len(), 6);
    for ending in ["\r\n", "\r"] {
        let project = Project::new(LAYOUT);
        expected.iter().for_each(|it| project.write(&it.path, it.before_text.replace('\n', ending).as_bytes()));
        let texts: Vec<_> = project.run().unwrap().write.into_iter().map(|it| it.after_text).collect();
        assert_eq!(texts, expected.iter().map(|it| it.after_text.replace('\n', ending)).collect::<Vec<_>>());
    }
}

#[test]
fn encoding_tabs_and_a_missing_final_newline_stay() {
    let mut project = Project::new(">>> test_a.py\n= A test_a.TestA::test_a\n= none test_a.TestA::test_b\n");
    project.line_length = 30;
    let before = "import pytest\nclass TestA:\n\tpytestmark = pytest.mark.rr('A', 'B', level='sil')\n\
                  \tdef test_a(self): pass\n\tdef test_b(self): pass";
    let after = "import pytest\nclass TestA:\n\t@pytest.mark.rr(\n\t\t'A', level='sil'\n\t)\n\
                 \tdef test_a(self): pass\n\tdef test_b(self): pass";
    for start in [&b"\xEF\xBB\xBF"[..], b"# coding: latin-1\n# T\xFCr\n"] {
        project.write("test_a.py", &[start, before.as_bytes()].concat());
        assert_eq!(project.run().unwrap().write[0].after, [start, after.as_bytes()].concat());
    }
}
