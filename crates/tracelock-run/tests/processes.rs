//! How commands are started and ended.
#![cfg(target_os = "linux")]

mod support;

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use support::{PASS, config, eventually, expect, project, run, shell};
use tracelock_run::{RunnerConfig, Status};

/// Whether the process whose id is in the file `pid` has ended.
fn has_ended(directory: &Path) -> bool {
    let id = fs::read_to_string(directory.join("pid")).unwrap();
    fs::read_to_string(format!("/proc/{}/stat", id.trim())).map_or(true, |stat| stat.contains(") Z "))
}

#[test]
fn a_timeout_ends_the_group_even_if_it_ignores_sigterm() {
    let project = project(&[("pass.xml", PASS)]);
    let script = "trap '' TERM; cp pass.xml $1; sleep 60 & echo $! > pid; echo waiting; wait";
    let result = run(&RunnerConfig { timeout: Duration::from_secs(1), ..shell(script, project.path()) }, "a");
    assert_eq!((result.status, result.message.as_str()), (Status::Error, "timed out after 1.0s\nwaiting"));
    eventually(|| has_ended(project.path()));
}

#[test]
fn a_grandchild_that_holds_the_pipe_is_ended_and_not_waited_for() {
    let (project, started) = (project(&[("pass.xml", PASS)]), Instant::now());
    expect(&shell("cp pass.xml $1; sleep 60 & echo $! > pid", project.path()), &[("a", Status::Passed, 1)]);
    assert!(started.elapsed() < Duration::from_secs(30));
    eventually(|| has_ended(project.path()));
}

#[test]
fn only_the_end_of_a_flood_is_kept() {
    let result = run(&shell("yes | head -c 50000000; echo last >&2", project(&[]).path()), "a");
    assert!(result.message.len() < 5000 && result.message.ends_with("last"), "{}", result.message);
}

#[test]
fn a_relative_program_gets_no_input_and_a_private_directory() {
    let script = "#!/bin/sh\ncat; echo $1 > used; [ $(stat -c %a $1) = 700 ] && [ -z \"$(ls $1)\" ] && cp pass.xml $1";
    let project = project(&[("pass.xml", PASS), ("script", script)]);
    // Copied by another process, because one that a parallel test forks could hold our handle open for writing.
    Command::new("install").args(["-D", "script", "bin/test"]).current_dir(&project).status().unwrap();
    let config = config("junit", &["bin/test", "{directory}", "{target}"], project.path());
    std::thread::spawn(move || expect(&config, &[("a", Status::Passed, 1); 2])).join().unwrap();
    assert!(!Path::new(fs::read_to_string(project.path().join("used")).unwrap().trim()).exists());
}

#[test]
fn a_missing_program_is_an_error() {
    let result = run(&config("pytest", &["./absent"], project(&[]).path()), "a.py");
    assert!(result.status == Status::Error && result.message.starts_with("cannot start"), "{}", result.message);
}

#[test]
fn threads_do_not_mix_up_their_runs() {
    let project = project(&[("pass.xml", PASS)]);
    let config = RunnerConfig { timeout: Duration::MAX, ..shell("cp pass.xml $1; exit $2", project.path()) };
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| expect(&config, &[("0", Status::Passed, 1), ("1", Status::Failed, 1)].repeat(10)));
        }
    });
}

/// Starts itself again as the host that gets the signal.
#[test]
fn a_signal_leaves_nothing_behind() {
    if let Some(directory) = std::env::var_os("HOST_IN") {
        run(&shell("dirname $1 > used; sleep 60 & echo $! > new; mv new pid; wait", directory.as_ref()), "a");
        return;
    }
    for signal in [Signal::INT, Signal::TERM] {
        let project = project(&[]);
        // A shell starts background jobs with SIGINT ignored, which a host would respect.
        let mut host = Command::new("env");
        host.arg("--default-signal").arg(std::env::current_exe().unwrap()).arg("a_signal_leaves_nothing_behind");
        let mut host = host.env("HOST_IN", project.path()).stdout(Stdio::null()).spawn().unwrap();
        eventually(|| project.path().join("pid").exists());
        kill_process(Pid::from_child(&host), signal).unwrap();
        assert_eq!(host.wait().unwrap().signal(), Some(signal.as_raw()));
        eventually(|| has_ended(project.path()));
        assert!(!Path::new(fs::read_to_string(project.path().join("used")).unwrap().trim()).exists());
    }
}
