use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use libtest_mimic::{Arguments, Trial};
use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpid};
use tempfile::TempDir;
use tracelock_input::transaction::{Change, Error, commit, enable_watchdog, recover};

const FILES: usize = 300;

pub fn main() {
    if std::env::var_os("WITH_WATCHDOG").is_some() {
        enable_watchdog();
    }
    if let Some(root) = std::env::var_os("WRITE_IN") {
        std::process::exit(commit(root.as_ref(), &changes()).is_err().into());
    }
    macro_rules! trials {
        ($($test:ident),*) => { vec![$(Trial::test(stringify!($test), || { $test(); Ok(()) })),*] };
    }
    let trials = trials![
        writes_creates_and_deletes,
        refuses_and_leaves_all_as_it_was,
        recovers_from_a_kill_at_any_point,
        the_watchdog_recovers_by_itself,
        other_signals_wait,
        keeps_edits_made_after_a_kill,
        undoes_a_failure_midway,
        one_of_two_writers_wins
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn change(path: &str, before: Option<&str>, after: Option<&str>) -> Change {
    Change { path: path.into(), before: before.map(Into::into), after: after.map(Into::into) }
}

fn name(index: usize) -> String {
    format!("d{}/t {index}.py", index % 7)
}

fn changes() -> Vec<Change> {
    let edits = (0..FILES).map(|index| change(&name(index), Some("old"), Some("new")));
    [change("gone", Some("old"), None), change("a/b/made", None, Some("new"))].into_iter().chain(edits).collect()
}

fn project() -> TempDir {
    // In memory, waiting for the disk does not slow the tests.
    let root = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
    for change in changes().iter().filter(|change| change.before.is_some()) {
        let path = root.path().join(&change.path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "old").unwrap();
    }
    root
}

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn files(root: &Path) -> Files {
    let entries =
        walkdir::WalkDir::new(root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    entries.map(|entry| (entry.path().strip_prefix(root).unwrap().into(), fs::read(entry.path()).unwrap())).collect()
}

fn old() -> Files {
    changes().into_iter().filter_map(|change| Some((change.path, change.before?))).collect()
}

fn new() -> Files {
    changes().into_iter().filter_map(|change| Some((change.path, change.after?))).collect()
}

fn is_whole(root: &Path) -> bool {
    let files = files(root);
    files == new() || files == old() && !root.join("a").exists()
}

fn writer(root: &Path, has_watchdog: bool) -> Child {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env("WRITE_IN", root).envs(has_watchdog.then_some(("WITH_WATCHDOG", "1")));
    command.process_group(0).stderr(Stdio::piped()).spawn().unwrap()
}

fn signal(writer: &Child, signal: Signal) {
    _ = kill_process_group(Pid::from_child(writer), signal);
}

fn is_new(root: &Path, index: usize) -> bool {
    fs::read(root.join(name(index))).unwrap() == b"new"
}

/// Whether the writer has come to one of 16 points, from its journal to its tidying up.
fn has_reached(root: &Path, writer: &Child, point: usize) -> bool {
    let staged = |index| root.join(name(index)).with_file_name(format!(".tracelock-{}-{}.new", writer.id(), index + 2));
    match point {
        0 => root.join(".tracelock-journal.staging").exists(),
        1..4 => staged(point * 70).exists(),
        4 => root.join(".tracelock-journal.replacing").exists(),
        5..15 => is_new(root, (point - 5) * 33),
        _ => root.join(".tracelock-journal.done").exists(),
    }
}

/// Sends the signal at each point, and gives `then` the tree once the writer's output is closed.
fn at_each_point(sent: Signal, has_watchdog: bool, mut then: impl FnMut(&Path)) {
    for point in 0..16 {
        let root = project();
        let mut writer = writer(root.path(), has_watchdog);
        while !has_reached(root.path(), &writer, point) {
            if writer.try_wait().unwrap().is_some() {
                break;
            }
        }
        if writer.try_wait().unwrap().is_none() {
            signal(&writer, sent);
        }
        writer.wait_with_output().unwrap();
        then(root.path());
    }
}

/// A writer that is stopped with its first files replaced, and its last ones not.
fn stopped_midway(has_watchdog: bool) -> (TempDir, Child) {
    for _ in 0..200 {
        let root = project();
        let mut writer = writer(root.path(), has_watchdog);
        while !is_new(root.path(), 1) {}
        signal(&writer, Signal::STOP);
        let (_, status) = waitpid(Some(Pid::from_child(&writer)), WaitOptions::UNTRACED).unwrap().unwrap();
        if status.stopped() && !is_new(root.path(), FILES - 2) {
            return (root, writer);
        } else if status.stopped() {
            signal(&writer, Signal::CONT);
        }
        _ = writer.wait();
    }
    panic!("the writer was never caught midway");
}

fn writes_creates_and_deletes() {
    let root = project();
    let script = root.path().join(name(0));
    fs::set_permissions(&script, fs::Permissions::from_mode(0o550)).unwrap();
    commit(root.path(), &changes()).unwrap();
    assert_eq!(files(root.path()), new());
    commit(root.path(), &[Change { path: script.clone(), ..change("", Some("new"), Some("newer")) }]).unwrap();
    assert_eq!(fs::read(&script).unwrap(), b"newer");
    assert_eq!(script.metadata().unwrap().permissions().mode() & 0o777, 0o550);
    assert_eq!(recover(root.path()).unwrap(), None);
}

fn refuses_and_leaves_all_as_it_was() {
    let root = project();
    symlink("d0", root.path().join("linked")).unwrap();
    symlink("gone", root.path().join("link")).unwrap();
    symlink("nowhere", root.path().join("dangling")).unwrap();
    let refusal = |path, before| {
        let error = commit(root.path(), &[change(&name(1), Some("old"), Some("new")), change(path, before, Some("x"))]);
        assert_eq!(files(root.path()), old());
        error.unwrap_err()
    };
    assert!(matches!(refusal("gone", Some("other")), Error::ChangedOnDisk(path) if path == Path::new("gone")));
    assert!(matches!(refusal("gone", None), Error::ChangedOnDisk(_)));
    assert!(matches!(refusal("absent", Some("old")), Error::ChangedOnDisk(_)));
    for (path, before, end) in
        [("link", Some("old"), "gone"), ("linked/t 0.py", Some("old"), "d0/t 0.py"), ("dangling", None, "nowhere")]
    {
        assert!(matches!(refusal(path, before), Error::Symlink { resolves_to, .. } if resolves_to.ends_with(end)));
    }
    assert!(matches!(refusal("d0/../../x", None), Error::OutsideRoot(_)));
    assert!(matches!(refusal("./d1/t 1.py", Some("old")), Error::Twice(_)));
    assert!(matches!(refusal("d0", None), Error::Io { .. }));
    assert!(matches!(refusal("gone/below", None), Error::Io { .. }));
}

fn recovers_from_a_kill_at_any_point() {
    at_each_point(Signal::KILL, false, |root| {
        let was_whole = is_whole(root);
        assert_eq!(recover(root).unwrap().is_none(), was_whole);
        assert!(is_whole(root));
    });
    let (root, mut writer) = stopped_midway(false);
    writer.kill().and_then(|()| writer.wait()).unwrap();
    commit(root.path(), &changes()).unwrap();
    assert_eq!(files(root.path()), new());
}

fn the_watchdog_recovers_by_itself() {
    at_each_point(Signal::KILL, true, |root| assert!(is_whole(root)));
    let (root, writer) = stopped_midway(true);
    signal(&writer, Signal::KILL);
    assert_eq!(writer.wait_with_output().unwrap().stderr, b"tracelock: an interrupted change is undone\n");
    assert_eq!(files(root.path()), old());
}

fn other_signals_wait() {
    for sent in [Signal::INT, Signal::TERM] {
        at_each_point(sent, false, |root| assert_eq!(files(root), new()));
    }
}

fn keeps_edits_made_after_a_kill() {
    let (root, mut writer) = stopped_midway(false);
    writer.kill().and_then(|()| writer.wait()).unwrap();
    let mut expected = old();
    for edited in [name(0), name(FILES - 1)] {
        fs::write(root.path().join(&edited), "mine").unwrap();
        expected.insert(edited.into(), "mine".into());
    }
    assert!(recover(root.path()).unwrap().unwrap().ends_with("may still hold it: d0/t 0.py"));
    assert_eq!(files(root.path()), expected);
}

fn undoes_a_failure_midway() {
    let (root, mut writer) = stopped_midway(false);
    let last = root.path().join(name(FILES - 1));
    fs::remove_file(&last).and_then(|()| fs::create_dir(&last)).unwrap();
    signal(&writer, Signal::CONT);
    assert_eq!(writer.wait().unwrap().code(), Some(1));
    fs::remove_dir(&last).and_then(|()| fs::write(&last, "old")).unwrap();
    assert_eq!(files(root.path()), old());
}

fn one_of_two_writers_wins() {
    let root = project();
    let writers = [writer(root.path(), true), writer(root.path(), true)];
    let winners = writers.into_iter().filter_map(|mut writer| writer.wait().unwrap().success().then_some(()));
    assert_eq!((winners.count(), files(root.path())), (1, new()));
}
