//! Chooses the numbers that a cold call within a loop stores before it and reloads afterwards.
//!
//! If a number is live across a call, Cranelift's register allocator may keep it on the stack for the whole loop,
//! however seldom the call runs. A number that is reloaded is a new value, so no call interrupts its register.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;
use rimage_ir::{Block, Cfg, Function, Loops, Value};
use rimage_universe::Kind;
use rustc_hash::FxHashMap;

use crate::liveness::{Liveness, Numbering};
use crate::spills::{Collects, Values};

/// A call with more live numbers than this shelters none, since registers could not hold them anyway.
pub(crate) const MAX_SHELTERED: usize = 12;

pub(crate) fn plan(
    function: &Function,
    cfg: &Cfg,
    loops: &Loops,
    collects: &SecondaryMap<Value, Collects>,
) -> FxHashMap<Value, Values> {
    let mut shelters = FxHashMap::default();
    let is_call = |inst: Value| collects[inst] == Collects::InCall;
    let has_call =
        |block: Block, cold: bool| function[block].cold == cold && function[block].insts.iter().any(|&it| is_call(it));
    // A call on the usual path takes the registers in any case.
    let quiet = loops
        .all
        .iter()
        .filter(|it| !function[it.header].cold && !it.blocks.iter().any(|&block| has_call(block, false)));
    let blocks = BTreeSet::from_iter(quiet.flat_map(|it| &it.blocks).copied().filter(|&block| has_call(block, true)));
    if blocks.is_empty() {
        return shelters;
    }
    let numbers = Numbering::new(function, cfg, &[Kind::Int, Kind::Long, Kind::Float, Kind::Double]);
    let liveness = Liveness::new(function, cfg, &numbers, None);
    for block in blocks {
        liveness.walk_back(block, |inst, live| {
            if is_call(inst) && live.count_ones(..) <= MAX_SHELTERED {
                shelters.insert(inst, live.ones().map(|it| numbers.values[it]).filter(|&it| it != inst).collect());
            }
        });
    }
    shelters
}
