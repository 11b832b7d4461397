//! A document as a table: a row for each object, and a column for each name of an attribute or a type of relation.

use foldhash::HashMap;
use tracelock_core::Text;
use tracelock_core::model::Kind;
use tracelock_core::text::{counted, listed};

use super::{DESC, Document, Form, HIERARCHY, LONG_NAME, OWN, Value, place};
use crate::fields;
use crate::import::table::{self, Column, Role, Row, Table};
use crate::import::{OBJECT_TYPE, SPECIFICATION};
use crate::mapping::Mapping;

const UNNAMED_RELATION: &str = "Related to";

#[derive(Default)]
struct Headings {
    names: Vec<String>,
    positions: HashMap<String, usize>,
}

impl Headings {
    fn position(&mut self, name: &str) -> usize {
        self.positions.get(name).copied().unwrap_or_else(|| {
            self.names.push(name.into());
            *self.positions.entry(name.into()).or_insert(self.names.len() - 1)
        })
    }
}

fn add(cells: &mut Vec<(usize, String)>, column: usize, text: String) {
    match cells.iter_mut().find(|cell| cell.0 == column) {
        _ if text.is_empty() => {}
        Some((_, known)) if known.split(", ").any(|it| it == text) => {}
        Some((_, known)) => known.extend([", ", &text]),
        None => cells.push((column, text)),
    }
}

