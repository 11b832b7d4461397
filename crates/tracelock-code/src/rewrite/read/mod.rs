//! Reads what a file's tests declare.

mod declaration;
mod imports;
mod literal;
mod marks;
mod outline;
mod packages;
mod parameter_ids;
mod parametrize;
mod tags;

pub use declaration::Declaration;
pub use imports::{Imports, Meaning};
pub use outline::{Kind, Outline, Scope};
pub use packages::{Package, Packages};
pub use parameter_ids::assign;
pub use parametrize::Axis;
pub use tags::{Tags, Value};
