//! ReqIF 1.0 to 1.2, as far as it concerns requirements.

mod build;
mod hierarchy;
mod place;
mod read;
mod rich_text;
mod table;
mod types;
mod write;
mod xml;

use std::path::PathBuf;

pub use build::build;
use foldhash::HashSet;
use rayon::prelude::*;
pub use read::read;
use serde::{Deserialize, Serialize};
pub use table::table;
use tracelock_core::{Text, named_enum};
use tracelock_input::files::slashed;
use tracelock_project::{Error, read_text};
pub use write::{to_archive, to_xml};

pub const KEPT_SUFFIX: &str = ".reqif.jsonl";
/// What the identifiers start with that an export makes up.
const OWN: &str = "tracelock-";
/// The columns for what is no attribute.
const LONG_NAME: &str = "LONG-NAME";
const DESC: &str = "DESC";
const HIERARCHY: &str = "SPEC-HIERARCHY";

named_enum! {
    pub enum Form {
        String = "STRING",
        Xhtml = "XHTML",
        Enumeration = "ENUMERATION",
        Integer = "INTEGER",
        Real = "REAL",
        Boolean = "BOOLEAN",
        Date = "DATE",
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Head {
    pub id: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Datatype {
    #[serde(flatten)]
    pub head: Head,
    pub form: Text,
    /// Such as `MAX-LENGTH`.
    pub limits: Vec<(Text, Text)>,
    /// The values of an enumeration, each with its `KEY`.
    pub values: Vec<(Head, Text)>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Attribute {
    #[serde(flatten)]
    pub head: Head,
    pub form: Text,
    pub datatype: String,
    pub is_multi: bool,
    #[serde(skip)]
    pub default: Option<Value>,
    /// The field that it was taken for, and the key under which a value that no field took is kept.
    pub field: Option<Text>,
    pub custom: Text,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Type {
    #[serde(flatten)]
    pub head: Head,
    /// Such as `SPEC-OBJECT-TYPE`.
    pub element: Text,
    pub attributes: Vec<Attribute>,
    /// For a type of relation, the key that its links went to.
    pub key: Option<Text>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Value {
    pub attribute: String,
    /// For an enumeration, the identifiers of its values with a space between.
    pub text: String,
}

/// An object, a relation or a specification.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Element {
    pub id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip)]
    pub description: String,
    #[serde(rename = "type")]
    pub type_id: String,
    /// Of an object only its foreign id is kept, since the model has the rest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Value>,
    /// The id that an object has in the model.
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub entity: Text,
    /// The name of the attribute that held an object's title.
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub title_in: Text,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub source: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target: String,
}

/// A place in a specification. A parent comes before its children.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Node {
    pub id: String,
    pub object: String,
    /// The identifier of a node or of a specification.
    pub parent: String,
}

#[derive(Debug, Default)]
pub struct Document {
    pub datatypes: Vec<Datatype>,
    pub types: Vec<Type>,
    pub objects: Vec<Element>,
    pub relations: Vec<Element>,
    pub specifications: Vec<Element>,
    pub nodes: Vec<Node>,
    /// Whether nesting was taken for a link to the parent.
    pub nesting_links: bool,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Line<D, T, E, N> {
    NestingLinks(bool),
    Datatype(D),
    Type(T),
    Object(E),
    Relation(E),
    Specification(E),
    Node(N),
}

impl Document {
    /// One JSON value on each line, so that version control shows what changed.
    pub fn to_lines(&self) -> String {
        let lines: Vec<_> = std::iter::once(Line::NestingLinks(self.nesting_links))
            .chain(self.datatypes.iter().map(Line::Datatype))
            .chain(self.types.iter().map(Line::Type))
            .chain(self.objects.iter().map(Line::Object))
            .chain(self.relations.iter().map(Line::Relation))
            .chain(self.specifications.iter().map(Line::Specification))
            .chain(self.nodes.iter().map(Line::Node))
            .collect();
        lines.par_iter().map(|line| serde_json::to_string(line).unwrap_or_default() + "\n").collect()
    }

    /// All that imports have kept in these directories, as one document.
    pub fn kept_in(directories: impl IntoIterator<Item = PathBuf>) -> Result<Self, Error> {
        let entries = directories.into_iter().filter_map(|directory| directory.read_dir().ok()).flatten().flatten();
        let mut paths: Vec<_> =
            entries.map(|entry| entry.path()).filter(|it| slashed(it).ends_with(KEPT_SUFFIX)).collect();
        paths.sort();
        let mut all = Self::default();
        for path in paths {
            let source = read_text(&path, &slashed(&path))?;
            for (line, number) in source.text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
                let fix = "restore the file from version control";
                let damaged = |_| Error::Usage(format!("{}:{number}: this line is damaged; {fix}", source.path));
                match serde_json::from_str(line).map_err(damaged)? {
                    Line::NestingLinks(links) => all.nesting_links |= links,
                    Line::Datatype(it) => all.datatypes.push(it),
                    Line::Type(it) => all.types.push(it),
                    Line::Object(it) => all.objects.push(it),
                    Line::Relation(it) => all.relations.push(it),
                    Line::Specification(it) => all.specifications.push(it),
                    Line::Node(it) => all.nodes.push(it),
                }
            }
        }
        all.drop_repeats();
        Ok(all)
    }

    /// A delivery may be partial. The `entities` that it lacks are still in the model, and keep their identifiers.
    pub fn with_those_of(mut self, earlier: Self, entities: &[Text]) -> Self {
        if entities.is_empty() {
            return self;
        }
        let entities: HashSet<_> = entities.iter().collect();
        let objects: Vec<_> = earlier.objects.into_iter().filter(|it| entities.contains(&it.entity)).collect();
        let ids: HashSet<_> = objects.iter().map(|it| it.id.clone()).collect();
        self.relations
            .extend(earlier.relations.into_iter().filter(|it| ids.contains(&it.source) || ids.contains(&it.target)));
        self.nodes.extend(earlier.nodes.into_iter().filter(|it| ids.contains(&it.object)));
        let parents: HashSet<_> = self.nodes.iter().map(|it| &it.parent).collect();
        self.specifications.extend(earlier.specifications.into_iter().filter(|it| parents.contains(&it.id)));
        self.objects.extend(objects);
        self.types.extend(earlier.types);
        self.datatypes.extend(earlier.datatypes);
        self.drop_repeats();
        self
    }

    /// The files of one archive, or of one tool, share their types and may share objects.
    fn drop_repeats(&mut self) {
        fn keep_first<T>(list: &mut Vec<T>, id: impl Fn(&T) -> &str) {
            let mut seen = HashSet::default();
            let mut is_first = list.iter().map(|it| seen.insert(id(it))).collect::<Vec<_>>().into_iter();
            list.retain(|_| is_first.next().unwrap_or(true));
        }
        let mut types: Vec<Type> = Vec::new();
        for next in std::mem::take(&mut self.types) {
            match types.iter_mut().find(|known| known.head.id == next.head.id) {
                Some(known) => known.attributes.extend(next.attributes),
                None => types.push(next),
            }
        }
        types.iter_mut().for_each(|it| keep_first(&mut it.attributes, |it| &it.head.id));
        self.types = types;
        keep_first(&mut self.datatypes, |it| &it.head.id);
        keep_first(&mut self.nodes, |it| &it.id);
        for list in [&mut self.objects, &mut self.relations, &mut self.specifications] {
            keep_first(list, |it| &it.id);
        }
    }
}

impl Head {
    /// Where a tool gives no name, the identifier has to do.
    fn label(&self) -> &str {
        if self.name.is_empty() { &self.id } else { &self.name }
    }
}

/// An identifier that depends on nothing but `parts`.
fn own_id(parts: &[&str]) -> String {
    format!("{OWN}{}", &blake3::hash(parts.join("\0").as_bytes()).to_hex()[..32])
}
