//! The lines around an offset, in a text whose last line has an ending.

pub(super) fn start(text: &str, at: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |end| end + 1)
}

/// The start of the next line.
pub(super) fn after(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length + 1)
}

/// From `at` to the line's ending.
pub(super) fn rest(text: &str, at: usize) -> &str {
    text[at..after(text, at)].trim_end_matches(['\r', '\n'])
}

pub(super) fn column(text: &str, at: usize) -> usize {
    at - start(text, at)
}

pub(super) fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

pub(super) fn is_first_on_line(text: &str, at: usize) -> bool {
    text[..at].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n')
}

fn is_comment(line: &str) -> bool {
    line[indent(line)..].starts_with('#')
}

/// The start of the comments directly above the line of `at`, but not before `floor`.
pub(super) fn with_comments_above(text: &str, floor: usize, at: usize) -> usize {
    let start = start(text, at);
    let above = text.get(floor..start).unwrap_or_default().split_inclusive('\n').rev();
    start - above.take_while(|line| is_comment(line)).map(str::len).sum::<usize>()
}

/// The end of the line of `at`, and of the comments directly below it that are indented beyond `column`.
pub(super) fn with_comments_below(text: &str, at: usize, column: usize) -> usize {
    let end = after(text, at);
    let below = text[end..].split_inclusive('\n');
    end + below.take_while(|line| is_comment(line) && indent(line) > column).map(str::len).sum::<usize>()
}

/// The first offset from `at` that is neither white space nor in a comment.
pub(super) fn next_token(text: &str, mut at: usize) -> usize {
    loop {
        at = text.len() - text[at..].trim_ascii_start().len();
        if !text[at..].starts_with('#') {
            return at;
        }
        at = after(text, at);
    }
}
