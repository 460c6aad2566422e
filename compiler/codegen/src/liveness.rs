//! Liveness analysis of the values of some kinds. Constants are left out, because they need no register or slot.

use cranelift_entity::SecondaryMap;
use fixedbitset::FixedBitSet;
use rimage_ir::{Block, Cfg, Function, Terminator, Value};
use rimage_universe::Kind;

/// A set of indices into [`Numbering::values`].
pub(crate) type Set = FixedBitSet;

/// A dense numbering of a function's values of some kinds.
pub(crate) struct Numbering {
    pub values: Vec<Value>,
    indices: SecondaryMap<Value, Option<u32>>,
}

impl Numbering {
    pub fn new(function: &Function, cfg: &Cfg, kinds: &[Kind]) -> Numbering {
        let defined = cfg.order.iter().flat_map(|&block| function[block].params.iter().chain(&function[block].insts));
        let values: Vec<_> =
            defined.copied().filter(|&value| function[value].kind.is_some_and(|kind| kinds.contains(&kind))).collect();
        let mut indices = SecondaryMap::with_capacity(function.insts.len());
        values.iter().zip(0..).for_each(|(&value, index)| indices[value] = Some(index));
        Numbering { values, indices }
    }

    pub fn index(&self, value: Value) -> Option<usize> {
        self.indices[value].map(|index| index as usize)
    }

    /// Returns the indices of those `values` that have one.
    pub fn among(&self, values: &[Value]) -> impl Iterator<Item = usize> {
        values.iter().filter_map(|&value| self.index(value))
    }

    pub fn empty_set(&self) -> Set {
        Set::with_capacity(self.values.len())
    }
}

/// The tracked values that are live, which means that some path goes on to use them.
pub(crate) struct Liveness<'a> {
    function: &'a Function,
    tracked: &'a Numbering,
    /// If present, this selects instructions at which paths end, after the instruction has used its operands. Paths
    /// then also ignore exception handlers.
    barrier: Option<&'a dyn Fn(Value) -> bool>,
    /// The values that are live at the start of each block, not counting its parameters.
    pub at_entry: SecondaryMap<Block, Set>,
}

impl<'a> Liveness<'a> {
    pub fn new(
        function: &'a Function,
        cfg: &Cfg,
        tracked: &'a Numbering,
        barrier: Option<&'a dyn Fn(Value) -> bool>,
    ) -> Liveness<'a> {
        let at_entry = SecondaryMap::with_default(tracked.empty_set());
        let mut liveness = Liveness { function, tracked, barrier, at_entry };
        let mut is_stale = SecondaryMap::with_default(true);
        let mut again = true;
        while std::mem::take(&mut again) {
            for &block in cfg.order.iter().rev() {
                if !std::mem::take(&mut is_stale[block]) {
                    continue;
                }
                let mut live = liveness.walk_back(block, |_, _| {});
                tracked.among(&function[block].params).for_each(|param| live.remove(param));
                if live != liveness.at_entry[block] {
                    liveness.at_entry[block] = live;
                    for &predecessor in cfg.predecessors(block) {
                        is_stale[predecessor] = true;
                        again |= cfg.rank(predecessor) >= cfg.rank(block);
                    }
                }
            }
        }
        liveness
    }

    /// Calls `visit` for each instruction, from last to first, with the values that are live after it. Returns
    /// those that are live before the first instruction.
    pub fn walk_back(&self, block: Block, mut visit: impl FnMut(Value, &Set)) -> Set {
        let data = &self.function[block];
        let mut live = self.tracked.empty_set();
        match data.terminator {
            Terminator::Try { normal, .. } if self.barrier.is_some() => live.union_with(&self.at_entry[normal]),
            _ => data.terminator.successors().iter().for_each(|&next| live.union_with(&self.at_entry[next])),
        }
        live.extend(self.tracked.among(data.terminator.operands()));
        for &inst in data.insts.iter().rev() {
            visit(inst, &live);
            if self.barrier.is_some_and(|is_barrier| is_barrier(inst)) {
                live.clear();
            } else if let Some(result) = self.tracked.index(inst) {
                live.remove(result);
            }
            live.extend(self.tracked.among(&self.function[inst].args));
        }
        live
    }
}
