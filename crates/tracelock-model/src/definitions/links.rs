//! What takes all definition files to tell.

use foldhash::{HashMap, HashSet};
use tracelock_core::Text;
use tracelock_core::findings::bad_definition;
use tracelock_core::model::{Entity, Field, Lifecycle, Relation};
use tracelock_core::source::{Located, SourceFile};

use crate::{ModelFile, Part};

/// Checks where Markdown links lead, and takes a requirement out of scope with the last of its specifications.
pub(crate) fn check(files: &[ModelFile], parts: &mut [(SourceFile, Part)]) {
    if files.iter().all(|file| file.listing.is_none()) {
        return;
    }
    let real = |path: &std::path::Path| path.canonicalize().ok();
    let links_files = parts.iter().any(|(_, part)| !part.file_links.is_empty());
    let defined =
        files.iter().zip(&*parts).filter(|_| links_files).map(|(file, (_, part))| (real(&file.found.path), part));
    let defined: HashSet<_> =
        defined.flat_map(|(path, part)| part.entities.iter().map(move |it| (path.clone(), it.id.clone()))).collect();
    let mut is_supported: HashMap<Text, bool> = HashMap::default();
    for entity in parts.iter().flat_map(|(_, part)| &part.entities) {
        for parent in entity.links(Relation::Refines) {
            *is_supported.entry(parent.to.clone()).or_default() |= entity.lifecycle() != Some(Lifecycle::Unsupported);
        }
    }
    for (source, part) in parts {
        for (offset, path, id) in
            part.file_links.iter().filter(|(_, path, id)| !defined.contains(&(real(path), id.clone())))
        {
            let finding = bad_definition::RULE
                .raise(format!("{} does not define {id}", path.display()), "link to the file that does");
            part.findings.push(finding.at(source.place(*offset)));
        }
        let is_given_up = |it: &&mut Entity| it.is_heading() && is_supported.get(&it.id) == Some(&false);
        for entity in part.entities.iter_mut().filter(is_given_up) {
            entity
                .fields
                .push((Field::Status, Located { value: Lifecycle::Unsupported.name().into(), span: entity.span }));
        }
    }
}
