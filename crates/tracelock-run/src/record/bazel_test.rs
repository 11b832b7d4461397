//! Runs a test as `bazel test` would, from inside a build action.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use bstr::ByteSlice;

use super::wrap::PREMATURE_EXIT_FILE;
use super::{Source, Wrap, cannot_write, command, save, suite_of_label};
use crate::process::Scratch;

pub struct BazelTest {
    pub label: String,
    /// The main repository's directory among the runfiles.
    pub workspace: String,
    /// With its runfiles beside it.
    pub program: PathBuf,
    pub environment: Vec<(String, String)>,
    /// Zero is no limit.
    pub timeout: Duration,
}

impl BazelTest {
    /// Writes its report and its output. An error means that there is no report of the run.
    pub fn record(&self, xml: &Path, log: &Path) -> Result<(), String> {
        let root = env::current_dir().map_err(|error| format!("cannot find the working directory: {error}"))?;
        let scratch = Scratch::new()?;
        let [temporary, outputs, own_report] = ["tmp", "outputs", "test.xml"].map(|name| scratch.path().join(name));
        [&temporary, &outputs].into_iter().try_for_each(|it| fs::create_dir(it).map_err(cannot_write(it)))?;
        let program = root.join(&self.program);
        let runfiles = program.with_added_extension("runfiles");
        let mut test = command(program.as_os_str(), &[]);
        test.current_dir(runfiles.join(&self.workspace))
            .envs(["TEST_SRCDIR", "RUNFILES_DIR"].map(|name| (name, &runfiles)))
            .envs(["TEST_TMPDIR", "HOME", "TMPDIR"].map(|name| (name, &temporary)))
            .envs([("TEST_UNDECLARED_OUTPUTS_DIR", &outputs), ("XML_OUTPUT_FILE", &own_report)])
            .env(PREMATURE_EXIT_FILE, scratch.path().join("exited_prematurely"))
            .envs([("TEST_WORKSPACE", &*self.workspace), ("TEST_TARGET", &self.label)])
            .envs([("BAZEL_TEST", "1"), ("LANG", "C.UTF-8"), ("TZ", "UTC")])
            .envs(self.environment.iter().cloned());
        let wrap = Wrap {
            source: Source::AnyTest(own_report),
            out: Some(xml.into()),
            suite: suite_of_label(&self.label).unwrap_or(&self.label).into(),
            suite_is_classname: true,
            level: None,
            timeout: Some(self.timeout).filter(|limit| !limit.is_zero()),
        };
        let mut output = Vec::new();
        let warnings = wrap.run(test, &mut output)?.warnings;
        output.extend(warnings.iter().flat_map(|warning| format!("warning: {warning}\n").into_bytes()));
        // A cache hands the outputs to other machines, and the next run has other directories.
        let portable = |bytes: Vec<u8>| {
            let places = [(scratch.path(), "$SCRATCH"), (&root, ".")];
            places.iter().fold(bytes, |bytes, (path, name)| bytes.replace(path.as_os_str().as_encoded_bytes(), name))
        };
        save(log, &portable(output))?;
        save(xml, &portable(fs::read(xml).map_err(cannot_write(xml))?))
    }
}
