//! Git's conflict markers.

use tracelock_core::source::SourceFile;

#[derive(Clone, Copy, PartialEq)]
enum Region {
    Common,
    Ours,
    Base,
    Theirs,
}

/// If `source` holds a conflict: the offset of its first marker, and the file as each side has it.
/// Lines of the other side are left blank, so that messages keep their line numbers.
pub fn sides(source: &SourceFile) -> Option<(u32, [SourceFile; 2])> {
    let text = source.text.as_bytes();
    let first = memchr::memmem::find_iter(text, "<<<<<<<").find(|&at| at == 0 || text[at - 1] == b'\n')?;
    memchr::memmem::find(&text[first..], b"\n>>>>>>>")?;
    let side = |wanted| {
        let mut region = Region::Common;
        let lines = source.text.lines().map(|line| {
            region = match line.get(..7) {
                Some("<<<<<<<") => Region::Ours,
                Some("|||||||") => Region::Base,
                Some("=======") => Region::Theirs,
                Some(">>>>>>>") => Region::Common,
                _ if region == wanted || region == Region::Common => return line,
                _ => return "",
            };
            ""
        });
        SourceFile::new(&source.path, lines.flat_map(|line| [line, "\n"]).collect())
    };
    Some((first as u32, [side(Region::Ours), side(Region::Theirs)]))
}
