//! Export and import bring a random model back, in every format. The seed is fixed.

mod support;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Map, Value, json};
use support::Sandbox;
use tracelock_input::tree::Tree;

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "vent", "=1+1", "+5", "-", "@all", "'", "'=x", "\"", "a,b", "c;d", "1.10", "007", "true", "null", "<b>", "&amp;",
    "]]>", "#", "key:", "[1]", "{}", "\\n", "_x000D_", "größe", "速度", "🙂",
];
const KEYS: &[&str] = &["priority", "safety_class", "safetyClass", "title", "verdict", "id", "part no.", "größe"];

fn text() -> impl Strategy<Value = String> {
    let line = prop::collection::vec(select(WORDS), 1..4).prop_map(|words| words.join(" "));
    prop::collection::vec(line, 1..3).prop_map(|lines| lines.join("\n"))
}

fn entity() -> impl Strategy<Value = (Map<String, Value>, Index)> {
    let value = prop_oneof![4 => text().prop_map(Value::from), 1 => text().prop_map(|text| json!([text, {"n": 1}]))];
    let custom = prop::collection::btree_map(select(KEYS), value, 0..3);
    let status = prop::option::of(select(&["draft", "approved", "obsolete"][..]));
    let tags = prop::sample::subsequence(&["safety", "two words", "-x"][..], 0..3);
    (text(), prop::option::of(text()), status, tags, custom, any::<Index>()).prop_map(
        |(title, description, status, tags, custom, link)| {
            let all =
                json!({"title": title, "description": description, "status": status, "tags": tags, "custom": custom});
            let is_set = |value: &Value| ![json!(null), json!([]), json!({})].contains(value);
            (all.as_object().unwrap().clone().into_iter().filter(|(_, value)| is_set(value)).collect(), link)
        },
    )
}

/// One entity of each other kind, and a tree of requirements.
fn model() -> impl Strategy<Value = Value> {
    prop::collection::vec(entity(), 5..12).prop_map(|entities| {
        let mut model = json!({"requirements": []});
        for (at, (mut fields, link)) in entities.into_iter().enumerate() {
            let (section, own) = match at {
                0 => ("user_needs", json!({"id": "UN-1"})),
                1 => ("risks", json!({"id": "RISK-1", "severity": "high", "likelihood": "rare"})),
                2 => ("mitigations", json!({"id": "MIT-1", "mitigates": ["RISK-1"], "implemented_by": ["REQ-4"]})),
                3 => ("test_methods", json!({"id": "TM-1", "level": "hil"})),
                4 => ("requirements", json!({"id": "REQ-4", "satisfies": ["UN-1"], "method": "TM-1", "asil": "B"})),
                _ => (
                    "requirements",
                    json!({"id": format!("REQ-{at}"), "refines": [format!("REQ-{}", 4 + link.index(at - 4))]}),
                ),
            };
            fields.extend(own.as_object().unwrap().clone());
            let list = model.as_object_mut().unwrap().entry(section).or_insert(json!([]));
            list.as_array_mut().unwrap().push(fields.into());
        }
        model
    })
}

/// Entities are compared whatever their order, and that of their keys.
fn sorted(mut model: Value) -> Value {
    for list in model.as_object_mut().unwrap().values_mut() {
        list.as_array_mut().unwrap().sort_by_key(|entity| entity["id"].to_string());
    }
    model
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(12), failure_persistence: None, max_shrink_iters: 200, ..Config::default() })]

    #[test]
    fn a_model_comes_back_as_it_left(model in model()) {
        let sandbox = Sandbox::new();
        sandbox.write("requirements/model.json", model.to_string());
        for format in ["xlsx", "csv", "reqif", "reqifz"] {
            let lines = [
                format!("export --out model.{format}"),
                format!("import model.{format} --out {format}"),
                format!("import model.{format} --out requirements"),
            ];
            for line in lines {
                let run = sandbox.run(&format!("tracelock {line}"));
                prop_assert_eq!(run.exit, 0, "{}: {}", line, run.stderr);
            }
            let text = sandbox.read(&format!("{format}/model.yaml"));
            let back = Tree::from_yaml(&text).0.documents().next().unwrap().to_json();
            prop_assert_eq!(sorted(back), sorted(model.clone()), "{}", format);
            prop_assert_eq!(sandbox.read("requirements/model.json"), model.to_string(), "{}", format);
        }
    }
}
