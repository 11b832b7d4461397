//! Transactions under real signals. This program starts itself as the writer that is killed.

#[cfg(unix)]
mod cases;

fn main() {
    #[cfg(unix)]
    cases::main();
}
