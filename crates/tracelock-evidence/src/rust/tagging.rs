//! Gives each trace to the test that wrote it, and to no other.

use foldhash::{HashMap, HashSet};
use tracelock_core::Text;

use super::traces::{Trace, merged};
use super::{Binary, Test, Traces, binary_in_file_name};

const UNCLEAR: &str = "several binaries have a tagged test of one name, and the output does not say which is which; \
    keep cargo's standard error, or use nextest's JUnit report";

pub fn tag(binaries: &mut [Binary], traces: &Traces) {
    if traces.unused().next().is_none() {
        return;
    }
    let mut namesakes: HashMap<(Option<Text>, Box<str>), usize> = HashMap::default();
    for binary in binaries.iter().filter(|binary| binary.file.is_none()) {
        binary.tests.iter().for_each(|it| *namesakes.entry((binary.name.clone(), it.name.clone())).or_default() += 1);
    }
    for binary in binaries.iter_mut() {
        if binary.broke_off.is_some() && binary.file.is_some() {
            add_unfinished(binary, traces);
        }
        let names: HashSet<Box<str>> = binary.tests.iter().map(|test| test.name.clone()).collect();
        for index in 0..binary.tests.len() {
            let name = &binary.tests[index].name;
            // A test can start a thread that has the name of another test.
            let is_of_another =
                |trace: &Trace| trace.function.as_deref().is_some_and(|it| it != &**name && names.contains(it));
            let mut own: Vec<_> =
                traces.of(name).filter(|it| binary.may_have_written(it) && !is_of_another(it)).collect();
            let writers: HashSet<_> = own.iter().filter_map(|trace| trace.binary.as_ref()).collect();
            let has_namesake = || binary.file.is_none() && namesakes[&(binary.name.clone(), name.clone())] > 1;
            if writers.len() > 1 || (writers.len() == 1 && has_namesake()) {
                own.retain(|trace| trace.binary.is_none());
                binary.broke_off.get_or_insert_with(|| UNCLEAR.into());
            }
            binary.tests[index].properties = merged(own);
        }
    }
}

/// When tests run in parallel, libtest names one only as it ends. Its trace shows that it had started.
fn add_unfinished(binary: &mut Binary, traces: &Traces) {
    let mut known: HashSet<&str> = binary.tests.iter().map(|test| &*test.name).collect();
    let started = traces.unused().filter(|(_, trace)| trace.binary.as_deref() == binary.file.as_deref());
    let unfinished: Vec<_> = started
        .filter(|(name, _)| may_name_test(name) && known.insert(name))
        .map(|(name, _)| Test::started(name))
        .collect();
    binary.tests.extend(unfinished);
}

/// Whether a thread's name is a Rust path. Doctests run on `main`.
pub fn may_name_test(thread: &str) -> bool {
    let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_#".contains(c));
    thread != "main" && thread.split("::").all(is_name)
}

impl Binary {
    fn may_have_written(&self, trace: &Trace) -> bool {
        match (trace.binary.as_deref(), &self.file, &self.name) {
            (Some(writer), Some(file), _) => writer == file,
            (Some(writer), None, Some(name)) => binary_in_file_name(writer).as_ref() == Some(name),
            _ => true,
        }
    }
}
