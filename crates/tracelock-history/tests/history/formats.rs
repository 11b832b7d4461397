use serde_json::json;
use tracelock_history::WORKTREE;

use crate::scratch::*;

#[test]
fn markdown() {
    let _scratch = Scratch::new("sub");
    let element = |id: &str, more: &str| {
        format!("---\ntype: Requirement\nid: {id}\nname: Vent\nstatus: draft\n{more}---\nIt shall open in 5 s.\n")
    };
    write("tracelock.toml", "model = 'model'\n[config]\nsets_lock = 'v.rrlock'");
    write("model/Top/Parent.md", &element("REQ-VENT-001", ""));
    write("model/Child.md", &element("REQ-VENT-002", "derivedFrom: ['Top::Parent']\n"));
    write("model/skipped.md", &element("REQ-VENT-003", ""));
    write("model/.sysmlignore", "skipped.md");
    lock("v.rrlock", "REQ-VENT-002");
    commit_all("first");
    assert_eq!(diff("HEAD", WORKTREE), json!([]));
    git("mv model/Child.md model/Top/Child.md");
    commit_all("move");
    replace("model/Top/Child.md", "5 s", "2 s");
    commit_all("faster");
    std::fs::remove_file("model/.sysmlignore").unwrap();
    assert_eq!(pending(), ["Deleted model/.sysmlignore"]);
    commit_all("unskip");
    assert_eq!(history(Some("REQ-VENT-002")), ["faster description", "first added"]);
    assert_eq!(history(Some("REQ-VENT-003")), ["unskip added"]);
    assert_eq!(
        reworded("REQ-VENT-002"),
        json!([{"name": "description", "old": "It shall open in 5 s.", "new": "It shall open in 2 s."}])
    );
}

#[test]
fn trlc() {
    let _scratch = Scratch::new("");
    let types = "package T\ntype Requirement { description String  derived_from optional Requirement [1 .. *] }";
    write("tracelock.toml", "[trlc]\nrequirements = ['T.Requirement']");
    write("requirements/types.rsl", types);
    write("requirements/top.trlc", "package Top\nimport T\nT.Requirement AIR { description = \"Air\" }");
    write(
        "requirements/.vent/vent.trlc",
        "package Vent\nimport T\nimport Top\nT.Requirement OPEN { description = \"Open\" }",
    );
    commit_all("first");
    replace("requirements/.vent/vent.trlc", "\"Open\"", "\"Open\" derived_from = [Top.AIR]");
    assert_eq!(diff("HEAD", WORKTREE)[0]["fields"]["refines"], json!({"old": null, "new": ["Top.AIR"]}));
    commit_all("link");
    assert_eq!(history(Some("Vent.OPEN")), ["link custom.derived_from,refines", "first added"]);
    assert_eq!(history(Some("Top.AIR")), ["first added"]);
}

#[test]
fn definition_files() {
    let _scratch = Scratch::new("");
    write("requirements.yaml", "version: 1\ndefinitions: ['defs/*.yaml']");
    let item = "{id: open, statement: The vent shall open., evidence: [{selector: '#a', quote: It opens.}], metadata: {by: a}}";
    write(
        "defs/vent.yaml",
        &format!("version: 1\nsource: {{id: doc, uri: doc.html, format: html, selector: p}}\nitems: [{item}]"),
    );
    commit_all("first");
    write("other.yaml", "a: b");
    replace("defs/vent.yaml", "It opens.", "It shuts.");
    replace("defs/vent.yaml", "by: a", "by: b");
    assert_eq!(pending(), ["Modified defs/vent.yaml"]);
    let quotes = json!({"old": ["\"It opens.\" (#a in doc)"], "new": ["\"It shuts.\" (#a in doc)"]});
    assert_eq!(diff("HEAD", WORKTREE)[0]["fields"]["quotes"], quotes);
    commit_all("quote");
    assert_eq!(history(Some("open")), ["quote metadata,quotes", "first added"]);
}
