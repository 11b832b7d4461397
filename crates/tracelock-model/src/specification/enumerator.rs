//! The numbers and letters in front of the items of an enumerated list.

use super::lines::Line;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sequence {
    Automatic,
    Arabic,
    Letters { upper: bool },
    Roman { upper: bool },
}

#[derive(Clone, Copy)]
pub(super) struct Enumerator {
    /// What stands before and after the label.
    affixes: (&'static str, &'static str),
    pub sequence: Sequence,
    /// `None` for letters that make no Roman numeral, `u64::MAX` for a number that is too large.
    pub ordinal: Option<u64>,
    pub length: usize,
}

impl Enumerator {
    /// `list` is the sequence so far, which decides whether a lone `i` or `v` is a letter or a numeral.
    pub fn parse(text: &str, list: Option<Sequence>) -> Option<Self> {
        let word = text.split(' ').next()?;
        let (affixes, label) = [("(", ")"), ("", ")"), ("", ".")]
            .into_iter()
            .find_map(|affixes| Some((affixes, word.strip_prefix(affixes.0)?.strip_suffix(affixes.1)?)))?;
        let upper = label.bytes().next()?.is_ascii_uppercase();
        let is_roman = super::markers::consists_of(label, if upper { "IVXLCDM" } else { "ivxlcdm" });
        let prefers_roman = list.map_or(matches!(label, "i" | "I"), |list| list == Sequence::Roman { upper });
        let (sequence, ordinal) = match label.as_bytes() {
            b"#" => (Sequence::Automatic, Some(1)),
            digits if digits.iter().all(u8::is_ascii_digit) => {
                (Sequence::Arabic, Some(label.parse().unwrap_or(u64::MAX)))
            }
            [letter] if letter.is_ascii_alphabetic() && !(is_roman && prefers_roman) => {
                (Sequence::Letters { upper }, Some(u64::from(letter.to_ascii_lowercase() - b'a') + 1))
            }
            _ if is_roman => (Sequence::Roman { upper }, roman_value(&label.to_ascii_lowercase())),
            _ => return None,
        };
        Some(Self { affixes, sequence, ordinal, length: word.len() })
    }

    /// A sentence may start like an item, so the line below must be blank, indented or the next item.
    pub fn starts_item(&self, below: Option<Line>) -> bool {
        let Some(ordinal) = self.ordinal else { return false };
        let Some(below) = below.filter(|line| !line.is_blank() && !line.is_indented()) else { return true };
        let cased = |label: String, upper| if upper { label.to_ascii_uppercase() } else { label };
        let next = match self.sequence {
            Sequence::Automatic => "#".to_owned(),
            Sequence::Arabic => ordinal.saturating_add(1).to_string(),
            Sequence::Letters { upper } if ordinal < 26 => cased(char::from(b'a' + ordinal as u8).into(), upper),
            Sequence::Roman { upper } if ordinal < MAX_ROMAN => cased(roman(ordinal + 1), upper),
            _ => return false,
        };
        let (before, after) = self.affixes;
        [&next, "#"].iter().any(|label| below.text.starts_with(&format!("{before}{label}{after} ")))
    }

    pub fn follows(&self, previous: &Self) -> bool {
        let counts_on =
            self.sequence == previous.sequence && self.ordinal == previous.ordinal.and_then(|it| it.checked_add(1));
        self.affixes == previous.affixes && (self.sequence == Sequence::Automatic || counts_on)
    }
}

const MAX_ROMAN: u64 = 4999;
#[rustfmt::skip]
const NUMERALS: [(&str, u64); 13] = [
    ("m", 1000), ("cm", 900), ("d", 500), ("cd", 400), ("c", 100), ("xc", 90), ("l", 50), ("xl", 40),
    ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1),
];

fn roman(mut value: u64) -> String {
    let mut label = String::new();
    for (numeral, worth) in NUMERALS {
        label += &numeral.repeat((value / worth) as usize);
        value %= worth;
    }
    label
}

fn roman_value(label: &str) -> Option<u64> {
    let (mut rest, mut value) = (label, 0);
    for (numeral, worth) in NUMERALS {
        while let Some(after) = rest.strip_prefix(numeral) {
            (rest, value) = (after, value + worth);
        }
    }
    (value <= MAX_ROMAN && roman(value) == label).then_some(value)
}
