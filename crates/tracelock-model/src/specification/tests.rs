//! What the comparison with docutils cannot show: places, limits, and files that only this reader refuses.

use super::read;

fn with_goal(goal: &str) -> String {
    format!("T\n=\n\nTest Goal\n---------\n{goal}\n\nTest Steps\n----------\n\nS\n~\n:Action: a\n:Expected: e\n")
}

/// The rest of the line at each problem.
fn places(text: &str) -> Vec<&str> {
    let problems = read(text).err().unwrap_or_default();
    problems.iter().filter_map(|problem| text[problem.offset as usize..].lines().next()).collect()
}

#[test]
fn reports_each_problem_at_its_place() {
    let text = with_goal("é\tü\t*open\n\n-\t:term:`x`\n\n.. include:: y").replace(":Expected:", ":Result:");
    let expected = ["*open", ":term:`x`", ".. include:: y", "S", ":Result: e"];
    assert_eq!(places(&text), expected);
    assert_eq!(places(&text.replace('\n', "\r\n")), expected);
}

#[test]
fn line_endings_do_not_change_the_text() {
    let text = with_goal("one\ntwo::\n\n\tthree");
    let goal = |text: &str| read(text).ok().map(|it| it.goal);
    assert_eq!(goal(&text).as_deref(), Some("one two:\n\nthree"));
    assert_eq!(goal(text.replace('\n', "\r\n").trim_end()), goal(&text));
}

#[test]
fn refuses_what_docutils_would_drop() {
    assert_eq!(places(&with_goal("==  ====\n    lost\na   b\n==  ====")), ["lost"]);
    assert_eq!(places(&with_goal(":Value: 42. No more.")), ["42. No more."]);
    assert!(read(&with_goal(":Value: \\42. No more.")).is_ok());
}

#[test]
fn limits_nesting() {
    assert!(read(&with_goal(&format!("{}x", "- ".repeat(50)))).is_ok());
    assert_eq!(places(&with_goal(&format!("{}x", "- ".repeat(51)))), ["x"]);
    assert_eq!(places(&with_goal(&format!("{}x", "- ".repeat(4000)))).len(), 1);
}
