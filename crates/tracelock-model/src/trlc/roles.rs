//! The table `[trlc]`: what a project's types and fields mean for verification.

use std::path::{Component, Path, PathBuf};

use tracelock_core::Text;
use tracelock_core::source::Located;
use tracelock_core::suggest::one_of;
use tracelock_input::tree::{self, Node};

use super::types::{Form, Member, Type, TypeId, Types};
use crate::Reader;

const KEYS: &[&str] = &[
    "requirements",
    "component_requirements",
    "parents",
    "description",
    "version",
    "levels",
    "configurations",
    "scope",
];
const SCORE_COMPONENT: &str = "ScoreReq.CompReq";
const SCORE_REQUIREMENTS: [&str; 3] = [SCORE_COMPONENT, "ScoreReq.FeatReq", "ScoreReq.AssumedSystemReq"];

pub(super) struct Roles {
    /// With their subtypes.
    pub requirements: Vec<TypeId>,
    /// Without their subtypes. `None` stands for all requirements.
    pub component_requirements: Option<Vec<TypeId>>,
    pub parents: Vec<Text>,
    pub description: Text,
    pub version: Text,
    pub levels: Mapping,
    pub configurations: Mapping,
    /// The files and directories whose requirements the project has to prove. `None` stands for all.
    scope: Option<Vec<PathBuf>>,
}

/// What the values of one field stand for.
#[derive(Default)]
pub(super) struct Mapping {
    pub field: Text,
    names: Vec<(Text, Vec<Located<Text>>)>,
}

impl Mapping {
    /// In free text, capitals are not worth a lost demand.
    pub fn of(&self, value: &str) -> Option<&[Located<Text>]> {
        let loosely = || self.names.iter().find(|(known, _)| known.eq_ignore_ascii_case(value.trim()));
        self.names.iter().find(|(known, _)| known == value).or_else(loosely).map(|(_, names)| names.as_slice())
    }

    pub fn all(&self) -> impl Iterator<Item = &Located<Text>> {
        self.names.iter().flat_map(|(_, names)| names)
    }
}

/// A slip in a name would lower the bar without a word, so each is checked against the types.
struct Checker<'c, 'a> {
    types: &'c Types,
    requirements: Vec<TypeId>,
    reader: &'c mut Reader<'a>,
}

impl Roles {
    pub fn is_in_scope(&self, file: &str) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.iter().any(|path| Path::new(file).starts_with(path)))
    }

    pub fn read(table: Option<Node>, types: &Types, files: &[&str], reader: &mut Reader) -> Self {
        let mut roles = Self {
            requirements: default_requirements(types),
            component_requirements: types.named(SCORE_COMPONENT).map(|id| vec![id]),
            parents: vec!["derived_from".into()],
            description: "description".into(),
            version: "version".into(),
            levels: Mapping::default(),
            configurations: Mapping::default(),
            scope: None,
        };
        let entries = table.and_then(|table| reader.mapping(table, "`trlc`")).unwrap_or_default();
        let mut checker = Checker { types, reader, requirements: Vec::new() };
        if let Some(node) = tree::get(&entries, "requirements") {
            roles.requirements = checker.record_types(node, "requirements", "a record type", |_| true);
        }
        checker.requirements = (0..types.all.len()).filter(|&id| types.is_one_of(id, &roles.requirements)).collect();
        for entry in &entries {
            let (key, node) = (entry.key, entry.value);
            match key {
                "requirements" => {}
                "component_requirements" => {
                    let fits = |id| types.is_one_of(id, &roles.requirements) && types.all[id].form != Form::Abstract;
                    roles.component_requirements =
                        Some(checker.record_types(node, key, "a requirement type that can have records", fits));
                }
                "parents" => {
                    roles.parents = node
                        .one_or_many()
                        .filter_map(|it| checker.field(it, key, "holds references", |it| refers(types, &it.of)))
                        .collect()
                }
                "description" | "version" => {
                    let field = checker.field(node, key, "holds one text or number", is_scalar).unwrap_or_default();
                    *(if key == "version" { &mut roles.version } else { &mut roles.description }) = field;
                }
                "levels" => roles.levels = checker.mapping(node, key, true),
                "configurations" => roles.configurations = checker.mapping(node, key, false),
                "scope" => roles.scope = Some(node.one_or_many().filter_map(|it| checker.place(it, files)).collect()),
                _ => checker.reader.unknown_key(entry, "`[trlc]`", KEYS),
            }
        }
        roles
    }
}

/// S-CORE's three, and what a project derives from their abstract bases itself.
fn default_requirements(types: &Types) -> Vec<TypeId> {
    let is_of_score = |id: TypeId| types.all[id].name.starts_with("ScoreReq.");
    let is_base = |id: TypeId| is_of_score(id) && types.all[id].form == Form::Abstract;
    let own = (0..types.all.len()).filter(|&id| !is_of_score(id) && types.all[id].parent.is_some_and(is_base));
    SCORE_REQUIREMENTS.iter().filter_map(|name| types.named(name)).chain(own).collect()
}

