use serde_json::json;
use tracelock_history::{Baseline, default_author};

use crate::scratch::*;

fn commit(message: &str, author: Option<&str>) -> Result<String, String> {
    with_loaded(|repository, project, request, loaded| repository.commit(project, request, loaded, message, author))
}

fn baseline(name: &str) -> Result<Baseline, String> {
    with_loaded(|repository, project, request, loaded| {
        repository.baseline(project, request, loaded, name, "# Audit\n\nAll of it", Some(AUTHOR))
    })
}

fn need(number: u32) {
    write(&format!("requirements/{number}.yaml"), &format!("user_needs: [{{id: UN-{number}, title: Air}}]"));
}

#[test]
fn makes_the_first_commit() {
    let _scratch = Scratch::new("sub");
    need(1);
    assert_eq!((status().branch.as_deref(), status().head), (Some("main"), None));
    assert_eq!(summary(&json!(status().changes)), ["added UN-1"]);
    assert_eq!(history(None), [""; 0]);
    assert!(commit(" ", Some(AUTHOR)).unwrap_err().contains("no message"));
    assert!(commit("Start", Some("a\nb <c>")).unwrap_err().contains("is no author"));
    assert_eq!(commit("--amend", Some(AUTHOR)).unwrap(), git("rev-parse HEAD"));
    assert_eq!(git("log --format=%an/%ae/%s"), "Editor/editor@example.com/--amend");
    assert_eq!(git("status --porcelain"), "");
    assert!(commit("Again", Some(AUTHOR)).unwrap_err().contains("nothing to commit"));
}

#[test]
fn commits_the_files_of_the_model_and_no_other() {
    let _scratch = Scratch::new("sub");
    (1..=4).for_each(need);
    write("requirements/README.md", "About");
    commit_all("first");
    replace("requirements/1.yaml", "Air", "Light");
    std::fs::remove_file("requirements/2.yaml").unwrap();
    git("mv requirements/3.yaml requirements/*.yaml");
    write("tracelock.toml", "[config]\nsets_lock = '../v.rrlock'");
    lock("../v.rrlock", "UN-1");
    for path in ["plans/a.rrplan", "../b.rrplan", "../code.c", "ci.yaml", "requirements/README.md"] {
        write(path, "text");
    }
    git("add ../code.c");
    let expected = [
        "Added plans/a.rrplan",
        "Added requirements/*.yaml",
        "Modified requirements/1.yaml",
        "Deleted requirements/2.yaml",
        "Deleted requirements/3.yaml",
        "Added tracelock.toml",
        "Added ../v.rrlock",
    ];
    assert_eq!(pending(), expected);
    git("config user.name Configured");
    git("config user.email configured@example.com");
    assert_eq!(default_author().unwrap(), "Configured <configured@example.com>");
    commit("Change", Some("Editor")).unwrap();
    assert_eq!(git("log -1 --format=%an/%cn"), "Editor/Configured");
    assert_eq!(git("status --porcelain"), "A  code.c\n M sub/requirements/README.md\n?? b.rrplan\n?? sub/ci.yaml");
}

#[test]
#[cfg(unix)]
fn a_hook_that_refuses_is_quoted_and_leaves_the_index_as_it_was() {
    use std::os::unix::fs::PermissionsExt;
    let _scratch = Scratch::new("");
    need(1);
    write(".git/hooks/pre-commit", "#!/bin/sh\necho needs a review\nexit 1");
    std::fs::set_permissions(".git/hooks/pre-commit", PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(commit("Start", Some(AUTHOR)).unwrap_err(), "git failed: needs a review");
    assert_eq!(git("status --porcelain"), "?? requirements/");
}

#[test]
fn a_baseline_holds_all_and_never_moves() {
    let _scratch = Scratch::new("");
    need(1);
    assert!(baseline("v1").unwrap_err().contains("would lack the changes to requirements/1.yaml"));
    commit_all("first");
    git("tag light");
    for name in ["-f", "--delete", "a b", "", "a..b", "HEAD", "WORKTREE"] {
        assert!(baseline(name).unwrap_err().contains("cannot name a baseline"), "{name}");
    }
    assert!(baseline("main").unwrap_err().contains("already a branch"));
    let first = git("rev-parse HEAD");
    assert_eq!(baseline("v1").unwrap().message, "# Audit\n\nAll of it");
    need(2);
    commit_all("second");
    assert!(baseline("v1").unwrap_err().contains("already a tag"));
    baseline("v2").unwrap();
    let baselines: Vec<_> = status().baselines.into_iter().map(|it| (it.name, it.commit)).collect();
    assert_eq!(baselines, [("v2".into(), git("rev-parse HEAD")), ("v1".into(), first)]);
    assert_eq!(git("tag --list --format=%(taggername) v1"), "Editor");
    assert_eq!(summary(&diff("v1", "v2")), ["added UN-2"]);
}
