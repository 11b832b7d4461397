use crate::Project;

#[test]
fn each_has_a_line_a_reason_and_a_fix() {
    insta::assert_snapshot!(Project::new(include_str!("fixtures/refusals.txt")).apply());
}