fn refers(types: &Types, of: &Type) -> bool {
    match of {
        Type::Tuple(id) => types.all[*id].members.iter().any(|member| refers(types, &member.of)),
        _ => matches!(of, Type::Record(_) | Type::Markup),
    }
}

fn is_scalar(member: &Member) -> bool {
    member.bounds.is_none() && !matches!(member.of, Type::Tuple(_))
}

impl<'c> Checker<'c, '_> {
    /// Of the requirement types.
    fn members(&self) -> impl Iterator<Item = &'c Member> + Clone + use<'c> {
        let types = self.types;
        self.requirements.clone().into_iter().flat_map(move |id| &types.all[id].members)
    }

    fn record_types(&mut self, node: Node, key: &str, what: &str, fits: impl Fn(TypeId) -> bool) -> Vec<TypeId> {
        let (names, types) = (self.reader.names(node, key), self.types);
        let known = || {
            (0..types.all.len()).filter(|&id| types.all[id].is_record() && fits(id)).map(|id| (id, &types.all[id].name))
        };
        if names.is_empty() {
            self.reader.fail(node.offset(), format!("`{key}` names no type"), "name one, or remove the line");
        }
        let find = |Located { value, span }: Located<Text>| {
            let found = known().find(|(_, name)| *name == value);
            if found.is_none() {
                let qualified = known().find(|(_, name)| name.rsplit('.').next() == Some(&value));
                let fix = one_of(qualified.map_or(&value, |(_, name)| name), known().map(|(_, name)| name));
                self.reader.fail(span.offset, format!("no `.rsl` file declares {value} as {what}"), fix);
            }
            found.map(|(id, _)| id)
        };
        names.into_iter().filter_map(find).collect()
    }

    fn place(&mut self, node: Node, files: &[&str]) -> Option<PathBuf> {
        let written = self.reader.text(node, "scope")?;
        let path: PathBuf = Path::new(written).components().filter(|part| *part != Component::CurDir).collect();
        if !files.iter().any(|file| Path::new(file).starts_with(&path)) {
            self.reader.fail(node.offset(), format!("the model has no TRLC file at {written}"), one_of(written, files));
        }
        Some(path)
    }

    fn field(&mut self, node: Node, key: &str, demand: &str, fits: impl Fn(&Member) -> bool) -> Option<Text> {
        let name = self.reader.text(node, key)?;
        self.check_field(name, node.offset(), demand, fits).then(|| name.into())
    }

    fn check_field(&mut self, name: &str, offset: u32, demand: &str, fits: impl Fn(&Member) -> bool) -> bool {
        let known: std::collections::BTreeSet<_> =
            self.members().filter(|it| fits(it)).map(|it| it.name.as_str()).collect();
        if !known.contains(name) {
            self.reader.fail(
                offset,
                format!("no requirement type has a field `{name}` that {demand}"),
                one_of(name, &known),
            );
        }
        known.contains(name)
    }

    /// With `is_single`, a record has one value, and that stands for one name.
    fn mapping(&mut self, node: Node, key: &str, is_single: bool) -> Mapping {
        let fields = self.reader.mapping(node, &format!("`{key}`")).unwrap_or_default();
        if let Some(second) = fields.get(1) {
            self.reader.fail(second.key_offset, format!("`{key}` goes by two fields"), "keep one");
        }
        let (demand, fits): (_, fn(&Member) -> bool) = match is_single {
            true => ("holds one value", is_scalar),
            false => ("holds plain values", |member| !matches!(member.of, Type::Tuple(_))),
        };
        let Some(field) = fields.first().filter(|field| self.check_field(field.key, field.key_offset, demand, fits))
        else {
            return Mapping::default();
        };
        let members = self.members();
        let named = || members.clone().filter(|member| member.name == field.key);
        if let Some(misfit) = named().find(|member| !fits(member)) {
            self.reader.fail(
                field.key_offset,
                format!("in one of the types, `{}` is no field that {demand}", misfit.name),
                "name another field",
            );
        }
        let values = |member: &Member| match member.of {
            Type::Enum(id) => Some(self.types.all[id].literals.iter().map(Text::as_str).collect()),
            Type::Boolean => Some(vec!["true", "false"]),
            _ => None,
        };
        let known: Option<Vec<Vec<&str>>> = named().map(values).collect();
        let known: Option<std::collections::BTreeSet<_>> = known.map(|lists| lists.concat().into_iter().collect());
        let mut mapping = Mapping { field: field.key.into(), names: Vec::new() };
        for entry in self.reader.mapping(field.value, &format!("`{}`", field.key)).unwrap_or_default() {
            if let Some(known) = known.as_ref().filter(|known| !known.contains(entry.key)) {
                self.reader.fail(
                    entry.key_offset,
                    format!("`{}` is not a value of `{}`", entry.key, field.key),
                    one_of(entry.key, known),
                );
            }
            let names = if is_single {
                self.reader.located(entry.value, entry.key).into_iter().collect()
            } else {
                self.reader.names(entry.value, entry.key)
            };
            if names.is_empty() {
                self.reader.fail(
                    entry.key_offset,
                    format!("`{}` stands for nothing", entry.key),
                    "name something, or remove the line",
                );
            }
            mapping.names.push((entry.key.into(), names));
        }
        mapping
    }
}
