use crate::Project;

#[test]
fn lists_are_split_between_owners() {
    insta::assert_snapshot!(Project::new(include_str!("fixtures/parameters.txt")).apply());
}

#[test]
fn a_settled_case_names_its_parameters_without_a_suffix() {
    let outcome = Project::new(include_str!("fixtures/parameters.txt")).run().unwrap();
    let settled = outcome.write[1].settled.iter().filter(|it| it.test == ["test_with_a_fixture"]);
    assert_eq!(settled.map(|it| it.parameters.as_deref()).collect::<Vec<_>>(), [Some("rev2-fast"), Some("rev2-slow")]);
}
