//! `$schema`: a project's own JSON Schema, which asks more of a file than the reader does.

use std::error::Error;
use std::path::Path;

use boon::{Compiler, FileLoader, Schemas, UrlLoader, ValidationError};
use serde_json::Value;
use tracelock_input::tree::{self, Node};

use crate::Reader;

/// The reader itself checks all that these schemas say.
fn is_bundled(url: &str) -> bool {
    url.starts_with("https://raw.githubusercontent.com/k-kinzal/") && url.contains("/packages/requirements/schemas/")
}

struct Offline;

impl UrlLoader for Offline {
    fn load(&self, url: &str) -> Result<Value, Box<dyn Error>> {
        match url {
            _ if is_bundled(url) => Ok(Value::Bool(true)),
            _ if url.starts_with("file:") => FileLoader.load(url),
            _ => Err("no schema is fetched".into()),
        }
    }
}

/// `file` is the one that `document` is in.
pub(super) fn check(reader: &mut Reader, named: Node, document: Node, file: &Path) {
    let Some(location) = reader.text(named, "$schema").filter(|location| !is_bundled(location)) else { return };
    let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
    compiler.use_loader(Box::new(Offline));
    let compiled = match std::path::absolute(file.with_file_name("").join(location)) {
        Ok(path) if !location.contains("://") => {
            compiler.compile(&path.to_string_lossy(), &mut schemas).map_err(|error| format!("{error:#}"))
        }
        _ => Err("it is not a local file".into()),
    };
    let index = match compiled {
        Ok(index) => index,
        Err(why) => {
            return reader.fail(
                named.offset(),
                format!("the schema {location} cannot be used: {why}"),
                "name a JSON Schema file, from this file's directory",
            );
        }
    };
    let value = document.to_json();
    let error = schemas.validate(&value, index).err();
    let mut open: Vec<&ValidationError> = error.iter().collect();
    while let Some(error) = open.pop() {
        open.extend(error.causes.iter().rev());
        if error.causes.is_empty() {
            let offset = node_at(document, &error.instance_location.to_string()).unwrap_or(document).offset();
            reader.fail(
                offset,
                format!("the schema {location} refuses this: {}", error.kind),
                "change the value, or the schema",
            );
        }
    }
}

fn node_at<'n>(document: Node<'n>, pointer: &str) -> Option<Node<'n>> {
    pointer.split('/').skip(1).try_fold(document, |node, step| match node.entries() {
        Some(entries) => tree::get(&entries, &step.replace("~1", "/").replace("~0", "~")),
        None => node.items()?.nth(step.parse().ok()?),
    })
}
