//! pytest. A target is a node id, such as `tests/test_door.py::TestLock::test_opens`; pytest takes it literally.

use super::Job;
use crate::TestResult;

pub fn run(job: &Job) -> Result<TestResult, String> {
    // pytest drops an empty part, and would run all that the rest of the id holds.
    let without_parameters = job.target.split('[').next().unwrap_or_default();
    if without_parameters.split("::").any(|part| part.trim().is_empty()) {
        return Err(job.bad_target("a node id, such as `tests/test_a.py::test_b`"));
    }
    let report = format!("--junitxml={}", job.scratch.file("pytest.xml"));
    job.run_junit(&job.command_with(&[&report, job.target]), |_| {})
}
