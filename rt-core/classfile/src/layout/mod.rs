//! The layout of a class file (JVMS 4): where its constants, members and attributes lie.
//!
//! The compiler interprets those parts, and the agent patches them. Every read returns `None` for a file that is
//! truncated or malformed.

mod columns;
mod members;
mod pool;
mod reader;
mod strip;

pub use columns::{Columns, joined};
pub use members::{Attributes, Member, Members};
pub use pool::{Entry, Pool, tag};
pub use reader::Reader;
pub use strip::stripped;

use crate::prelude::*;

/// The internal names of the interfaces and of the superclass that a class file declares.
pub fn supertypes(file: &[u8]) -> Option<Vec<&str>> {
    let mut reader = Reader::new(file);
    let count = reader.take(8).and_then(|_| reader.u16())?;
    let pool = Pool::read(&mut reader, count)?;
    let superclass = reader.take(4).and_then(|_| reader.u16())?;
    let name = |index: u16| pool.text(Reader::new(pool.body(index, tag::CLASS)?).u16()?);
    Some(reader.list(Reader::u16)?.into_iter().chain([superclass]).filter_map(name).collect())
}
