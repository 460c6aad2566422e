//! What is known at one point in a function. An undo log removes each entry when the walk leaves the part of the
//! dominator tree where the entry holds.

use rimage_ir::{Args, Fact, Inst, Op, Value};
use rimage_universe::Cond;
use rustc_hash::FxHashMap;

/// The outcomes that are still possible when one value is compared with another, as bits for less, equal and greater.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Orderings(u8);

impl Orderings {
    pub const ALL: Orderings = Orderings(0b111);

    pub fn of(cond: Cond) -> Orderings {
        Orderings(match cond {
            Cond::Lt => 0b100,
            Cond::Le => 0b110,
            Cond::Eq => 0b010,
            Cond::Ge => 0b011,
            Cond::Gt => 0b001,
            Cond::Ne => 0b101,
        })
    }

    pub fn and(self, other: Orderings) -> Orderings {
        Orderings(self.0 & other.0)
    }

    fn swapped(self) -> Orderings {
        Orderings(self.0.reverse_bits() >> 5)
    }

    pub fn decide(self, cond: Cond) -> Option<bool> {
        let both = self.and(Orderings::of(cond));
        if both == self { Some(true) } else { (both.0 == 0).then_some(false) }
    }
}

enum Undo {
    Fact(Value, Option<Fact>),
    Orderings((Value, Value), Orderings),
    Done((Op, Args)),
}

#[derive(Default)]
pub struct Knowledge {
    facts: FxHashMap<Value, Fact>,
    /// In each key, the value with the lower number comes first.
    orderings: FxHashMap<(Value, Value), Orderings>,
    done: FxHashMap<(Op, Args), Value>,
    log: Vec<Undo>,
}

/// Whether executing the operation again with the same operands gives the same result and has no further effect.
fn is_repeatable(op: Op) -> bool {
    op.is_pure() || matches!(op, Op::Check(_) | Op::Initialize(_))
}

impl Knowledge {
    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for undo in self.log.drain(mark..).rev() {
            match undo {
                Undo::Fact(value, Some(old)) => drop(self.facts.insert(value, old)),
                Undo::Fact(value, None) => drop(self.facts.remove(&value)),
                Undo::Orderings(pair, old) => drop(self.orderings.insert(pair, old)),
                Undo::Done(key) => drop(self.done.remove(&key)),
            }
        }
    }

    pub fn fact(&self, value: Value) -> Option<&Fact> {
        self.facts.get(&value)
    }

    pub fn set_fact(&mut self, value: Value, fact: Fact) {
        self.log.push(Undo::Fact(value, self.facts.insert(value, fact)));
    }

    pub fn orderings(&self, a: Value, b: Value) -> Orderings {
        if a > b {
            return self.orderings(b, a).swapped();
        }
        self.orderings.get(&(a, b)).copied().unwrap_or(if a == b { Orderings::of(Cond::Eq) } else { Orderings::ALL })
    }

    pub fn relate(&mut self, a: Value, b: Value, orderings: Orderings) {
        if a > b {
            return self.relate(b, a, orderings.swapped());
        }
        let old = self.orderings(a, b);
        self.orderings.insert((a, b), old.and(orderings));
        self.log.push(Undo::Orderings((a, b), old));
    }

    /// Returns a dominating instruction that makes `inst` redundant.
    pub fn earlier(&self, inst: &Inst) -> Option<Value> {
        if is_repeatable(inst.op) { self.done.get(&(inst.op, inst.args.clone())).copied() } else { None }
    }

    pub fn record(&mut self, value: Value, inst: &Inst) {
        if is_repeatable(inst.op) && self.done.insert((inst.op, inst.args.clone()), value).is_none() {
            self.log.push(Undo::Done((inst.op, inst.args.clone())));
        }
    }
}
