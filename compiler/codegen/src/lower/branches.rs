//! Lowers terminators, with the spills and reloads on their edges.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, BlockArg, InstBuilder};
use cranelift_frontend::Switch;
use rimage_ir::{Block, Terminator, Value};
use smallvec::SmallVec;

use super::Lowering;
use crate::emit::Callee;
use crate::stubs::Stub;

/// Up to this many cases need no table. Processors predict a few conditional branches better than an indirect one.
const FEW_CASES: usize = 12;

impl Lowering<'_, '_> {
    /// Returns the block that a branch must go to in order to reach `target`. An edge with moves gets a block of its
    /// own.
    pub(super) fn edge(&mut self, block: Block, target: Block) -> clif::Block {
        if self.spills.on_edge.contains_key(&(block, target)) {
            self.e.block(self.function[block].cold || self.function[target].cold)
        } else {
            self.lowered(target)
        }
    }

    pub(super) fn fill_edges(&mut self, block: Block, edges: impl IntoIterator<Item = (Block, clif::Block)>) {
        for (target, edge) in edges {
            if edge != self.lowered(target) {
                self.e.enter(edge);
                self.jump(block, target, &[]);
            }
        }
    }

    pub(super) fn jump(&mut self, block: Block, target: Block, args: &[Value]) {
        let args: SmallVec<[BlockArg; 4]> = args.iter().map(|&arg| self.get(arg).into()).collect();
        self.make_moves(self.spills.on_edge.get(&(block, target)));
        let target = self.lowered(target);
        self.e.ins().jump(target, &args);
    }

    /// A binary search among sorted cases.
    fn search(&mut self, key: clif::Value, cases: &[(i32, clif::Block)], default: clif::Block) {
        if cases.len() <= 2 {
            for &(case, target) in cases {
                let is_it = self.e.ins().icmp_imm_s(IntCC::Equal, key, i64::from(case));
                self.e.exit_if(is_it, target, &[]);
            }
            self.e.ins().jump(default, &[]);
            return;
        }
        let (low, high) = cases.split_at(cases.len() / 2);
        let (is_low, halves) = (
            self.e.ins().icmp_imm_s(IntCC::SignedLessThan, key, i64::from(high[0].0)),
            [(); 2].map(|()| self.e.next_block()),
        );
        self.e.ins().brif(is_low, halves[0], &[], halves[1], &[]);
        for (block, cases) in halves.into_iter().zip([low, high]) {
            self.e.enter(block);
            self.search(key, cases, default);
        }
    }

    pub(super) fn terminator(&mut self, block: Block) {
        match &self.function[block].terminator {
            Terminator::Jump(target, args) => self.jump(block, *target, args),
            Terminator::Try { normal, .. } => self.jump(block, *normal, &[]),
            &Terminator::If { condition, then, otherwise } => {
                let condition = self.condition(condition);
                let targets = [then, otherwise].map(|target| self.edge(block, target));
                self.e.ins().brif(condition, targets[0], &[], targets[1], &[]);
                self.fill_edges(block, [then, otherwise].into_iter().zip(targets));
            }
            Terminator::Switch { key, cases, default } => {
                let mut edges = std::collections::BTreeMap::new();
                let mut edge = |target| *edges.entry(target).or_insert_with(|| self.edge(block, target));
                let mut cases = Vec::from_iter(cases.iter().map(|&(case, target)| (case, edge(target))));
                let default = edge(*default);
                let key = self.get(*key);
                if cases.len() <= FEW_CASES && !self.is_small {
                    cases.sort_unstable();
                    self.search(key, &cases, default);
                } else {
                    let mut switch = Switch::new();
                    cases.iter().for_each(|&(case, target)| switch.set_entry((case as u32).into(), target));
                    switch.emit(&mut self.e.builder, key, default);
                }
                self.fill_edges(block, edges);
            }
            Terminator::Return(result) => {
                let result = self.get_all(result.as_slice());
                match self.exit {
                    Some(exit) => self.e.ins().jump(exit, &result.iter().map(|&it| it.into()).collect::<Vec<_>>()),
                    None => self.e.ins().return_(&result),
                };
            }
            Terminator::Throw(exception) => {
                let exception = self.get(*exception);
                self.e.call(Callee::Stub(Stub::Throw), &[exception]);
                self.e.unreachable();
            }
            Terminator::Unreachable => self.e.unreachable(),
        }
    }
}
