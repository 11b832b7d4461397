#[test]
fn opens() {
    rr::verifies!("REQ-7");
}
