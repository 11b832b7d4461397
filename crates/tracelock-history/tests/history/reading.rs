use serde_json::json;
use tracelock_history::{Repository, WORKTREE};

use crate::scratch::*;

const FILE: &str = "requirements/vent.yaml";
const MODEL: &str = "\
requirements:
  - {id: REQ-10, title: Close}
  - id: REQ-1
    title: Open
    description: Open within 500 ms.
    satisfies: [UN-1, UN-2]
    tags: [a, b]
    verified_by: [{target: '//vent:unit', cases: [opens]}]
    custom: {size: 1}
user_needs:
  - {id: UN-1, title: Air}
  - {id: UN-2, title: Quiet}
";

fn start(project: &str) -> Scratch {
    let scratch = Scratch::new(project);
    write(FILE, MODEL);
    commit_all("first");
    scratch
}

#[test]
fn compares_field_by_field_in_the_order_of_kinds_and_ids() {
    let _scratch = start("sub dir/Lüfter");
    replace(FILE, "500", "200");
    replace(FILE, "[UN-1, UN-2]", "[UN-1]");
    replace(FILE, "[opens]", "[opens, shuts]");
    replace(FILE, "{size: 1}", "{size: 2}\n    notes: [Why so fast?]");
    replace(FILE, "[a, b]", "[]");
    replace(FILE, "REQ-10", "REQ-9");
    replace(FILE, "Quiet", "Silence");
    let changes = diff("HEAD", WORKTREE);
    assert_eq!(summary(&changes), ["modified UN-2", "modified REQ-1", "added REQ-9", "removed REQ-10"]);
    let fields = json!({
        "claims": {"old": ["opens on //vent:unit"], "new": ["opens on //vent:unit", "shuts on //vent:unit"]},
        "custom.size": {"old": "1", "new": "2"},
        "description": {"old": "Open within 500 ms.", "new": "Open within 200 ms."},
        "notes": {"old": null, "new": ["comment: Why so fast?"]},
        "satisfies": {"old": ["UN-1", "UN-2"], "new": ["UN-1"]},
        "tags": {"old": ["a", "b"], "new": null},
    });
    assert_eq!(
        changes[1],
        json!({"id": "REQ-1", "kind": "requirement", "change": "modified", "title": "Open", "fields": fields})
    );
    assert_eq!(json!(status().changes), changes);
}

#[test]
fn layout_and_moves_are_no_change() {
    let _scratch = start("");
    let text = MODEL.replace("Open within ", "|\n      Open\n      within ").replace("UN-1, UN-2", "UN-2, UN-1");
    std::fs::remove_file(FILE).unwrap();
    write("requirements/deep/-new [1].yaml", &format!("\u{feff}# Moved\n{text}").replace('\n', "\r\n"));
    assert_eq!(diff("HEAD", WORKTREE), json!([]));
    commit_all("move");
    assert_eq!(diff("HEAD~", "HEAD"), json!([]));
    assert_eq!(history(None), ["move", "first"]);
    assert_eq!(history(Some("REQ-1")), ["first added"]);
}

#[test]
fn each_revision_has_its_own_settings_and_may_be_broken_or_absent() {
    let _scratch = Scratch::new("");
    write("README.md", "Vent");
    commit_all("empty");
    write("old/a.yaml", MODEL);
    write("old/b.yaml", "risks: [");
    write("tracelock.toml", "model = ['old/*.yaml', 'gone']\nunknown = 1");
    commit_all("broken");
    git("mv old new");
    git("rm -qf new/b.yaml");
    write("tracelock.toml", "model = 'new'");
    replace("new/a.yaml", "Close", "Shut");
    commit_all("moved");
    assert_eq!(diff("HEAD~2", "HEAD~").as_array().unwrap().len(), 4);
    assert_eq!(summary(&diff("HEAD~", "HEAD")), ["modified REQ-10"]);
    assert_eq!(history(Some("REQ-10")), ["moved title", "broken added"]);
}

#[test]
fn a_revision_is_never_an_option_or_a_range() {
    let _scratch = start("");
    let (repository, project, request) = open();
    for name in ["--output=x", "--all", "", "^HEAD", "HEAD..HEAD", "HEAD:requirements", "nope", "a\0b", "HEAD\nHEAD"] {
        let error = repository.model_at(&project, &request, name).unwrap_err().to_string();
        assert!(error.contains("is no revision"), "{name}: {error}");
    }
    assert_eq!(git("status --porcelain"), "");
}

