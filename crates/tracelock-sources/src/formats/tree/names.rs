//! Interned element and attribute names.

use foldhash::HashMap;

pub type Name = u32;

#[derive(Default)]
pub struct Names {
    numbers: HashMap<Box<str>, Name>,
    texts: Vec<Box<str>>,
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        self.find(text).unwrap_or_else(|| {
            let name = self.texts.len() as Name;
            self.texts.push(text.into());
            self.numbers.insert(text.into(), name);
            name
        })
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.numbers.get(text).copied()
    }

    pub fn text(&self, name: Name) -> &str {
        &self.texts[name as usize]
    }

    pub fn count(&self) -> usize {
        self.texts.len()
    }
}
