/// ```
/// rr::verifies!("REQ-9");
/// assert_eq!(pump::rate(), 5);
/// ```
///
/// ```
/// assert_eq!(pump::rate(), 6);
/// ```
pub fn rate() -> u32 {
    5
}

#[cfg(test)]
mod tests {
    fn open_port() -> Result<(), String> {
        Err("no port".into())
    }

    fn tag(id: String) {
        rr::verifies!(id; level = "sil");
    }

    #[test]
    fn passes() {
        tag(format!("REQ-{}", 1));
        println!("some output");
    }

    #[test]
    fn fails() {
        rr::verifies!("REQ-2");
        assert!(super::rate() > 5, "the rate is <low>");
    }

    #[test]
    #[ignore = "needs a rig"]
    fn is_ignored() {
        rr::verifies!("REQ-3");
    }

    #[test]
    fn fails_in_set_up() -> Result<(), String> {
        rr::verifies!("REQ-4");
        open_port()
    }

    #[test]
    fn has_two_ids() {
        rr::verifies!("REQ-5", "REQ-6");
    }

    #[test]
    fn starts_a_thread() {
        let thread = std::thread::Builder::new().name("tests::passes".into());
        thread.spawn(|| rr::verifies!("REQ-9")).unwrap().join().unwrap();
    }
}
