//! Where each requirement stands in the text. Blocks are parsed side by side, and rewritten one by one.

pub(super) struct Layout<'t> {
    /// All up to and with the line `requirements:`.
    pub head: &'t str,
    /// What stands before the dash of each requirement.
    pub indent: &'t str,
    pub blocks: Vec<Block<'t>>,
}

pub(super) struct Block<'t> {
    pub offset: usize,
    /// Starts with the comments above the requirement, which take up its first `lead` bytes.
    pub text: &'t str,
    pub lead: usize,
}

pub(super) fn is_comment_or_blank(line: &str) -> bool {
    matches!(line.trim_start().as_bytes(), [] | [b'#', ..])
}

impl<'t> Layout<'t> {
    /// `None` unless the requirements are a block list.
    pub fn of(text: &'t str) -> Option<Self> {
        let mut lines = text.split_inclusive('\n').map(|line| (line.as_ptr() as usize - text.as_ptr() as usize, line));
        let (at, key) = lines.find(|(_, line)| line.trim_end() == "requirements:")?;
        let (start, first) = lines.find(|(_, line)| !is_comment_or_blank(line))?;
        let indent = &first[..first.find("- ").filter(|&dash| first[..dash].trim_start().is_empty())?];
        let (head, dash) = (&text[..at + key.len()], format!("\n{indent}- "));
        let mut starts = vec![(head.len(), start)];
        for item in memchr::memmem::find_iter(&text.as_bytes()[start..], &dash).map(|at| start + at + 1) {
            // A `#` that is indented further may be part of a text.
            let is_lead = |line: &&str| {
                line.trim().is_empty()
                    || line.find('#').is_some_and(|at| at <= indent.len() && is_comment_or_blank(line))
            };
            let lead: usize = text[..item].split_inclusive('\n').rev().take_while(is_lead).map(str::len).sum();
            starts.push((item - lead, item));
        }
        let ends = starts.iter().skip(1).map(|(offset, _)| *offset).chain([text.len()]);
        let blocks = starts.iter().zip(ends).map(|(&(offset, item), end)| Block {
            offset,
            text: &text[offset..end],
            lead: item - offset,
        });
        Some(Self { head, indent, blocks: blocks.collect() })
    }
}
