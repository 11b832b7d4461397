//! TOML to a tree, so that settings are read by the same code as YAML's `config`.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Content, Problem, Tree};

impl<'t> Tree<'t> {
    pub fn from_toml(text: &'t str) -> Result<Self, Problem> {
        let table = DeTable::parse(text).map_err(|error| Problem {
            offset: error.span().map_or(0, |span| span.start as u32),
            cause: format!("this is not valid TOML: {}", error.message()),
            fix: "put text in quotes, and set each key once",
        })?;
        let mut tree = Tree { slots: Vec::new(), roots: vec![0] };
        tree.add_toml(&Spanned::new(table.span(), DeValue::Table(table.into_inner())), text);
        Ok(tree)
    }

    fn add_toml(&mut self, value: &Spanned<DeValue<'t>>, text: &'t str) {
        let content = match value.get_ref() {
            DeValue::String(string) => Content::Quoted(string.clone()),
            DeValue::Array(_) => Content::List,
            DeValue::Table(_) => Content::Mapping,
            _ => Content::Plain(text[value.span()].into()),
        };
        let index = self.push(content, value.span().start as u32);
        match value.get_ref() {
            DeValue::Array(items) => items.iter().for_each(|item| self.add_toml(item, text)),
            DeValue::Table(table) => {
                for (key, value) in table {
                    self.push(Content::Quoted(key.get_ref().clone()), key.span().start as u32);
                    self.add_toml(value, text);
                }
            }
            _ => {}
        }
        self.close(index);
    }
}