#[test]
fn a_lost_object_is_an_error_and_not_an_empty_model() {
    let _scratch = start("");
    let id = git(&format!("rev-parse HEAD:{FILE}"));
    std::fs::remove_file(format!(".git/objects/{}/{}", &id[..2], &id[2..])).unwrap();
    let (repository, project, request) = open();
    assert!(repository.model_at(&project, &request, "HEAD").unwrap_err().to_string().contains("cannot be read"));
    assert!(repository.history(&project, &request, Some("REQ-1"), 9).is_err());
}

#[test]
fn history_follows_merges_and_stops_at_the_limit() {
    let _scratch = start("sub");
    for setting in ["log.showRoot false", "log.follow true", "color.ui always", "diff.relative true"] {
        git(&format!("config {setting}"));
    }
    git("checkout -qb side");
    replace(FILE, "Quiet", "Silence");
    commit_all("side");
    git("checkout -q main");
    replace(FILE, "Close", "Shut");
    commit_all("shut");
    git("merge -q --no-commit side");
    replace(FILE, "500", "200");
    commit_all("merge");
    write("requirements/picture.svg", "REQ-1");
    write("../code.c", "REQ-1");
    commit_all("unrelated");
    assert_eq!(history(Some("UN-2")), ["side title", "first added"]);
    assert_eq!(history(Some("REQ-1")), ["merge description", "first added"]);
    assert_eq!(history(Some("REQ-7")), [""; 0]);
    assert_eq!(history(None).len(), 4);
    let (repository, project, request) = open();
    let newest = repository.history(&project, &request, None, 1).unwrap();
    assert_eq!(
        json!(newest),
        json!([{"commit": git("rev-parse HEAD~"), "author": "Tester <tester@example.com>", "date": git("log -1 --format=%aI HEAD~"), "subject": "merge", "changes": []}])
    );
}

#[test]
fn a_rewording_is_reckoned_from_the_locked_text() {
    let _scratch = start("");
    write("tracelock.toml", "[config]\nsets_lock = 'v.rrlock'");
    replace(FILE, "500", "400");
    lock("v.rrlock", "REQ-1");
    assert_eq!(reworded("REQ-1"), json!(null));
    commit_all("locked");
    assert_eq!(reworded("REQ-1"), json!([]));
    replace(FILE, "400", "300");
    commit_all("faster");
    replace(FILE, "300", "200");
    assert_eq!(
        reworded("REQ-1"),
        json!([{"name": "description", "old": "Open within 400 ms.", "new": "Open within 200 ms."}])
    );
    assert_eq!(reworded("REQ-10"), json!(null));
}

#[test]
fn reads_a_linked_worktree_and_leaves_its_index_alone() {
    let _scratch = start("");
    git("worktree add -q --detach linked");
    std::env::set_current_dir("linked").unwrap();
    write(FILE, MODEL);
    write("requirements/more.yaml", "risks: [{id: RISK-1, title: Draught}]");
    let index = || std::fs::read("../.git/worktrees/linked/index").unwrap();
    let before = index();
    assert_eq!(pending(), ["Added requirements/more.yaml"]);
    assert_eq!((status().branch, status().head), (None, Some(git("rev-parse HEAD"))));
    assert_eq!(index(), before);
}

#[test]
#[cfg(unix)]
fn follows_symbolic_links() {
    let _scratch = Scratch::new("sub");
    write("../shared/vent.yaml", MODEL);
    std::os::unix::fs::symlink("../shared", "requirements").unwrap();
    std::os::unix::fs::symlink(".", "../shared/loop").unwrap();
    commit_all("first");
    replace(FILE, "Close", "Shut");
    assert_eq!(summary(&diff("HEAD", WORKTREE)), ["modified REQ-10"]);
    assert_eq!(pending(), ["Modified ../shared/vent.yaml"]);
    commit_all("shut");
    assert_eq!(history(Some("REQ-10")), ["shut title", "first added"]);
    assert_eq!(history(None), ["shut", "first"]);
}

#[test]
fn there_is_no_repository_outside_a_work_tree() {
    let scratch = start("");
    let (_, project, _) = open();
    std::env::set_current_dir(scratch.top.path().join(".git")).unwrap();
    assert!(Repository::open(&project).is_none());
}
