use tracelock_code::rewrite::Owner;

use crate::Project;

const APPLICATION: &str = include_str!("fixtures/application.txt");

#[test]
fn an_application() {
    insta::assert_snapshot!(Project::new(APPLICATION).apply());
}

#[test]
fn ids_and_levels_across_scopes() {
    insta::assert_snapshot!(Project::new(include_str!("fixtures/scopes.txt")).apply());
}

#[test]
fn only_limits_the_files() {
    let mut project = Project::new(APPLICATION);
    project.only = vec!["app/tests/test_link.py".into(), project.root.path().join("app/tests/test_smoke.py")];
    let outcome = project.run().unwrap();
    assert_eq!(outcome.write.iter().map(|file| &file.path).collect::<Vec<_>>(), ["app/tests/test_link.py"]);
    assert_eq!((outcome.unchanged.len(), outcome.no_python_test.len(), outcome.outside_only), (1, 0, 13));
    project.only = vec!["app/test".into()];
    assert_eq!(project.run().unwrap_err(), "--only app/test: the root has no such path");
}

#[test]
fn one_fault_holds_back_all_files_unless_partial() {
    let mut project = Project::new(APPLICATION);
    project.decide("REQ-3 app.tests.test_link::test_renamed");
    let outcome = project.run().unwrap();
    assert_eq!(outcome.write.len(), 4);
    assert!(outcome.write.iter().all(|file| file.path != "app/tests/test_link.py"));
    project.partial = false;
    let outcome = project.run().unwrap();
    assert_eq!((outcome.write.len(), outcome.held_back.len()), (0, 4));
    assert_eq!(outcome.held_back[0].1, "app/tests/test_link.py is refused");
}

#[test]
fn undecided_tests_are_refused_or_lose_their_tags() {
    let mut project = Project::new(APPLICATION);
    project.cases.iter_mut().for_each(|case| case.owner = Owner::Open);
    let mut refused: Vec<_> = project.run().unwrap().refusals.into_iter().map(|it| (it.path, it.guard)).collect();
    refused.dedup();
    assert_eq!(refused.iter().map(|(_, guard)| *guard).collect::<Vec<_>>(), ["undecided"; 5]);
    project.drop_unassigned = true;
    let outcome = project.run().unwrap();
    assert_eq!((outcome.write.len(), outcome.refusals.len()), (5, 0));
    assert!(outcome.write.iter().all(|file| !file.after_text.contains("REQ-") && file.settled.is_empty()));
}
