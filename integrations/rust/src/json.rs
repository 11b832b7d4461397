//! As much JSON as a trace needs. A library for it would become a dependency of every tested crate.

#[derive(Default)]
pub struct Object(Vec<String>);

impl Object {
    pub fn text(&mut self, key: &str, value: &str) {
        self.add(key, &quoted(value));
    }

    pub fn list(&mut self, key: &str, values: &[&str]) {
        let values: Vec<String> = values.iter().map(|value| quoted(value)).collect();
        self.add(key, &format!("[{}]", values.join(",")));
    }

    pub fn object(&mut self, key: &str, value: Self) {
        self.add(key, &value.finish());
    }

    fn add(&mut self, key: &str, json: &str) {
        self.0.push(format!("{}:{json}", quoted(key)));
    }

    pub fn finish(self) -> String {
        format!("{{{}}}", self.0.join(","))
    }
}

fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\0'..='\x1f' => out.push_str(&format!("\\u{:04x}", c as u32)),
            _ => out.push(c),
        }
    }
    out + "\""
}
