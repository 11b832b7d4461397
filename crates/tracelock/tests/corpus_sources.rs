//! Projects that trace documents, against the figures that their own tool gives.

mod support;

use serde_json::{Value, json};
use support::{Sandbox, shared};

fn project(name: &str) -> Sandbox {
    Sandbox::copy_of(&shared("corpus/source-tracing").join(name))
}

fn figures(coverage: &Value) -> Value {
    ["total", "accounted", "supported", "unsupported", "uncovered"]
        .map(|key| coverage["overall"][key].clone())
        .into_iter()
        .collect()
}

#[test]
#[ignore = "needs ../shared"]
fn lemon_has_its_units_keys_and_fingerprints() {
    let sandbox = project("lemon");
    assert_eq!(
        ["lint", "check", "spec --no-test --strict", "format --check"]
            .map(|it| sandbox.run(&format!("tracelock {it}")).exit),
        [0; 4]
    );
    let run =
        sandbox.run("tracelock coverage --json --snapshot requirements-snapshot.json --write-snapshot written.json");
    let coverage = run.json();
    assert_eq!((run.exit, figures(&coverage), &coverage["diff"]["total"]), (0, json!([15, 10, 7, 3, 5]), &json!(0)));
    for row in sandbox.read("expected-units.tsv").lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let unit = &coverage["units"][row[3]];
        let claims: Value = row[2].split(',').filter(|id| *id != "-").collect();
        assert_eq!(
            [&unit["location"], &unit["status"], &unit["claims"], &unit["fingerprint"]],
            [&json!(row[0]), &json!(row[1]), &claims, &json!(row[4])]
        );
    }
    assert_eq!(sandbox.read("written.json"), sandbox.read("requirements-snapshot.json"));
}

#[test]
#[ignore = "needs ../shared"]
fn yaml_and_markdown_give_one_model() {
    let [yaml, markdown] = ["grammar-yaml", "grammar-markdown"].map(|name| {
        let sandbox = project(name);
        let coverage = sandbox.run("tracelock coverage --json").json();
        assert_eq!(figures(&coverage), json!([3, 2, 1, 1, 1]));
        assert_eq!(["spec", "format --check"].map(|it| sandbox.run(&format!("tracelock {it}")).exit), [0, 0]);
        let strict = sandbox.run("tracelock spec --strict --json");
        let (errors, items) = (strict.json()["errors"].take(), strict.json()["specifications"].take());
        assert_eq!((strict.exit, items.as_object().unwrap().len()), (1, 4));
        assert_eq!(
            errors,
            json!(["READER-001: it is supported, but has no test", "SPEC-001: it is supported, but has no test"])
        );
        (items, sandbox.run("tracelock check --json").json())
    });
    assert_eq!(yaml, markdown);
}

#[test]
#[ignore = "needs ../shared"]
fn each_statement_gets_its_ears_verdict() {
    let (sandbox, cases) =
        (Sandbox::new(), std::fs::read_to_string(shared("corpus/source-tracing/ears-cases.tsv")).unwrap());
    sandbox.write("requirements.yaml", "version: 1\ndefinitions: [item.json]\n");
    for (verdict, statement) in cases.lines().map(|line| line.split_once('\t').unwrap()) {
        let item = json!({"id": "A", "statement": statement, "origin": "original", "reason": "a test"});
        sandbox.write("item.json", json!({"version": 1, "source": null, "items": [item]}).to_string());
        let run = sandbox.run("tracelock lint");
        assert_eq!(
            (run.exit, run.stdout.contains("A: EARS:")),
            if verdict == "accept" { (0, false) } else { (1, true) },
            "{statement}"
        );
    }
    assert_eq!(cases.lines().count(), 38);
}
