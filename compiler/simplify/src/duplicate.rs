//! Copies regions of a function, and then repairs SSA form where an original and its copies meet.

use std::collections::BTreeMap;

use rimage_ir::{Block, BlockData, Function, Terminator, Value};
use rustc_hash::FxHashMap;

use crate::Variables;
use crate::inline::{add_landing, make_handler};

/// Copies regions, which must be either disjoint or equal. The function is not in SSA form until [`Duplicator::finish`]
/// has run.
#[derive(Default)]
pub struct Duplicator {
    /// The definitions of each copied value, starting with the original.
    definitions: BTreeMap<Value, Vec<(Block, Value)>>,
    /// Maps each original block to the first block of its region.
    regions: FxHashMap<Block, Block>,
}

impl Duplicator {
    /// Copies a region that is entered only at its first block, and returns the copy of that block. Edges back to
    /// the first block keep leading to the original, so the copy of a loop is its first iteration.
    pub fn copy(&mut self, function: &mut Function, region: &[Block]) -> Block {
        let mut values: FxHashMap<Value, Value> = FxHashMap::default();
        let blocks: FxHashMap<Block, Block> = region.iter().map(|&block| (block, function.add_block())).collect();
        for &block in region {
            self.regions.insert(block, region[0]);
            let mut data: BlockData = function[block].clone();
            for value in data.params.iter_mut().chain(&mut data.insts) {
                let mut inst = function[*value].clone();
                inst.args.iter_mut().for_each(|arg| *arg = *values.get(arg).unwrap_or(arg));
                let copy = function.insts.push(inst);
                values.insert(*value, copy);
                self.definitions.entry(*value).or_insert_with(|| vec![(block, *value)]).push((blocks[&block], copy));
                *value = copy;
            }
            data.terminator.operands_mut().iter_mut().for_each(|arg| *arg = *values.get(arg).unwrap_or(arg));
            data.terminator
                .map_successors(|target| *blocks.get(&target).filter(|_| target != region[0]).unwrap_or(&target));
            if let Terminator::Try { normal, landing } = function[block].terminator
                && let Terminator::Try { landing: copied, .. } = &mut data.terminator
                && *copied == landing
            {
                make_handler(function, landing);
                *copied = add_landing(function, landing);
                function[block].terminator = Terminator::Try { normal, landing: add_landing(function, landing) };
            }
            function[blocks[&block]] = data;
        }
        blocks[&region[0]]
    }

    /// Repairs SSA form, and returns whether anything was copied. The function needs `tidy` afterwards.
    pub fn finish(self, function: &mut Function) -> bool {
        if self.regions.is_empty() {
            return false;
        }
        let mut variables = Variables::new(function);
        for (&original, definitions) in &self.definitions {
            definitions.iter().for_each(|&(block, value)| variables.define(original, block, value));
        }
        for block in variables.blocks() {
            let mut repaired = |function: &mut Function, value: Value| match self.definitions.get(&value) {
                Some(found) if self.regions.get(&block) != self.regions.get(&found[0].0) => {
                    variables.on_entry(function, value, block)
                }
                _ => value,
            };
            for inst in function[block].insts.clone() {
                function[inst].args =
                    function[inst].args.clone().into_iter().map(|arg| repaired(function, arg)).collect();
            }
            for index in 0..function[block].terminator.operands().len() {
                let operand = function[block].terminator.operands()[index];
                function[block].terminator.operands_mut()[index] = repaired(function, operand);
            }
        }
        variables.finish(function);
        true
    }
}
