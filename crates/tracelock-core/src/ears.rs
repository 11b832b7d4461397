//! The Easy Approach to Requirements Syntax (EARS):
//! `[Where …,] [While …,]… [When …, | If …, then] the SYSTEM shall RESPONSE`.

/// In the order in which they must come.
const CONDITIONS: [&str; 4] = ["where", "while", "when", "if"];

/// Says what keeps `statement` from being an EARS sentence.
pub fn check(statement: &str) -> Result<(), String> {
    let masked = mask_literals(statement)?;
    let tokens = tokens(&masked);
    let shall = tokens.iter().position(|&token| token == "shall").ok_or("the statement has no `shall`")?;
    let clauses = clauses(&tokens[..shall]);
    let (subject, conditions) = clauses.split_last().ok_or("the statement names no system")?;
    let trigger = check_conditions(conditions)?;
    check_subject(subject, trigger)?;
    check_response(&tokens[shall + 1..])
}

/// The text in lower case, with each literal as one word, since what is quoted is not syntax.
fn mask_literals(statement: &str) -> Result<String, String> {
    let (mut masked, mut chars, mut previous) = (String::new(), statement.chars(), ' ');
    while let Some(c) = chars.next() {
        if matches!(c, '"' | '`') || (c == '\'' && !previous.is_ascii_alphanumeric()) {
            loop {
                match chars.next().ok_or_else(|| format!("the literal that opens with {c} is not closed"))? {
                    '\\' => _ = chars.next(),
                    inside if inside == c => break,
                    _ => {}
                }
            }
            masked.push('x');
        } else {
            masked.push(c.to_ascii_lowercase());
        }
        previous = c;
    }
    Ok(masked)
}

/// Words and single marks.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let (token, after) = rest.split_at(word.max(first.len_utf8()));
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}

fn has_content(tokens: &[&str]) -> bool {
    tokens.iter().any(|token| token.chars().any(char::is_alphanumeric))
}

fn is_condition(tokens: &[&str]) -> bool {
    tokens.first().is_some_and(|word| CONDITIONS.contains(word))
}

/// Whether the comma before `rest` ends a clause wherever it stands. One before `the` may be part of a list.
fn opens_clause(rest: &[&str]) -> bool {
    is_condition(rest) || rest.starts_with(&["then", "the"])
}

/// Cuts what precedes `shall` into the conditions and, last, the subject.
fn clauses<'a>(tokens: &'a [&'a str]) -> Vec<&'a [&'a str]> {
    let (mut clauses, mut start) = (Vec::new(), 0);
    for (at, &token) in tokens.iter().enumerate() {
        if token == "," && opens_clause(&tokens[at + 1..]) {
            clauses.push(&tokens[start..at]);
            start = at + 1;
        }
    }
    let last = &tokens[start..];
    // Only the last `, the` starts the subject: earlier ones continue a list in the condition.
    match last.windows(2).rposition(|pair| pair == [",", "the"]).filter(|_| is_condition(last)) {
        Some(at) => clauses.extend([&last[..at], &last[at + 1..]]),
        None => clauses.push(last),
    }
    clauses
}

/// Returns the keyword of the last condition.
fn check_conditions<'a>(conditions: &[&[&'a str]]) -> Result<Option<&'a str>, String> {
    let mut previous = None;
    for condition in conditions {
        let Some((&keyword, text)) = condition.split_first().filter(|_| is_condition(condition)) else {
            return Err("a clause before the system must start with Where, While, When or If".into());
        };
        if !has_content(text) {
            return Err(format!("the `{keyword}` clause is empty"));
        }
        if text.contains(&"then") {
            return Err(format!("the `{keyword}` clause holds `then`, which belongs in `If …, then the …` only"));
        }
        match (previous, keyword) {
            (Some("where"), "where") => return Err("there is more than one `where` clause".into()),
            (Some("when" | "if"), "when" | "if") => return Err("there is more than one `when` or `if` clause".into()),
            (Some(before @ ("when" | "if")), _) | (Some(before), "where") => {
                return Err(format!("the `{keyword}` clause must come before the `{before}` clause"));
            }
            _ => previous = Some(keyword),
        }
    }
    Ok(previous)
}

fn check_subject(subject: &[&str], last_condition: Option<&str>) -> Result<(), String> {
    let wrong = match (subject, last_condition == Some("if")) {
        (["the", system @ ..], false) | (["then", "the", system @ ..], true) => match has_content(system) {
            true => return Ok(()),
            false => "no system is named between `the` and `shall`",
        },
        (["the", ..], true) => "an `if` clause must be followed by `, then the SYSTEM shall`",
        (["then", "the", ..], false) => "`then` may only follow an `if` clause",
        (["if", ..], _) => "the `if` clause must end in `, then the SYSTEM shall`",
        _ if is_condition(subject) => "the condition must end in `, the SYSTEM shall`",
        _ => "the statement must start with The, Where, While, When or If",
    };
    Err(wrong.into())
}

fn check_response(response: &[&str]) -> Result<(), String> {
    if !has_content(response) {
        Err("no response follows `shall`".into())
    } else if response.contains(&"shall") {
        Err("there is more than one `shall`".into())
    } else if (0..response.len()).any(|at| response[at] == "," && opens_clause(&response[at + 1..])) {
        Err("a Where, While, When, If or `then the` clause follows the response, but belongs before the system".into())
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn accepts_each_pattern_with_lists_and_literals() {
        for statement in [
            "The pump shall stop",
            "WHERE a heater is fitted, while it is cold, while it is dark, when a door opens, THE fan SHALL run.",
            "If the tank is dry, then the pump shall stop.",
            "The tool shall print the name, the size and the date.",
            "When the name, the size or the date changes, the tool shall print the name, the size and the date.",
            "If the name, the size or the date is missing, then the reader, the writer and the log shall stop.",
            "The pump, the fan and the heater shall stop.",
            r#"When 'then, if' is typed, the pump's panel shall show "\" shall" and `, when`."#,
            "The 泵 shall 停止。",
        ] {
            assert_eq!(check(statement), Ok(()), "{statement}");
        }
    }

    #[test]
    fn says_what_is_wrong() {
        for (statement, expected) in [
            ("", "no `shall`"),
            ("shall", "must start with The"),
            ("The shall stop.", "no system"),
            ("The pump shall …", "no response"),
            ("The pump shall stop, the fan shall run.", "more than one `shall`"),
            ("The pump shall stop, when it is dry.", "follows the response"),
            ("The pump shall show 'dry.", "not closed"),
            ("When dry the pump shall stop.", "must end in"),
            ("When ?, the pump shall stop.", "is empty"),
            ("When dry, then the pump shall stop.", "only follow"),
            ("If dry, the pump shall stop.", "must be followed"),
            ("If dry then hot, then the pump shall stop.", "holds `then`"),
            ("When dry, while hot, the pump shall stop.", "must come before"),
            ("When dry, if hot, then the pump shall stop.", "more than one `when`"),
            ("Where a, where b, the pump shall stop.", "more than one `where`"),
            ("Once dry, when hot, the pump shall stop.", "a clause before"),
        ] {
            let error = check(statement).unwrap_err();
            assert!(error.contains(expected), "{statement}: {error}");
        }
    }
}
