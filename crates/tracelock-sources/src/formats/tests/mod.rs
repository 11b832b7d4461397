//! Each format through the public interface.

mod css;
mod guess;
mod html;
mod json;
mod rfc;
mod text;
mod xml;

use super::{Unit, parse};

/// Also checks that `selector_for` leads back to every unit.
fn units(format: &str, document: &str, selector: &str) -> Vec<Unit> {
    let document = parse(format, document.as_bytes()).unwrap();
    let units = document.select(selector).unwrap();
    for unit in &units {
        let selector = document.selector_for(&unit.location).unwrap();
        assert_eq!(document.select(&selector).unwrap(), std::slice::from_ref(unit));
    }
    units
}

fn located(format: &str, document: &str, selector: &str) -> Vec<String> {
    units(format, document, selector).iter().map(|unit| format!("{} {}", unit.location, unit.text)).collect()
}

fn error(format: &str, document: impl AsRef<[u8]>) -> String {
    parse(format, document.as_ref()).err().expect("the document was accepted")
}
