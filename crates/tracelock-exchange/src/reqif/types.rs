//! The types of a document that is being written: those that it came with, and what has to be added to them.

use foldhash::HashMap;

use super::{Attribute, Datatype, Form, Head, Type, Value, own_id};

pub struct Types {
    pub datatypes: Vec<Datatype>,
    pub types: Vec<Type>,
    positions: HashMap<String, usize>,
}

impl Types {
    /// Without the attributes whose datatype is missing.
    pub fn new(datatypes: Vec<Datatype>, mut types: Vec<Type>) -> Self {
        let is_whole =
            |it: &Attribute| datatypes.iter().any(|known| known.head.id == it.datatype && known.form == it.form);
        types.iter_mut().for_each(|it| it.attributes.retain(is_whole));
        Self { datatypes, positions: types.iter().map(|it| it.head.id.clone()).zip(0..).collect(), types }
    }

    /// The type `id`, if there is one, and else our own of this name.
    pub fn find_or_own(&mut self, id: &str, element: &str, name: &str) -> usize {
        self.positions.get(id).copied().filter(|&at| self.types[at].element == element).unwrap_or_else(|| {
            let head = Head { id: own_id(&[element, name]), name: name.into() };
            *self.positions.entry(head.id.clone()).or_insert_with(|| {
                self.types.push(Type { head, element: element.into(), ..Type::default() });
                self.types.len() - 1
            })
        })
    }

    /// A value of our own attribute `name`, which is added to the type if need be.
    pub fn own_value(&mut self, at: usize, name: &str, form: Form, text: &str) -> Value {
        let id = own_id(&[&self.types[at].head.id, name]);
        if self.types[at].attributes.iter().all(|it| it.head.id != id) {
            let datatype = own_id(&["datatype", form.name()]);
            if self.datatypes.iter().all(|it| it.head.id != datatype) {
                let limits = (form == Form::String).then(|| ("MAX-LENGTH".into(), i32::MAX.to_string().into()));
                let head = Head { id: datatype.clone(), name: format!("tracelock {form}") };
                self.datatypes.push(Datatype {
                    head,
                    form: form.name().into(),
                    limits: Vec::from_iter(limits),
                    values: Vec::new(),
                });
            }
            let head = Head { id: id.clone(), name: name.into() };
            self.types[at].attributes.push(Attribute {
                head,
                form: form.name().into(),
                datatype,
                ..Attribute::default()
            });
        }
        Value { attribute: id, text: text.into() }
    }

    /// `text` as a value of `attribute`, if that can hold it.
    pub fn fit(&self, attribute: &Attribute, text: &str) -> Option<Value> {
        let datatype = self.datatypes.iter().find(|it| it.head.id == attribute.datatype)?;
        let limit = |name: &str| datatype.limits.iter().find(|it| it.0 == name).and_then(|it| it.1.parse::<f64>().ok());
        let is_in_range =
            |number: f64| limit("MIN").is_none_or(|it| number >= it) && limit("MAX").is_none_or(|it| number <= it);
        let fits = match Form::from_name(&attribute.form)? {
            Form::Xhtml => true,
            Form::String => limit("MAX-LENGTH").is_none_or(|most| most <= 0. || text.chars().count() as f64 <= most),
            Form::Integer => text.parse::<i64>().is_ok_and(|number| is_in_range(number as f64)),
            Form::Real => text.parse::<f64>().is_ok_and(|number| number.is_finite() && is_in_range(number)),
            Form::Boolean => matches!(text, "true" | "false" | "1" | "0"),
            Form::Date => text.as_bytes().get(10) == Some(&b'T') && text.len() >= 19 && is_time(text),
            Form::Enumeration => {
                let is_named = |head: &Head, word: &str| head.label().to_lowercase() == word.to_lowercase();
                let find =
                    |word: &str| datatype.values.iter().find(|it| is_named(&it.0, word)).map(|it| it.0.id.as_str());
                let several = || text.split(", ").map(find).collect::<Option<Vec<_>>>().filter(|_| attribute.is_multi);
                let ids = find(text).map(|id| vec![id]).or_else(several)?;
                return Some(Value { attribute: attribute.head.id.clone(), text: ids.join(" ") });
            }
        };
        fits.then(|| Value { attribute: attribute.head.id.clone(), text: text.into() })
    }
}

fn is_time(text: &str) -> bool {
    text.parse::<jiff::Timestamp>().is_ok() || text.parse::<jiff::civil::DateTime>().is_ok()
}
