//! Each test works in a scratch repository of its own.

mod formats;
mod reading;
mod recording;
mod scratch;
