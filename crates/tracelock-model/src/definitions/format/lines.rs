//! Lines of YAML in the making, and where comments go among them.

#[derive(Default)]
pub(super) struct Lines {
    done: String,
    /// The line that can still take a value and a comment.
    open: Option<Line>,
    /// Comments and blank lines that stand above whatever comes next, and take its indentation.
    waiting: Vec<String>,
}

#[derive(Default)]
struct Line {
    indent: usize,
    text: String,
    comment: Option<String>,
    /// The lines of a block scalar.
    body: String,
}

impl Lines {
    pub fn start(&mut self, indent: usize) {
        self.close();
        self.write_waiting(indent);
        self.open = Some(Line { indent, ..Line::default() });
    }

    /// Adds to the open line, after a space.
    pub fn word(&mut self, word: &str) {
        // What stood between a key and its value goes above both.
        self.waiting.retain(|line| !line.is_empty());
        self.write_waiting(self.open.as_ref().map_or(0, |line| line.indent));
        if self.open.as_ref().is_some_and(|line| !line.text.is_empty()) {
            self.attach(" ");
        }
        self.attach(word);
    }

    pub fn attach(&mut self, text: &str) {
        self.open.get_or_insert_default().text.push_str(text);
    }

    pub fn body_line(&mut self, indent: usize, text: &str) {
        write(&mut self.open.get_or_insert_default().body, indent, text);
    }

    pub fn comment(&mut self, comment: &str, is_trailing: bool) {
        match &mut self.open {
            Some(line) if is_trailing && line.comment.is_none() && self.waiting.is_empty() => {
                line.comment = Some(comment.into());
            }
            _ => self.waiting.push(comment.into()),
        }
    }

    /// At most one in a row, and none at the top.
    pub fn blank(&mut self) {
        if self.waiting.last().map_or(self.open.is_some(), |line| !line.is_empty()) {
            self.waiting.push(String::new());
        }
    }

    pub fn finish(mut self) -> String {
        self.waiting.pop_if(|line| line.is_empty());
        self.start(0);
        self.done
    }

    fn close(&mut self) {
        let Some(Line { indent, mut text, comment, body }) = self.open.take() else { return };
        text.extend(comment.iter().flat_map(|comment| [" ", comment]));
        write(&mut self.done, indent, &text);
        self.done.push_str(&body);
    }

    fn write_waiting(&mut self, indent: usize) {
        self.waiting.drain(..).for_each(|line| write(&mut self.done, indent, &line));
    }
}

pub(super) fn write(out: &mut String, indent: usize, line: &str) {
    out.extend(std::iter::repeat_n(' ', if line.is_empty() { 0 } else { indent }));
    out.extend([line, "\n"]);
}
