use serde_json::{Value, json};
use tracelock_input::tree::Tree;

use crate::edit::{BODY, Edit, Map, Problem, apply, entities, entity, new_element, to_yaml, update_document};

fn map(value: Value) -> Map {
    value.as_object().unwrap().clone()
}

/// The offset of the entity with this id.
fn at(text: &str, path: &str, id: &str) -> u32 {
    entities(text, path).unwrap().into_iter().find(|(_, fields)| fields["id"] == id).unwrap().0
}

/// Sets the fields in `changes` on the entity A, and removes those that are null there.
fn update(text: &str, path: &str, changes: &Value) -> Result<String, Problem> {
    let at = at(text, path, "A");
    let mut fields = entity(text, path, at)?;
    for (key, value) in map(changes.clone()) {
        _ = if value.is_null() { fields.shift_remove(&key) } else { fields.insert(key, value) };
    }
    apply(text, path, &[Edit::Update { at, fields }])
}

/// Also as other people save files.
#[track_caller]
fn check(old: &str, new: &str, edit: impl Fn(&str) -> Result<String, Problem>) {
    assert_eq!(edit(old).unwrap(), new);
    if !old.is_empty() && !new.is_empty() {
        let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(edit(&saved(old)).unwrap(), saved(new));
    }
}

#[test]
fn a_field_changes_and_nothing_else() {
    let long = "word ".repeat(24) + "end";
    let folded = format!("x: >- # c\n  {}word\n  word word word word word end", "word ".repeat(18));
    let cases = [
        ("x: a   # c", json!("b"), "x: b   # c"),
        ("x: a", json!("b: c"), "x: \"b: c\""),
        ("x: a", json!("no"), "x: \"no\""),
        ("x: a", json!("3 pumps"), "x: 3 pumps"),
        ("x: 'ä' # c", json!("it's"), "x: 'it''s' # c"),
        ("x: \"a\"", json!("b\nc"), "x: \"b\\nc\""),
        ("x: 1.10", json!("1.2"), "x: 1.2"),
        ("x: # c", json!("a"), "x: a # c"),
        ("x: &unused a", json!("b"), "x: &unused b"),
        ("x: a # c", json!(long), &folded),
        ("x: a # c\n    # d", json!("b\nc\n"), "x: | # c\n  b\n  c\n # d"),
        ("x: | # c\n    a\n\ny: z", json!("b\n c"), "x: |- # c\n    b\n     c\n\ny: z"),
        ("x: >\n  a\n  b", json!("c\nd\n"), "x: >\n  c\n\n  d"),
        ("x: |+ # c\n  a\n\ny: z", json!(" b"), "x: \" b\" # c\ny: z"),
        ("x: a # c", json!(["a", "b"]), "x: [a, b] # c"),
        ("x: [ 'a', 'b' ] # c", json!(["b", "c"]), "x: [ 'b', 'c' ] # c"),
        ("x: [a, b]", json!([]), "x: []"),
        ("x: [a, # c\n  b]", json!(["a", "b", "c"]), "x: [a, # c\n  b,\n  c]"),
        ("x: [\n  a, # c\n  b # d\n]", json!(["b", "e"]), "x: [\n  b, # d\n  e\n]"),
        ("x: [] # c", json!([{"a": "b"}]), "x: # c\n  - a: b"),
        ("x:\n- a # c\n# d\n- b", json!(["b", "a", "e"]), "x:\n# d\n- b\n- a # c\n- e"),
        ("x: # c\n  - a # d\ny: z", json!([]), "x: [] # c\ny: z"),
        ("x:\n  - a: b\n    # c\n    d: e", json!([{"d": "e"}]), "x:\n    # c\n  - d: e"),
        (
            "x:\n  - //t # c",
            json!([{"target": "//t", "cases": ["a::*"]}]),
            "x:\n  - target: //t # c\n    cases: [a::*]",
        ),
        (
            "x:\n  - target: t # c\n    whole: true\n    level: hil\n  - target: u",
            json!([{"target": "s"}, {"target": "t", "cases": ["a[1]"], "level": "hil"}]),
            "x:\n  - target: s\n  - target: t # c\n    cases: [\"a[1]\"]\n    level: hil",
        ),
        (
            "x:\n  target: t # c\n  y: z",
            json!([{"target": "t", "y": "z"}, "u"]),
            "x:\n  - target: t # c\n    y: z\n  - u",
        ),
        ("x: {target: t}", json!([{"target": "t", "whole": true}]), "x: [{target: t, whole: true}]"),
        ("x: {a, b: }", json!({"a": "c", "b": "d"}), "x: {a: c, b: d }"),
        ("# c\nx: a # d\ny: z", Value::Null, "y: z"),
        ("y: z", json!({"a": ["b"]}), "y: z\nx:\n  a: [b]"),
    ];
    for (old, new, expected) in cases {
        for end in ["", "\n", "\n\n# end\n"] {
            let file = |field: &str| format!("# top\nkind: risk\nid: A\n{field}{end}");
            check(&file(old), &file(expected), |text| update(text, "m.yaml", &json!({"x": new})));
        }
    }
}

