//! `applies_when`: features, joined by `not`, `and`, `or` and parentheses.

use std::iter::Peekable;

use super::{EntityId, Kind, Model};

const MAX_DEPTH: usize = 100;

#[derive(Debug)]
pub enum Condition {
    Feature(EntityId),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Condition {
    /// The error says what is wrong with `text`.
    pub fn parse(text: &str, model: &Model) -> Result<Self, String> {
        // A feature's name may hold spaces, or be a word such as `Not`.
        if let Some(feature) = model.resolve(text, &[Kind::Feature]) {
            return Ok(Self::Feature(feature));
        }
        let spaced = text.replace('(', " ( ").replace(')', " ) ");
        let mut parser = Parser { words: spaced.split_whitespace().peekable(), model };
        let condition = parser.any(0)?;
        parser.words.next().map_or(Ok(condition), |word| Err(format!("`and` or `or` is missing before `{word}`")))
    }

    pub fn holds(&self, features: &[EntityId]) -> bool {
        match self {
            Self::Feature(feature) => features.contains(feature),
            Self::Not(inner) => !inner.holds(features),
            Self::All(parts) => parts.iter().all(|part| part.holds(features)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(features)),
        }
    }
}

struct Parser<'a> {
    words: Peekable<std::str::SplitWhitespace<'a>>,
    model: &'a Model,
}

impl Parser<'_> {
    fn take(&mut self, keyword: &str) -> bool {
        self.words.next_if(|word| word.eq_ignore_ascii_case(keyword)).is_some()
    }

    fn joined_by(
        &mut self,
        keyword: &str,
        part: impl Fn(&mut Self) -> Result<Condition, String>,
    ) -> Result<Vec<Condition>, String> {
        let mut parts = vec![part(self)?];
        while self.take(keyword) {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn any(&mut self, depth: usize) -> Result<Condition, String> {
        let all = |parser: &mut Self| parser.joined_by("and", |parser| parser.operand(depth)).map(Condition::All);
        self.joined_by("or", all).map(Condition::Any)
    }

    fn operand(&mut self, depth: usize) -> Result<Condition, String> {
        if depth > MAX_DEPTH {
            return Err(format!("it is nested more than {MAX_DEPTH} deep"));
        }
        if self.take("not") {
            return Ok(Condition::Not(Box::new(self.operand(depth + 1)?)));
        }
        if self.take("(") {
            let inner = self.any(depth + 1)?;
            return if self.take(")") { Ok(inner) } else { Err("a `)` is missing".into()) };
        }
        match self.words.next() {
            None => Err("a feature is missing at its end".into()),
            Some(word) if [")", "and", "or"].iter().any(|keyword| word.eq_ignore_ascii_case(keyword)) => {
                Err(format!("a feature is missing before `{word}`"))
            }
            Some(name) => self.model.lookup(name, &[Kind::Feature]).map(Condition::Feature),
        }
    }
}
