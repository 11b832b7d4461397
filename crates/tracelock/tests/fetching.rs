//! Documents over HTTP, from a server that the test starts.

mod support;

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use support::{Run, Sandbox};

const TEXT: &str = "The vent opens.\n";
const DIGEST: &str = "c0050339070bf519205ee00e8b306712adbf114ded3387103fb996f5f39917dd";

struct Server {
    address: String,
    /// The path of each request.
    asked: Arc<Mutex<Vec<String>>>,
}

impl Server {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: format!("http://{}", listener.local_addr().unwrap()), asked: Arc::default() };
        let asked = server.asked.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                let path = head[0].split(' ').nth(1).unwrap().to_owned();
                asked.lock().unwrap().push(path.clone());
                std::thread::spawn(move || answer(stream, &path));
            }
        });
        server
    }

    fn requests(&self) -> usize {
        self.asked.lock().unwrap().len()
    }

    /// A project whose one source is at `path`, with `more` keys.
    fn project(&self, path: &str, more: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        let source = format!("{{id: manual, uri: '{}{path}', format: text, selector: 'lines:1'{more}}}", self.address);
        let item =
            "{id: VENT-1, statement: The vent shall open., evidence: [{selector: 'lines:1', quote: The vent opens.}]}";
        sandbox.write("requirements.yaml", "version: 1\ndefinitions: [manual.yaml]\n");
        sandbox.write("manual.yaml", format!("version: 1\nsource: {source}\nitems: [{item}]\n"));
        sandbox
    }
}

fn answer(mut stream: TcpStream, path: &str) -> std::io::Result<()> {
    let mut head =
        |status: &str, headers: &str| write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\n{headers}\r\n");
    match path.trim_start_matches('/').split_once('/').unwrap_or((path, "")) {
        ("hops", "0") => head("200 OK", "").and_then(|()| stream.write_all(TEXT.as_bytes())),
        ("hops", left) => head("302 Found", &format!("Location: /hops/{}\r\n", left.parse::<u8>().unwrap() - 1)),
        ("cut", _) => head("200 OK", "Content-Length: 100\r\n").and_then(|()| stream.write_all(TEXT.as_bytes())),
        ("large", "announced") => head("200 OK", "Content-Length: 16777217\r\n"),
        ("large", _) => {
            head("200 OK", "").and_then(|()| (0..17).try_for_each(|_| stream.write_all(&vec![b'a'; 1 << 20])))
        }
        // Each byte comes in time, but the whole does not.
        ("slow", _) => head("200 OK", "").and_then(|()| {
            (0..60).try_for_each(|_| {
                std::thread::sleep(Duration::from_secs(1));
                stream.write_all(b"a")
            })
        }),
        _ => head("404 Not Found", ""),
    }
}

fn run(sandbox: &Sandbox, command: &str) -> Run {
    sandbox.run(&format!("NO_PROXY=127.0.0.1 no_proxy=127.0.0.1 tracelock {command}"))
}

#[track_caller]
fn assert_fails(run: Run, cause: &str) {
    assert!(run.exit == 1 && run.stdout.contains(cause), "{run:#?}");
}

#[test]
fn five_redirects_are_followed_and_a_sixth_is_not() {
    let server = Server::start();
    assert_eq!(run(&server.project("/hops/5", ""), "check").exit, 0);
    assert_fails(run(&server.project("/hops/6", ""), "check"), "redirects more than 5 times");
}

#[test]
fn a_reply_that_is_absent_cut_off_or_too_large_is_refused() {
    let server = Server::start();
    for (path, cause) in [
        ("/absent", "404"),
        ("/cut/", "cannot be fetched"),
        ("/large/announced", "16 MiB"),
        ("/large/streamed", "16 MiB"),
    ] {
        assert_fails(run(&server.project(path, ""), "check"), cause);
    }
}

#[test]
fn a_slow_reply_is_given_up() {
    assert_fails(run(&Server::start().project("/slow/", ""), "check"), "more than 20 seconds");
}

#[test]
fn a_wrong_digest_leaves_no_snapshot() {
    let server = Server::start();
    let sandbox = server.project("/hops/0", &format!(", snapshot: kept/manual.txt, sha256: '{}'", "0".repeat(64)));
    assert_fails(run(&sandbox, "check"), &format!("has the SHA-256 {DIGEST}"));
    assert_eq!(run(&sandbox, "check --live").exit, 0);
    assert!(!sandbox.path("kept").exists());
}

#[test]
fn only_check_and_coverage_fetch_and_only_once() {
    let server = Server::start();
    let sandbox = server.project("/hops/0", &format!(", snapshot: kept/manual.txt, sha256: '{DIGEST}'"));
    assert_fails(run(&sandbox, "gate"), "run `tracelock check`, which fetches it");
    assert_eq!(["lint", "validate", "report", "spec"].map(|command| run(&sandbox, command).exit), [0; 4]);
    assert_eq!(server.requests(), 0);

    assert_eq!(["check", "coverage", "check"].map(|command| run(&sandbox, command).exit), [0; 3]);
    assert_eq!((server.requests(), sandbox.read("kept/manual.txt").as_str()), (1, TEXT));
    assert!(run(&sandbox, "gate").stdout.contains("manual: 1 of 1 units accounted for"));

    sandbox.write("kept/manual.txt", "The vent opens.\r\n");
    assert_fails(run(&sandbox, "check"), "kept/manual.txt has the SHA-256");
    assert_eq!(server.requests(), 1);
}

#[test]
fn init_pins_what_it_fetches() {
    let (server, sandbox) = (Server::start(), Sandbox::new());
    assert_eq!(
        run(&sandbox, &format!("init --source {}/hops/1 --format text --selector lines:1", server.address)).exit,
        0
    );
    assert!(sandbox.read("requirements/1.yaml").contains(DIGEST));
    assert_eq!((run(&sandbox, "check").exit, server.requests()), (0, 2));
}