#[test]
fn scalars_have_the_types_that_the_readers_give_them() {
    let text = "kind: risk\nid: A\ntitle: off\nv: 1.10\nsil: 2\nn:\nc: {whole: yes}\ncustom: {n: 3, v: 1.10}\n";
    let expected = json!({"kind": "risk", "id": "A", "title": "off", "v": "1.10", "sil": "2", "n": null,
        "c": {"whole": true}, "custom": {"n": 3, "v": "1.10"}});
    assert_eq!(entity(text, "m.yaml", 15).unwrap(), map(expected));
    let updated = update(text, "m.yaml", &json!({"sil": 2, "custom": {"n": "3", "v": "1.2"}})).unwrap();
    assert_eq!(updated, text.replace("{n: 3, v: 1.10}", "{n: \"3\", v: \"1.2\"}"));
}

#[test]
fn a_new_entity_follows_the_file() {
    let cases = [
        ("m.yaml", "", "risks:\n  - id: B\n    tags: [t]\n"),
        ("m.yaml", "# c\n", "# c\nrisks:\n  - id: B\n    tags: [t]\n"),
        ("m.yaml", "risks: # c\n", "risks: # c\n  - id: B\n    tags: [t]\n"),
        ("m.yaml", "risks:\n-   id: Z\n\n-   id: A\n", "risks:\n-   id: Z\n\n-   id: A\n\n-   id: B\n    tags: [t]\n"),
        ("m.yaml", "goals:\n- id: A\n", "goals:\n- id: A\nrisks:\n- id: B\n  tags: [t]\n"),
        (
            "m.yaml",
            "risks:\n  - {id: A}\n---\ngoals: []\n",
            "risks:\n  - {id: A}\n  - {id: B, tags: [t]}\n---\ngoals: []\n",
        ),
        ("m.yaml", "{risks: [{id: A}]}\n", "{risks: [{id: A}, {id: B, tags: [t]}]}\n"),
        ("m.yaml", "kind: risk\nid: A\n", "kind: risk\nid: A\n---\nrisks:\n  - id: B\n    tags: [t]\n"),
        (
            "m.json",
            r#"{"risks":[{"id":"\ud83d\ude00"}]}"#,
            r#"{"risks":[{"id":"\ud83d\ude00"},{"id":"B","tags":["t"]}]}"#,
        ),
        (
            "m.json",
            "{\n\t\"risks\": []\n}\n",
            "{\n\t\"risks\": [\n\t\t{\n\t\t\t\"id\": \"B\",\n\t\t\t\"tags\": [\n\t\t\t\t\"t\"\n\t\t\t]\n\t\t}\n\t]\n}\n",
        ),
        (
            "m.json",
            "",
            "{\n  \"risks\": [\n    {\n      \"id\": \"B\",\n      \"tags\": [\n        \"t\"\n      ]\n    }\n  ]\n}\n",
        ),
        ("B.md", "", "---\nid: B\ntags: [t]\n---\n"),
    ];
    let edits = [Edit::Add { section: "risks", fields: map(json!({"id": "B", "tags": ["t"]})) }];
    for (path, old, new) in cases {
        match old.contains('\n') {
            true => check(old, new, |text| apply(text, path, &edits)),
            false => assert_eq!(apply(old, path, &edits).unwrap(), new),
        }
    }
}

#[test]
fn a_removed_entity_takes_its_comments() {
    let cases = [
        ("m.yaml", "risks:\n  # a\n  - id: A\n    # b\n\n  # c\n  - id: B\n", "risks:\n  # c\n  - id: B\n"),
        ("m.yaml", "risks:\n  - id: B\n\n  - id: A\n\n  - id: C\n", "risks:\n  - id: B\n\n  - id: C\n"),
        ("m.yaml", "risks:\n  # all\n\n  - id: A\n\n  - id: B\n", "risks:\n  # all\n\n  - id: B\n"),
        ("m.yaml", "risks:\n- id: A\ngoals: []\n", "risks: []\ngoals: []\n"),
        ("m.yaml", "goals: []\n---\n# a\nkind: risk\nid: A\n---\nrisks: []\n", "goals: []\n---\nrisks: []\n"),
        ("m.json", "{\"risks\": [\n {\"id\": \"B\"},\n {\"id\": \"A\"}\n]}\n", "{\"risks\": [\n {\"id\": \"B\"}\n]}\n"),
        (
            "S.md",
            "---\nid: S\ngoalTable:\n- id: A\n- id: B\n---\nText\n",
            "---\nid: S\ngoalTable:\n- id: B\n---\nText\n",
        ),
        ("A.md", "---\nid: A\n---\nText\n", ""),
    ];
    for (path, old, new) in cases {
        check(old, new, |text| apply(text, path, &[Edit::Remove { at: at(text, path, "A") }]));
    }
}

