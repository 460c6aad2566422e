//! Liveness analysis of references. Constants are left out, because image objects never move.

use cranelift_entity::SecondaryMap;
use fixedbitset::FixedBitSet;
use rimage_ir::{Block, Cfg, Function, Terminator, Value};
use rimage_universe::Kind;

/// A set of indices into [`References::values`].
pub(crate) type Set = FixedBitSet;

/// A dense numbering of a function's references.
pub(crate) struct References {
    pub values: Vec<Value>,
    indices: SecondaryMap<Value, Option<u32>>,
}

impl References {
    pub fn new(function: &Function, cfg: &Cfg) -> References {
        let defined = cfg.order.iter().flat_map(|&block| function[block].params.iter().chain(&function[block].insts));
        let values: Vec<_> = defined.copied().filter(|&value| function[value].kind == Some(Kind::Ref)).collect();
        let mut indices = SecondaryMap::with_capacity(function.insts.len());
        values.iter().zip(0..).for_each(|(&value, index)| indices[value] = Some(index));
        References { values, indices }
    }

    pub fn index(&self, value: Value) -> Option<usize> {
        self.indices[value].map(|index| index as usize)
    }

    /// Returns the indices of those `values` that are references.
    pub fn among(&self, values: &[Value]) -> impl Iterator<Item = usize> {
        values.iter().filter_map(|&value| self.index(value))
    }

    pub fn empty_set(&self) -> Set {
        Set::with_capacity(self.values.len())
    }
}

/// The references that are live, which means that some path goes on to use them.
pub(crate) struct Liveness<'a> {
    function: &'a Function,
    references: &'a References,
    /// If present, this selects instructions at which paths end, after the instruction has used its operands. Paths
    /// then also ignore exception handlers.
    barrier: Option<&'a dyn Fn(Value) -> bool>,
    /// The references that are live at the start of each block, not counting its parameters.
    pub at_entry: SecondaryMap<Block, Set>,
}

impl<'a> Liveness<'a> {
    pub fn new(
        function: &'a Function,
        cfg: &Cfg,
        references: &'a References,
        barrier: Option<&'a dyn Fn(Value) -> bool>,
    ) -> Liveness<'a> {
        let at_entry = SecondaryMap::with_default(references.empty_set());
        let mut liveness = Liveness { function, references, barrier, at_entry };
        let mut is_stale = SecondaryMap::with_default(true);
        let mut again = true;
        while std::mem::take(&mut again) {
            for &block in cfg.order.iter().rev() {
                if !std::mem::take(&mut is_stale[block]) {
                    continue;
                }
                let mut live = liveness.walk_back(block, |_, _| {});
                references.among(&function[block].params).for_each(|param| live.remove(param));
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

    /// Calls `visit` for each instruction, from last to first, with the references that are live after it. Returns
    /// those that are live before the first instruction.
    pub fn walk_back(&self, block: Block, mut visit: impl FnMut(Value, &Set)) -> Set {
        let data = &self.function[block];
        let mut live = self.references.empty_set();
        match data.terminator {
            Terminator::Try { normal, .. } if self.barrier.is_some() => live.union_with(&self.at_entry[normal]),
            _ => data.terminator.successors().iter().for_each(|&next| live.union_with(&self.at_entry[next])),
        }
        live.extend(self.references.among(data.terminator.operands()));
        for &inst in data.insts.iter().rev() {
            visit(inst, &live);
            if self.barrier.is_some_and(|is_barrier| is_barrier(inst)) {
                live.clear();
            } else if let Some(result) = self.references.index(inst) {
                live.remove(result);
            }
            live.extend(self.references.among(&self.function[inst].args));
        }
        live
    }
}
