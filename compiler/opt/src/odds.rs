//! Guesses which way branches go when there is no profile, after Ball and Larus.

use cranelift_entity::EntityRef;
use rimage_ir::{Block, Cfg, Const, Function, Loops, Op, Terminator};
use rimage_universe::{Cond, FieldId};
use rustc_hash::FxHashSet;

pub struct Odds<'a> {
    function: &'a Function,
    /// The fields that the function stores to.
    stored: FxHashSet<FieldId>,
}

impl Odds<'_> {
    pub fn new(function: &Function) -> Odds<'_> {
        let stored = |op: Op| if let Op::PutField(field) | Op::PutStatic(field) = op { Some(field) } else { None };
        Odds { function, stored: function.insts.values().filter_map(|inst| stored(inst.op)).collect() }
    }

    /// The chance that a block's branch goes to `to`. It is a half for every side of a branch that shows nothing.
    pub fn of(&self, block: Block, to: Block) -> f64 {
        let function = self.function;
        let Terminator::If { condition, then, .. } = function[block].terminator else { return 0.5 };
        let (Op::Compare(cond), &[tested, other]) = (function[condition].op, &function[condition].args[..]) else {
            return 0.5;
        };
        let is_lazy =
            matches!(function[tested].op, Op::GetField(field) | Op::GetStatic(field) if self.stored.contains(&field));
        let (unlikely, chance) = match (cond, function.as_const(other)) {
            (Cond::Eq | Cond::Ne, Some(Const::Null)) => (Cond::Eq, if is_lazy { 0.03 } else { 0.25 }),
            (Cond::Eq | Cond::Ne, Some(Const::Int(i32::MIN | i32::MAX) | Const::Long(i64::MIN | i64::MAX))) => {
                (Cond::Eq, 0.05)
            }
            (Cond::Lt | Cond::Ge, Some(zero)) if zero.is_zero() => (Cond::Lt, 0.25),
            _ => return 0.5,
        };
        if (cond == unlikely) == (to == then) { chance } else { 1.0 - chance }
    }

    /// For each block, the chance that one run of the function, or of the loop around the block, comes to it.
    pub fn chances(&self, cfg: &Cfg, loops: &Loops, cold: &[bool]) -> Vec<f64> {
        let mut chances = vec![0.0; self.function.blocks.len()];
        chances[Function::ENTRY.index()] = 1.0;
        for &block in cfg.order.iter().filter(|block| !cold[block.index()]) {
            let (chance, depth) = (f64::min(chances[block.index()], 1.0), loops.depth(block));
            let mut next = self.function[block].terminator.successors();
            next.retain(|next| !cold[next.index()]);
            // Every loop is assumed to end, so its exit gets the block's whole chance and takes none from the loop's
            // body.
            let staying: f64 =
                next.iter().filter(|&&next| loops.depth(next) >= depth).map(|&next| self.of(block, next)).sum();
            for next in next {
                chances[next.index()] +=
                    if loops.depth(next) < depth { chance } else { chance * self.of(block, next) / staying };
            }
            chances[block.index()] = chance;
        }
        chances.iter().map(|chance| chance.min(1.0)).collect()
    }
}
