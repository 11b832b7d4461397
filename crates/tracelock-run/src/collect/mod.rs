//! The collection check: pytest collects the tree and a rewritten copy of it, and only the decided ids may differ.

mod compare;
mod copy;
mod pytest;

use std::path::Path;

use tracelock_core::Text;

use crate::process::{Scratch, remove_spent};
use copy::Copied;
use pytest::{Collection, Pytest, Side};

pub struct Check<'a> {
    pub root: &'a Path,
    pub python: Option<&'a Path>,
    pub pytest_args: &'a [String],
    /// The new content of each rewritten file, by its path below the root.
    pub files: &'a [(Text, Vec<u8>)],
    /// The decided cases that those files settle.
    pub expected: &'a [Expected],
}

#[derive(Clone, Debug)]
pub struct Expected {
    pub key: String,
    pub file: Text,
    /// The classes and the function.
    pub test: Vec<Text>,
    /// What stands between the brackets.
    pub parameters: Option<String>,
    pub owner: Option<Text>,
}

#[derive(Debug, Default)]
pub struct Checked {
    pub collected: usize,
    pub warnings: Vec<String>,
    /// If there is any, nothing may be written.
    pub objections: Vec<String>,
}

impl Check<'_> {
    pub fn run(&self) -> Checked {
        let checked = self.try_to_run();
        remove_spent();
        checked.unwrap_or_else(|objection| Checked { objections: vec![objection], ..Checked::default() })
    }

    fn try_to_run(&self) -> Result<Checked, String> {
        let root = self.root.join(".").canonicalize();
        let root = root.map_err(|error| format!("cannot read {}: {error}", self.root.display()))?;
        let scratch = Scratch::new()?;
        let copied = Copied::make(&root, &scratch, self.files)?;
        let pytest = Pytest::prepare(self, &root, &copied, &scratch)?;
        let (before, after) = std::thread::scope(|scope| {
            let before = scope.spawn(|| pytest.collect(Side::Original));
            let after = pytest.collect(Side::Copy);
            (before.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), after)
        });
        let before = before?;
        let mut objections = links_out_of_the_tree(&copied, &before);
        match &after {
            Ok(after) => {
                objections.extend(after.bypassed.iter().map(|file| {
                    format!(
                        "{file} is loaded from the original tree also when the copy is collected, so its rewrite \
                         cannot be checked; load it by a path relative to `__file__`"
                    )
                }));
                objections.extend(compare::differences(&before.items, &after.items, self.expected));
            }
            Err(failure) => objections.push(failure.clone()),
        }
        let skipped = before.skipped.iter().map(|collector| {
            format!("pytest skips {collector} while collecting, so the check does not cover its tests")
        });
        let warnings = copied.warnings.iter().cloned().chain(skipped).collect();
        Ok(Checked { collected: before.items.len(), warnings, objections })
    }
}

fn links_out_of_the_tree(copied: &Copied, before: &Collection) -> Vec<String> {
    let object = |link: &String| {
        let target = copied.links_to_outside_code.get(Path::new(link))?.display();
        Some(format!(
            "pytest reaches the symbolic link {link}, which leads out of the copied tree to {target}, where the check \
             cannot cover the tests; remove or redirect the link, or pass --no-collect-check"
        ))
    };
    before.links.iter().filter_map(object).collect()
}