/// Takes the objects' values out of `document`, and notes in it what became of each part.
pub fn table(
    document: &mut Document,
    earlier: &Document,
    shown: &str,
    mapping: &Mapping,
    warnings: &mut Vec<String>,
) -> Table {
    let values: Vec<_> = document.objects.iter_mut().map(|object| std::mem::take(&mut object.values)).collect();
    let mut headings = Headings::default();
    let mut cells = attribute_cells(document, values, &mut headings);
    let [nesting, type_column, specification_column] =
        [HIERARCHY, OBJECT_TYPE, SPECIFICATION].map(|name| headings.position(&format!("({name})")));
    let relation_types = document.types.iter().filter(|it| it.element == "SPEC-RELATION-TYPE");
    let names: HashMap<_, _> = relation_types.clone().map(|it| (it.head.id.as_str(), it.head.name.as_str())).collect();
    let mut relation_column = |type_id: &str| {
        headings.position(names.get(type_id).filter(|name| !name.is_empty()).unwrap_or(&UNNAMED_RELATION))
    };
    let type_columns: HashMap<_, _> =
        relation_types.map(|it| (it.head.id.clone(), relation_column(&it.head.id))).collect();
    let relation_columns: Vec<_> = document.relations.iter().map(|it| relation_column(&it.type_id)).collect();
    let mut columns = table::columns(&headings.names, mapping);
    if mapping.column(HIERARCHY).is_none() {
        columns[nesting].role = Role::Field { field: "refines", rank: 0 };
    }
    let links = type_columns.values().chain(&relation_columns);
    for &at in links {
        if columns[at].field().is_some_and(|field| fields::relation(field).is_none()) {
            columns[at].role = Role::Custom;
        }
    }

    let positions: HashMap<&str, usize> = document.objects.iter().map(|it| it.id.as_str()).zip(0..).collect();
    let (standings, missing) = place::standings(document, &positions);
    let prefixes: Vec<_> = document.specifications.iter().map(|it| place::prefix(document, it)).collect();
    let [id_columns, title_columns] = ["id", "title"].map(|field| table::ranked(&columns, field));
    let first = |among: &[usize], cells: &[(usize, String)]| {
        among.iter().find_map(|at| cells.iter().position(|it| it.0 == *at))
    };
    let want = |(cells, standing): (&Vec<(usize, String)>, &place::Standing)| {
        let foreign = first(&id_columns, cells).map_or("", |at| &cells[at].1);
        let is_number = !foreign.is_empty() && foreign.bytes().all(|byte| byte.is_ascii_digit());
        Text::from(standing.specification.filter(|_| is_number).map_or("", |at| prefixes[at])) + foreign
    };
    let wants: Vec<_> = cells.iter().zip(&standings).map(want).collect();
    let ids = place::ids(&document.objects, &wants, earlier);
    let types: HashMap<_, _> = document.types.iter().map(|it| (it.head.id.as_str(), &it.head)).collect();
    let type_names: Vec<_> =
        document.objects.iter().map(|it| types.get(it.type_id.as_str()).map_or("", |it| &it.name)).collect();
    let kinds: HashMap<_, _> =
        types.values().map(|it| (it.name.as_str(), (mapping.kind(&it.name), mapping.ignores_kind(&it.name)))).collect();
    let kind_of = |at: usize| kinds.get(type_names[at]).copied().unwrap_or_default();

    let text_columns = table::ranked(&columns, "description");
    let has_text: Vec<_> = cells.iter().map(|cells| first(&text_columns, cells).is_some()).collect();
    let mut worded_parents = std::collections::BTreeSet::new();
    for (at, (cells, standing)) in cells.iter_mut().zip(&standings).enumerate() {
        let kind = |at| kind_of(at).0.unwrap_or(Kind::Requirement);
        let mut above = std::iter::successors(standing.parent, |&parent| standings[parent].parent);
        let parent = above.find(|&parent| !kind_of(parent).1);
        let parent = parent.filter(|&it| kind(at) == Kind::Requirement && kind(it) <= Kind::Requirement);
        parent.into_iter().for_each(|parent| add(cells, nesting, ids[parent].to_string()));
        worded_parents.extend(parent.filter(|&it| has_text[it] && kind(it) == Kind::Requirement));
        if kind_of(at).0.is_none() {
            add(cells, type_column, type_names[at].into());
        }
        let specification =
            standing.specification.map(|at| &document.specifications[at]).filter(|it| !it.id.starts_with(OWN));
        specification.into_iter().for_each(|it| add(cells, specification_column, it.name.clone()));
    }
    let mut foreign = Vec::new();
    for (relation, &column) in document.relations.iter().zip(&relation_columns) {
        let known = || earlier.objects.iter().find(|it| it.id == relation.target).map(|it| it.entity.as_str());
        let target = positions.get(relation.target.as_str()).map(|&at| ids[at].as_str()).or_else(known);
        match positions.get(relation.source.as_str()) {
            Some(&source) => add(&mut cells[source], column, target.unwrap_or(&relation.target).into()),
            None => foreign.push(&relation.id),
        }
    }
    let renamed = (0..ids.len())
        .filter(|&at| !wants[at].is_empty() && ids[at] == document.objects[at].id && ids[at] != wants[at]);
    let renamed: Vec<_> = renamed.map(|at| &wants[at]).collect();
    if let Some(example) = renamed.first() {
        let objects = counted(renamed.len(), "object");
        warnings
            .push(format!("{shown}: the IDENTIFIER is the id of {objects} without a unique id, such as `{example}`"));
    }
    if let Some(&example) = worded_parents.first().filter(|_| mapping.column(HIERARCHY).is_none()) {
        warnings.push(format!(
            "{shown}: {} with a text of its own, such as {}, will be verified by what is nested in it; \
             choose with --map {HIERARCHY}=refines or --map {HIERARCHY}=ignore",
            counted(worded_parents.len(), "object"),
            ids[example]
        ));
    }
    if missing > 0 {
        warnings.push(format!("{shown}: the hierarchy lists {} that the file lacks", counted(missing, "object")));
    }
    if !foreign.is_empty() {
        warnings
            .push(format!("{shown}: relations from objects that the file lacks were left out: {}", listed(foreign)));
    }

    let (mut rows, mut notes) = (Vec::new(), Vec::new());
    for (at, mut cells) in cells.into_iter().enumerate() {
        // A LONG-NAME that only repeats the id or the title says nothing.
        let is_name = |column: usize| columns[column].heading == LONG_NAME;
        let name = &document.objects[at].name;
        if *name == ids[at] || cells.iter().any(|it| it.1 == *name && !is_name(it.0) && title_columns.contains(&it.0)) {
            cells.retain(|cell| !is_name(cell.0));
        }
        let title_in = first(&title_columns, &cells).map(|at| Text::from(&columns[cells[at].0].heading));
        let id_cell = first(&id_columns, &cells).filter(|_| ids[at] == wants[at]).map(|at| cells.remove(at));
        notes.push((title_in.unwrap_or_default(), id_cell));
        let (place, (kind, is_ignored)) = (Text::from("object ") + &document.objects[at].id, kind_of(at));
        let is_deleted = cells
            .iter()
            .any(|(at, text)| columns[*at].heading == "ReqIF.ForeignDeleted" && matches!(text.as_str(), "true" | "1"));
        let row = Row { place, id: ids[at].clone(), kind: kind.unwrap_or(Kind::Requirement), cells };
        rows.extend((!is_ignored && !is_deleted).then_some((standings[at].order.unwrap_or(usize::MAX), row)));
    }
    rows.sort_by_key(|(order, _)| *order);
    let rows: Vec<_> = rows.into_iter().map(|(_, row)| row).collect();
    table::join_namesakes(&mut columns, &rows);

    for ((object, id), (title_in, id_cell)) in document.objects.iter_mut().zip(ids).zip(notes) {
        (object.entity, object.title_in) = (id, title_in);
        object.values.extend(id_cell.map(|(at, text)| Value { attribute: columns[at].heading.clone(), text }));
    }
    document.nesting_links = columns[nesting].field().is_some();
    note_meanings(document, &columns, &headings, &type_columns);
    Table { place: shown.into(), columns, rows }
}

