//! Stack traces of build-time code. Traces that share their outer frames share nodes of a tree, so one number is
//! enough to record where an object was allocated.

use rimage_universe::{Mark, MethodId, Universe};
use rustc_hash::FxHashMap;

/// A method and a source line.
pub type Position = (MethodId, u16);

/// A stack trace, as the index of its innermost node plus one. Zero is the empty trace.
pub type Site = u32;

#[derive(Default)]
pub struct Sites {
    /// Each node is a frame's position and the site of its callers.
    nodes: Vec<(Position, Site)>,
    known: FxHashMap<(Position, Site), Site>,
}

impl Sites {
    pub fn at(&mut self, position: Position, callers: Site) -> Site {
        *self.known.entry((position, callers)).or_insert_with(|| {
            self.nodes.push((position, callers));
            self.nodes.len() as Site
        })
    }

    /// The position of each frame, innermost first.
    pub fn positions(&self, site: Site) -> impl Iterator<Item = Position> {
        let node = |site: Site| self.nodes.get(site.checked_sub(1)? as usize);
        std::iter::successors(node(site), move |callee| node(callee.1)).map(|node| node.0)
    }

    /// Formats the trace. Each frame is preceded by a line break.
    pub fn describe(&self, universe: &Universe, site: Site) -> String {
        let frames = self.positions(site).filter(|position| is_shown(universe, position.0)).map(|(method, line)| {
            let owner = universe[method].owner;
            let file = universe[owner].source_file.as_deref().unwrap_or("Unknown Source");
            let line = if line == 0 { String::new() } else { format!(":{line}") };
            format!("at {}.{}({file}{line})", universe.java_name(owner), universe[method].name)
        });
        elide_middle(frames.collect(), 8)
    }
}

/// Whether stack traces include frames of this method.
pub fn is_shown(universe: &Universe, method: MethodId) -> bool {
    !universe[method].marks.has(Mark::Hidden) && !universe[universe[method].owner].is_hidden
}

/// Formats a list as indented lines, each after a line break. Of a long list, only `shown` lines at each end are kept.
pub fn elide_middle(mut lines: Vec<String>, shown: usize) -> String {
    if lines.len() > 2 * shown + 1 {
        lines.splice(shown..lines.len() - shown, ["...".to_owned()]);
    }
    lines.iter().flat_map(|line| ["\n    ", line]).collect()
}