#[test]
fn an_element_has_a_body() {
    let old = "---\nid: A # c\n---\nOne\n\n---\n";
    assert_eq!(entity(&old.replace('\n', "\r\n"), "A.md", 9).unwrap()[BODY], "One\n\n---\n");
    check(old, "---\nid: A # c\nname: Vent\n---\nTwo\n", |text| {
        update(text, "A.md", &json!({"name": "Vent", BODY: "Two\n"}))
    });
    check(old, old, |text| update(text, "A.md", &json!({BODY: null})));
    check("---\nid: A\n---", "---\nid: A\n---\nText", |text| update(text, "A.md", &json!({BODY: "Text"})));
    assert_eq!(new_element(&map(json!({BODY: "Text\n", "id": "A"}))), "---\nid: A\n---\nText\n");
}

#[test]
fn what_is_not_safe_is_refused_at_its_place() {
    let cases = [
        ("y: &a b\nx: *a", json!("c"), "*a", "comes from an alias"),
        ("x: &a [b]\ny: *a", json!(["c"]), "[b]", "repeats this value"),
        ("x: {b: &a c}\ny: *a", Value::Null, "c}", "repeats this value"),
        ("y: &a {x: b}\n<<: *a", json!("c"), "<<", "`x` comes from a merge key"),
        ("y: &a {x: b}\n<<: *a\nx: c", Value::Null, "kind", "intended data"),
        ("x: [a, # c\n  b]", json!(["a"]), "# c", "lose this comment"),
        ("x:\n  - a # c\n  - b", json!("a"), "# c", "lose this comment"),
    ];
    for (field, new, place, cause) in cases {
        let text = format!("kind: risk\nid: A\n{field}\n");
        let problem = update(&text, "m.yaml", &json!({"x": new})).unwrap_err();
        assert!(text[problem.offset as usize..].starts_with(place) && problem.cause.contains(cause), "{problem:?}");
        assert_eq!(update(&text, "m.yaml", &json!({"z": "a"})).unwrap(), text + "z: a\n");
    }
    let cause = |text, edits: &[Edit]| apply(text, "m.yaml", edits).unwrap_err().cause;
    let add = |section| [Edit::Add { section, fields: Map::new() }];
    assert!(cause("risks: [{id: A}]", &[Edit::Remove { at: 999 }]).contains("no entity"));
    assert!(cause("risks: [{id: A}]", &[Edit::Remove { at: 13 }, Edit::Remove { at: 13 }]).contains("twice"));
    assert!(cause("risks: [", &add("risks")).contains("not valid YAML"));
    assert!(cause("risks: none", &add("risks")).contains("not a list"));
    assert!(cause("", &add("risk")).contains("not a section"));
}

#[test]
fn a_document_is_written_and_updated() {
    let mut value = json!({"n": 1, "words": ["?", "none", "null", "No", "1.10", "1_000", "a, b", ""],
        "cases": [{"case": "a::b[1]", "owner": "?", "done": false}], "text": "a\nb\n", "empty": {}});
    let text = "\"n\": 1\nwords: [\"?\", none, \"null\", \"No\", \"1.10\", \"1_000\", \"a, b\", \"\"]\n\
        cases:\n  - case: a::b[1]\n    owner: \"?\"\n    done: false\ntext: |\n  a\n  b\nempty: {}\n";
    assert_eq!(to_yaml(&value), text);
    value["cases"][0]["owner"] = "REQ-1".into();
    let old = text.replace("\"?\"\n", "\"?\" # c\n");
    check(&old, &old.replace("\"?\" #", "\"REQ-1\" #"), |text| update_document(text, &value));

    let long_key = json!({"k".repeat(2000): {"a": "b"}});
    assert_eq!(Tree::from_yaml(&to_yaml(&long_key)).0.documents().next().unwrap().to_json(), long_key);
}

#[test]
fn rare_notation_survives() {
    let texts = [
        "%YAML 1.2\n--- # c\nx: OLD\n...\n",
        "---\n---\nx: OLD\n---\n",
        "--- {x: OLD}\n",
        "  y: |\n  z: >-\n\n  # c\n  x: OLD\n",
        "? y\n? z\n: [a: b, OLD]\n",
        "&k y: !!map &m\n  !!str 1: !!str OLD\n",
        "y: a\n  ü\nx:\n  # c\n  OLD\n",
        "x: [ a\n   , OLD\n   ]\n",
        "y: |2\n    # text\n  - a\nx:\n- - -\n    - OLD\n",
        "\"x\"\t:\tOLD\t# c\n",
    ];
    for text in texts {
        let new = text.replace("OLD", "NEW");
        let value = Tree::from_yaml(&new).0.documents().next().unwrap().to_json();
        check(text, &new, |text| update_document(text, &value));
    }
}

#[test]
fn all_entities_of_a_large_file_change_at_once() {
    let model = |owner| {
        let entity = |number| json!({"id": format!("REQ-{number}"), "owner": owner});
        json!({"requirements": (0..2000).map(entity).collect::<Value>()})
    };
    for write in [to_yaml, Value::to_string] {
        let old = write(&model("a"));
        let update = |(at, mut fields): (u32, Map)| {
            fields["owner"] = "b".into();
            Edit::Update { at, fields }
        };
        let edits: Vec<_> = entities(&old, "m.yaml").unwrap().into_iter().map(update).collect();
        assert!(apply(&old, "m.yaml", &edits).unwrap() == write(&model("b")));
    }
}
