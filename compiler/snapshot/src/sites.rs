//! Where build-time code made an object. Stack traces are shared as a tree, so an object needs one number for its own.

use rimage_universe::{Mark, MethodId, Universe};
use rustc_hash::FxHashMap;

use crate::Snapshot;

/// How many frames a message shows at each end of a trace.
const SHOWN_AT_EACH_END: usize = 8;

/// A method and a line.
pub type Position = (MethodId, u16);

/// A site is an index plus one. Zero is the empty trace.
#[derive(Default)]
pub struct Sites {
    /// Each with its caller.
    nodes: Vec<(Position, u32)>,
    known: FxHashMap<(Position, u32), u32>,
}

impl Sites {
    pub fn at(&mut self, position: Position, caller: u32) -> u32 {
        *self.known.entry((position, caller)).or_insert_with(|| {
            self.nodes.push((position, caller));
            self.nodes.len() as u32
        })
    }
}

/// Whether a stack trace has a frame for the method.
pub fn is_shown(universe: &Universe, method: MethodId) -> bool {
    !universe[method].marks.has(Mark::Hidden) && !universe[universe[method].owner].is_hidden
}

/// Each frame follows a line break.
fn describe(universe: &Universe, positions: impl Iterator<Item = Position>) -> String {
    let frame = |(method, line): Position| {
        let owner = universe[method].owner;
        let file = universe[owner].source_file.as_deref().unwrap_or("Unknown Source");
        let line = if line == 0 { String::new() } else { format!(":{line}") };
        format!("\n    at {}.{}({file}{line})", universe.java_name(owner), universe[method].name)
    };
    let mut frames: Vec<String> = positions.filter(|position| is_shown(universe, position.0)).map(frame).collect();
    if frames.len() > 2 * SHOWN_AT_EACH_END + 1 {
        frames.splice(SHOWN_AT_EACH_END..frames.len() - SHOWN_AT_EACH_END, ["\n    ...".to_owned()]);
    }
    frames.concat()
}

impl Snapshot {
    pub(crate) fn trace(&self, universe: &Universe, site: u32) -> String {
        let node = |site: u32| self.sites.nodes.get(site.checked_sub(1)? as usize);
        describe(universe, std::iter::successors(node(site), |callee| node(callee.1)).map(|node| node.0))
    }

    /// The trace of the running code.
    pub(crate) fn trace_here(&self, universe: &Universe) -> String {
        describe(universe, self.positions().into_iter())
    }
}
