#[test]
fn opens() {
    rr::verifies!("REQ-8");
    assert!(std::env::var_os("CRASH").is_some(), "the valve is stuck");
}

#[test]
fn shuts() {
    if std::env::var_os("CRASH").is_some() {
        rr::verifies!("REQ-3");
        std::thread::sleep(std::time::Duration::from_millis(200));
        std::process::abort();
    }
}
