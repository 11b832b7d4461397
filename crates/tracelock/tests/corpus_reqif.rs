//! Exports of real requirements tools, against the counts that the `reqif` library gives.

mod support;

use serde_json::Value;
use support::{Sandbox, shared};

/// The identifier of each element of this name.
fn identifiers(xml: &str, element: &str) -> Vec<String> {
    let tags =
        xml.split('<').filter_map(|tag| tag.strip_prefix(element).filter(|it| it.starts_with(char::is_whitespace)));
    let mut all: Vec<_> =
        tags.map(|tag| tag.split("IDENTIFIER=\"").nth(1).unwrap().split('"').next().unwrap().into()).collect();
    all.sort();
    all
}

fn files(sandbox: &Sandbox, directory: &str) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(sandbox.path(directory)).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|it| (it.file_name().display().to_string(), std::fs::read(it.path()).unwrap())).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn every_object_and_relation_arrives_and_leaves_under_its_identifier() {
    let sandbox = Sandbox::copy_of(&shared("corpus/reqif"));
    let expected: Value = serde_json::from_str(&sandbox.read("expected.json")).unwrap();
    for (file, counts) in expected.as_object().unwrap() {
        let run = |line: String| {
            let run = sandbox.run(&format!("tracelock {line}"));
            assert_eq!(run.exit, 0, "{line}: {}", run.stderr);
            run
        };
        let (model, second) = (format!("{file}.model"), format!("{file}.second"));
        run(format!("import {file} --out {model}"));
        run(format!("import {file} --out {second}"));
        let first = files(&sandbox, &model);
        assert!(first == files(&sandbox, &second), "{file}: two imports differ");
        run(format!("validate --strict --model {model}"));

        // An export has only the objects and the relations that are in the model.
        run(format!("export --model {model} --out back.reqif"));
        let (theirs, ours) = (sandbox.read(file), sandbox.read("back.reqif"));
        for (element, count) in
            [("SPEC-OBJECT", "spec_objects"), ("SPEC-RELATION", "spec_relations"), ("SPECIFICATION", "specifications")]
        {
            assert_eq!(identifiers(&ours, element).len(), counts[count], "{file}: {count}");
            assert_eq!(identifiers(&ours, element), identifiers(&theirs, element), "{file}: {count}");
        }
        let (nodes, kept) = (identifiers(&theirs, "SPEC-HIERARCHY"), identifiers(&ours, "SPEC-HIERARCHY"));
        let dangling = match file.as_str() {
            "doors-dangling-hierarchy.reqif" => 2,
            "reqif-studio.reqif" => 1,
            _ => 0,
        };
        assert_eq!(kept.iter().filter(|id| nodes.contains(id)).count() + dangling, counts["hierarchy_nodes"], "{file}");

        for again in [file, "back.reqif"] {
            run(format!("import {again} --out {model}"));
            assert!(first == files(&sandbox, &model), "{file}: importing {again} changed something");
        }
    }
}
