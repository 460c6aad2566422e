//! The layout of a class file (JVMS 4): where its constants, members and attributes lie.
//!
//! The compiler interprets those parts, and the agent patches them. Every read returns `None` for a file that is
//! truncated or malformed. The crate has no dependencies, since the agent links it.

mod members;
mod pool;
mod reader;

pub use members::{Attributes, Member, Members};
pub use pool::{Entry, Pool, tag};
pub use reader::Reader;
