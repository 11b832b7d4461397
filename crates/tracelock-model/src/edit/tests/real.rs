//! Whole models, with the offsets that the readers give.

use std::path::Path;

use tracelock_core::source::SourceFile;

use crate::edit::{Edit, apply, entities};
use crate::markdown;

/// Returns the number of entities below `path`.
fn edit_all(path: &Path) -> usize {
    if let Ok(children) = path.read_dir() {
        return children.map(|child| edit_all(&child.unwrap().path())).sum();
    }
    let name = path.to_str().unwrap();
    let is_model = crate::definitions::rewrite::has_extension(name, &["yaml", "yml", "json", "md"]);
    let Some(source) = is_model.then(|| tracelock_input::text::read(path, name).ok()).flatten() else { return 0 };
    let offsets = offsets(&source);
    if offsets.is_empty() {
        return 0;
    }
    let (text, all) = (&source.text, entities(&source.text, name).unwrap_or_else(|it| panic!("{name}: {it:?}")));
    for &at in &offsets {
        let edited = |edit| apply(text, name, &[edit]).unwrap_or_else(|it| panic!("{name}: {it:?}"));
        let mut fields = all[&at].clone();
        assert_eq!(&edited(Edit::Update { at, fields: fields.clone() }), text, "{name}");
        fields.insert("status".into(), "changed".into());
        let new = edited(Edit::Update { at, fields });
        // In JSON, the line above a new one gains a comma.
        let (text, new) = (text.replace(',', ""), new.replace(',', ""));
        let same = text.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
        assert!(new.lines().nth(same).unwrap().contains("changed"), "{name}");
        let rest: Vec<_> = new.lines().skip(same + 1).collect();
        assert!(text.lines().collect::<Vec<_>>().ends_with(&rest), "{name}");
        edited(Edit::Remove { at });
    }
    offsets.len()
}

fn offsets(source: &SourceFile) -> Vec<u32> {
    let part = match markdown::is_markdown(&source.path) {
        true => markdown::read(source, 0, markdown::Context { path: "element.md", ids: &Default::default() }),
        false => crate::yaml::read(source, 0, Path::new("")),
    };
    part.entities.iter().map(|entity| entity.span.offset).collect()
}

fn from_workspace(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

#[test]
fn each_entity_of_the_examples_can_be_edited() {
    assert!(edit_all(&from_workspace("examples")) > 20);
}

#[test]
#[ignore = "needs ../shared"]
fn each_entity_of_the_corpus_can_be_edited() {
    assert!(edit_all(&from_workspace("../shared/corpus")) > 100);
}
