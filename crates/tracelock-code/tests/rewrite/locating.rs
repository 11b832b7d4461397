use crate::Project;

#[test]
fn by_classname_and_file() {
    insta::assert_snapshot!(Project::new(include_str!("fixtures/locating.txt")).apply());
}

#[test]
fn a_case_in_an_unreadable_file_refuses_it() {
    let outcome = Project::new(">>> test_a.py\ndef test_a(:\n= A test_a::test_a\n").run().unwrap();
    assert_eq!(outcome.refusals.iter().map(|it| it.guard).collect::<Vec<_>>(), ["unreadable-file"]);
    assert!(outcome.no_python_test.is_empty());
}
