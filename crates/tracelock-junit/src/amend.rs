//! Adds cases and properties to a report.

use crate::write::{COUNTS, count, property_elements};
use crate::{Case, Document, Node, Property, Suite};

impl Document<'_> {
    /// Adds `case` to the last suite called `suite`, or to a new one.
    pub fn append(&mut self, suite: &str, case: Case) {
        let named = self.all("testsuite").rfind(|&node| self.attribute(node, "name").as_deref() == Some(suite));
        if let Some(node) = named {
            return self.add_case(node, &case);
        }
        let has_room = self.kind(Self::ROOT) == "testsuites";
        if has_room {
            self.count(Self::ROOT, &case);
        }
        let (suite, root) = (Suite { name: suite.into(), cases: vec![case] }, self.edit(Self::ROOT));
        match has_room {
            true => root.last += &format!("  {suite}\n"),
            false => (root.before, root.after) = ("<testsuites>\n".into(), format!("\n  {suite}\n</testsuites>")),
        }
    }

    pub fn add_case(&mut self, suite: Node, case: &Case) {
        self.edit(suite).last += &format!("  {case}\n  ");
        self.count(suite, case);
    }

    /// Updates those counts that `suite` and the suites around it have.
    fn count(&mut self, suite: Node, case: &Case) {
        for node in self.lineage(suite).collect::<Vec<_>>() {
            for (name, more) in COUNTS.into_iter().zip(case.counts()).filter(|(_, more)| *more > 0.0) {
                let written = self.attribute(node, name).map(String::from);
                let changed = &mut self.edit(node).attributes;
                if let Some(total) = changed.get(name).or(written.as_ref()).and_then(|it| it.parse::<f64>().ok()) {
                    changed.insert(name, count(name, total + more));
                }
            }
        }
    }

    /// The suites that hold cases themselves.
    pub fn suites_with_cases(&self) -> Vec<Node> {
        let mut suites: Vec<Node> = self.all("testcase").filter_map(|case| self.suite_of(case)).collect();
        suites.sort();
        suites.dedup();
        suites
    }

    pub fn suite_of(&self, case: Node) -> Option<Node> {
        self.lineage(case).find(|&node| matches!(self.kind(node), "testsuite" | "testsuites"))
    }

    /// The names of the properties that `node` itself has as elements.
    pub fn property_names(&self, node: Node) -> Vec<String> {
        let lists = self.children(node).filter(|&child| self.kind(child) == "properties").chain([node]);
        let properties = lists.flat_map(|list| self.children(list)).filter(|&child| self.kind(child) == "property");
        properties.filter_map(|property| Some(self.attribute(property, "name")?.trim().into())).collect()
    }

    /// To be called once for a node.
    pub fn add_properties(&mut self, node: Node, properties: &[Property]) {
        if !properties.is_empty() {
            let elements = property_elements(properties);
            let list = self.children(node).find(|&child| self.kind(child) == "properties");
            match list {
                Some(list) => self.edit(list).last += &elements,
                None => self.edit(node).first += &format!("<properties>{elements}</properties>"),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use tracelock_core::evidence::Status;

    use super::*;

    #[test]
    fn empty_elements_are_opened_and_the_rest_is_kept() {
        let bytes = b"<?xml version='1.0' encoding='ISO-8859-1'?><testsuite name='\xe9\"' tests='2'><!--c-->\
            <testcase name='a'/><testcase name='b'><properties/></testcase></testsuite>";
        let text = Document::decode(bytes);
        let mut document = Document::parse(&text).unwrap();
        for case in document.all("testcase").collect::<Vec<_>>() {
            document.add_properties(case, &[("k".into(), "<\n\0".into())]);
        }
        document.append("é\"", Case::new("", "c", Status::Passed, ""));
        let list = r#"<properties><property name="k" value="&lt;&#10;#x00"/></properties>"#;
        let expected = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?><testsuite name=\"é&quot;\" tests=\"3\"><!--c-->\
             <testcase name='a'>{list}</testcase><testcase name='b'>{list}</testcase>  \
             <testcase classname=\"\" name=\"c\" time=\"0.000\"></testcase>\n  </testsuite>"
        );
        assert_eq!(document.to_string(), expected);
    }
}
