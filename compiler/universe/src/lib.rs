//! Classes, methods and fields by id.

mod code;
mod helper;
mod model;

pub use code::*;
pub use helper::Helper;
pub use model::*;
