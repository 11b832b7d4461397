//! Wording that keeps a requirement from being tested. It knows English only.

/// Each leaves open when the requirement is met.
const VAGUE: &str = "adequate, adequately, and/or, appropriate, appropriately, approximately, as far as possible, \
    as necessary, as needed, as soon as possible, easily, easy, efficient, efficiently, etc, if possible, intuitive, \
    promptly, quickly, reasonable, reasonably, reliably, robust, several, sufficient, sufficiently, suitable, timely, \
    user-friendly, where possible";
const PLACEHOLDERS: &str = "tbd, tbc, todo, to be defined, to be determined";

/// A text's words in lower case, each between spaces.
pub(crate) struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"-/_".contains(c)).filter(|word| !word.is_empty());
        Self(format!(" {} ", words.collect::<Vec<_>>().join(" ").to_lowercase()))
    }

    fn among(&self, phrases: &'static str) -> Vec<&'static str> {
        let is_whole = |at: usize, end: usize| self.0[..at].ends_with(' ') && self.0[end..].starts_with(' ');
        phrases.split(", ").filter(|it| self.0.match_indices(it).any(|(at, _)| is_whole(at, at + it.len()))).collect()
    }

    pub fn vague(&self) -> Vec<&'static str> {
        self.among(VAGUE)
    }

    pub fn placeholders(&self) -> Vec<&'static str> {
        self.among(PLACEHOLDERS)
    }

    pub fn demands(&self) -> usize {
        self.0.split(' ').filter(|word| matches!(*word, "shall" | "must")).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_count() {
        let words = Words::of("It SHALL stop Quickly, as\nneeded, and must fetch a shallow, uneasy reading (TBD).");
        assert_eq!(
            (words.vague(), words.placeholders(), words.demands()),
            (vec!["as needed", "quickly"], vec!["tbd"], 2)
        );
    }
}
