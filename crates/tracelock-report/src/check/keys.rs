//! Finds keys that an object has twice. Parsers disagree on which one counts, so a report could say two things.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

pub(super) fn repeated(text: &str) -> serde_json::Result<Vec<String>> {
    let mut found = Vec::new();
    let mut json = serde_json::Deserializer::from_str(text);
    Search(&mut found).deserialize(&mut json)?;
    json.end().map(|()| found)
}

#[derive(serde::Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

struct Search<'f>(&'f mut Vec<String>);

impl<'de> DeserializeSeed<'de> for Search<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($($type:ty)?))+) => {
        $(fn $method<E>(self $(, _: $type)?) -> Result<(), E> {
            Ok(())
        })+
    };
}

impl<'de> Visitor<'de> for Search<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    accept! { visit_unit() visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str) }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Search(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut keys: Vec<Key> = Vec::with_capacity(16);
        while let Some(key) = entries.next_key()? {
            keys.push(key);
            entries.next_value_seed(Search(self.0))?;
        }
        keys.sort_unstable();
        self.0.extend(keys.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0].0.to_string()));
        Ok(())
    }
}
