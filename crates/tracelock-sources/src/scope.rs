//! The units of one source, and whether a quote is one of them.

use foldhash::HashMap;
use tracelock_core::documents::{Quote, Source};

use crate::formats::{Document, Unit, normalise};

pub(crate) struct Scope<'d> {
    pub source: &'d Source,
    pub document: &'d dyn Document,
    pub units: Vec<Unit>,
    by_location: HashMap<String, usize>,
    by_text: std::sync::OnceLock<HashMap<String, Vec<usize>>>,
}

/// Why a quote does not hold.
pub(crate) struct Miss {
    pub why: String,
    /// The one unit that its selector leads to.
    pub hit: Option<Unit>,
}

impl<'d> Scope<'d> {
    /// The error says what is wrong and, behind a `; `, what to do.
    pub fn new(source: &'d Source, document: &'d dyn Document) -> Result<Self, String> {
        let (units, by_location) = indexed(document, &source.selector.value)?;
        Ok(Self { source, document, units, by_location, by_text: Default::default() })
    }

    pub fn position_of(&self, location: &str) -> Option<usize> {
        self.by_location.get(location).copied()
    }

    /// The units that have just this text.
    pub fn with_text(&self, text: &str) -> &[usize] {
        let index = || {
            let mut index = HashMap::<_, Vec<_>>::default();
            self.units
                .iter()
                .enumerate()
                .for_each(|(position, unit)| index.entry(unit.text.clone()).or_default().push(position));
            index
        };
        self.by_text.get_or_init(index).get(text).map_or(&[], Vec::as_slice)
    }

    fn select(&self, selector: &str) -> Result<Vec<Unit>, String> {
        match selector.split_once(":~:").filter(|(id, _)| id.starts_with('#') && self.source.format.value == "html") {
            Some((_, directive)) => Ok(self
                .with_text(&normalise(&fragment_text(directive)?))
                .iter()
                .map(|&it| self.units[it].clone())
                .collect()),
            None => self.document.select(selector),
        }
    }

    /// The position of the unit that `quote` is of.
    pub fn find(&self, quote: &Quote) -> Result<usize, Box<Miss>> {
        let selector = &quote.selector.value;
        let miss = |why: String, hit| Err(Box::new(Miss { why, hit }));
        let unit = match self.select(selector).map(<[Unit; 1]>::try_from) {
            Ok(Ok([unit])) => unit,
            Ok(Err(units)) if units.is_empty() => return miss(format!("`{selector}` selects nothing"), None),
            Ok(Err(units)) => return miss(format!("`{selector}` selects {} units, not one", units.len()), None),
            Err(why) => return miss(format!("`{selector}` is no selector: {why}"), None),
        };
        let is_quoted = fits(quote, &normalise(&quote.text), &unit.text);
        match self.position_of(&unit.location) {
            Some(position) if self.units[position].text != unit.text => {
                miss(format!("{} has another text in the scope than by itself", unit.location), None)
            }
            Some(position) if is_quoted => Ok(position),
            None if is_quoted => {
                miss(format!("{} is outside the scope of {}", unit.location, self.source.id.value), Some(unit))
            }
            _ => miss(format!("{} has another text than is quoted", unit.location), Some(unit)),
        }
    }
}

/// `quoted` is the quote's text, normalised.
pub(crate) fn fits(quote: &Quote, quoted: &str, text: &str) -> bool {
    if quote.is_partial { text.contains(quoted) } else { text == quoted }
}

fn fragment_text(directive: &str) -> Result<String, String> {
    let encoded = directive.strip_prefix("text=").filter(|text| !text.is_empty() && !text.contains([',', '&', '-']));
    let decoded = encoded.and_then(|text| percent_encoding::percent_decode_str(text).decode_utf8().ok());
    decoded
        .map(Into::into)
        .ok_or_else(|| "a Text Fragment has one `text=`, with `,`, `&` and `-` percent-encoded".into())
}

/// The units that `selector` puts in scope, or what is wrong with them.
pub fn units_in_scope(document: &dyn Document, selector: &str) -> Result<Vec<Unit>, String> {
    indexed(document, selector).map(|(units, _)| units)
}

fn indexed(document: &dyn Document, selector: &str) -> Result<(Vec<Unit>, HashMap<String, usize>), String> {
    let (mut units, mut by_location) = (Vec::<Unit>::new(), HashMap::default());
    for unit in document.select(selector)? {
        match *by_location.entry(unit.location.clone()).or_insert(units.len()) {
            _ if unit.location.is_empty() => return Err("a unit has no location; give each one".into()),
            _ if unit.text.is_empty() => {
                return Err(format!("the unit at {} has no text; narrow the selector", unit.location));
            }
            position if position == units.len() => units.push(unit),
            position if units[position].text == unit.text => {}
            _ => return Err(format!("{} has two texts; give each unit a location of its own", unit.location)),
        }
    }
    match units.is_empty() {
        true => Err(format!("`{selector}` selects nothing; correct the selector")),
        false => Ok((units, by_location)),
    }
}
