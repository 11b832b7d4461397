//! What a model wrote, before any of it is believed.

use serde_json::Value;
use tracelock_core::text::counted;

use crate::vetting::Vetting;
use crate::{Answer, Asked, Context, workflows};

#[derive(Debug)]
pub struct Reply {
    answer: String,
    proposals: Vec<Value>,
}

impl Reply {
    /// Models wrap their JSON in fences or a sentence, and local ones may think aloud first.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let said = match text.trim_start().starts_with('{') {
            true => text,
            false => text.split_once("</think>").map_or(text, |(_, said)| said),
        };
        let first_value = |at| serde_json::Deserializer::from_str(&said[at..]).into_iter::<Value>().next()?.ok();
        let reply = said.match_indices('{').take(20).find_map(|(at, _)| Self::from_json(first_value(at)?));
        reply.ok_or_else(|| match said.trim() {
            "" => "the model's reply is empty; try again".into(),
            said => format!("the model's reply is not the JSON that was asked for; try again, or use another model. It wrote: {said}"),
        })
    }

    fn from_json(mut json: Value) -> Option<Self> {
        let answer = json["answer"].as_str()?.into();
        match json["proposals"].take() {
            Value::Array(proposals) => Some(Self { answer, proposals }),
            Value::Null => Some(Self { answer, proposals: Vec::new() }),
            _ => None,
        }
    }

    /// Keeps what the workflow may propose about this project, and says how much it dropped.
    pub fn answer(self, context: &Context, asked: &Asked) -> Answer {
        let assigns = workflows::named(&asked.workflow).is_ok_and(|workflow| workflow.assigns());
        let mut vetting = Vetting::new(context, assigns);
        let offered = self.proposals.len();
        let mut proposals: Vec<_> = self.proposals.into_iter().filter_map(|it| vetting.proposal(it)).collect();
        proposals.sort_by_key(|proposal| proposal.severity);
        let counts = [(offered - proposals.len(), "proposal"), (vetting.dropped_fields, "field")];
        let dropped: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun)).collect();
        let mut answer = self.answer;
        if !dropped.is_empty() {
            answer += &format!(
                "\n\nDropped as unknown, malformed or not an assistant's to change: {}.",
                dropped.join(" and ")
            );
        }
        Answer { answer, proposals }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_is_found_in_its_usual_wrappings() {
        for text in [
            r#"{"answer": "fine", "proposals": [{"title": "</think>"}]}"#,
            "Here is {it}:\n```json\n{\"answer\": \"fine\", \"proposals\": []}\n```\nDone.",
            r#"<think>{"answer": "draft"}</think> {"answer": "fine"}"#,
        ] {
            assert_eq!(Reply::parse(text).unwrap().answer, "fine");
        }
    }

    #[test]
    fn anything_else_is_an_error_and_not_an_empty_review() {
        for text in
            ["", "All good.", "{}", r#"{"answer": "a", "proposals": "b"}"#, r#"{"answer": "a", "proposals": [{}"#]
        {
            assert!(Reply::parse(text).is_err(), "{text}");
        }
    }
}