fn attribute_cells(document: &Document, values: Vec<Vec<Value>>, headings: &mut Headings) -> Vec<Vec<(usize, String)>> {
    let words = document.datatypes.iter().flat_map(|it| &it.values).map(|(head, _)| (head.id.as_str(), head.label()));
    let words: HashMap<_, _> = words.collect();
    let (mut attributes, mut defaults) = (HashMap::default(), HashMap::<&str, Vec<_>>::default());
    for object_type in document.types.iter().filter(|it| it.element == "SPEC-OBJECT-TYPE") {
        for attribute in &object_type.attributes {
            let is_enumeration = attribute.form == Form::Enumeration.name();
            attributes.insert(attribute.head.id.as_str(), (headings.position(attribute.head.label()), is_enumeration));
            let default = attribute.default.as_ref().map(|it| (&attribute.head.id, &it.text));
            defaults.entry(&object_type.head.id).or_default().extend(default);
        }
    }
    let [name, description] = [LONG_NAME, DESC].map(|heading| headings.position(heading));
    let row = |(object, mut values): (&super::Element, Vec<Value>)| {
        for &(attribute, text) in defaults.get(object.type_id.as_str()).into_iter().flatten() {
            if values.iter().all(|value| value.attribute != *attribute) {
                values.push(Value { attribute: attribute.clone(), text: text.clone() });
            }
        }
        let mut cells = Vec::with_capacity(values.len() + 3);
        for Value { attribute, text } in values {
            let known = attributes.get(attribute.as_str()).copied();
            match known.unwrap_or_else(|| (headings.position(&attribute), false)) {
                (column, true) => {
                    text.split(' ').for_each(|id| add(&mut cells, column, words.get(id).unwrap_or(&id).to_string()))
                }
                (column, false) => add(&mut cells, column, text),
            }
        }
        add(&mut cells, name, object.name.clone());
        add(&mut cells, description, object.description.clone());
        cells
    };
    document.objects.iter().zip(values).map(row).collect()
}

/// An export puts each field back where it came from.
fn note_meanings(document: &mut Document, columns: &[Column], headings: &Headings, relations: &HashMap<String, usize>) {
    for spec_type in &mut document.types {
        let key = |column: &Column| column.field().map_or(column.custom.clone(), Text::from);
        spec_type.key = relations.get(&spec_type.head.id).map(|&at| key(&columns[at]));
        for attribute in spec_type.attributes.iter_mut().filter(|_| spec_type.element == "SPEC-OBJECT-TYPE") {
            let Some(column) = headings.positions.get(attribute.head.label()).map(|&at| &columns[at]) else { continue };
            (attribute.field, attribute.custom) = (column.field().map(Text::from), column.custom.clone());
        }
    }
}
