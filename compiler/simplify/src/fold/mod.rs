//! Constant folding, value numbering and the removal of decided checks and branches, in one walk down the dominator
//! tree.
//!
//! What a check or a branch proves is kept in [`Knowledge`] for the blocks that it dominates. A block is visited only
//! if a live edge leads to it. The function needs `tidy` afterwards.

mod algebra;
mod checks;
mod knowledge;
mod objects;
mod ranges;

use cranelift_entity::EntityRef;
use rimage_ir::{Args, Block, Cfg, Classes, Const, Fact, Function, Op, Range, Terminator, Value};
use rimage_universe::{Cond, Kind};
use rustc_hash::FxHashMap;

use crate::Oracle;
pub use algebra::{negated, swapped};
use knowledge::Knowledge;

/// Returns whether anything changed.
pub fn fold(function: &mut Function, oracle: &mut dyn Oracle) -> bool {
    let cfg = Cfg::new(function);
    let mut folder = Folder {
        replacements: function.insts.keys().collect(),
        arrivals: vec![Arrivals::default(); function.blocks.len()],
        function,
        oracle,
        cfg: &cfg,
        block: Function::ENTRY,
        constants: FxHashMap::default(),
        knowledge: Knowledge::default(),
        changed: false,
    };
    folder.share_constants();
    folder.arrivals[Function::ENTRY.index()].count = 1;
    let mut stack = vec![Step::Enter(Function::ENTRY)];
    while let Some(step) = stack.pop() {
        match step {
            Step::Enter(block) if folder.is_live(block) => {
                stack.push(Step::Leave(folder.knowledge.mark()));
                folder.fold_block(block);
                stack.extend(cfg.children(block).iter().rev().map(|&child| Step::Enter(child)));
            }
            Step::Enter(_) => {}
            Step::Leave(mark) => folder.knowledge.forget_since(mark),
        }
    }
    folder.changed
}

enum Step {
    Enter(Block),
    Leave(usize),
}

/// The result of folding an instruction.
enum Outcome {
    Keep,
    Remove,
    Value(Value),
    /// The instruction was rewritten in place, and may fold further.
    Again,
    /// The instruction always throws.
    Throws,
}

/// A summary of the live edges into a block that the walk has seen so far.
#[derive(Clone, Default)]
struct Arrivals {
    count: u32,
    /// For each parameter: its value if all edges pass the same one, and the fact that holds for all its values.
    params: Vec<(Option<Value>, Fact)>,
    /// What taking the most recent edge proves. It is used only if that is the only edge.
    proof: Option<Proof>,
}

#[derive(Clone, Copy)]
enum Proof {
    Condition(Value, bool),
    Key(Value, i32),
}

struct Folder<'a> {
    function: &'a mut Function,
    oracle: &'a mut dyn Oracle,
    cfg: &'a Cfg,
    block: Block,
    replacements: Vec<Value>,
    constants: FxHashMap<Const, Value>,
    arrivals: Vec<Arrivals>,
    knowledge: Knowledge,
    changed: bool,
}

impl Folder<'_> {
    fn share_constants(&mut self) {
        for value in self.function.insts.keys() {
            if let Some(constant) = self.function.as_const(value) {
                self.function[value].fact = self.fact_of_constant(constant);
                self.replacements[value.index()] = *self.constants.entry(constant).or_insert(value);
            }
        }
    }

    fn fact_of_constant(&self, constant: Const) -> Fact {
        match constant {
            Const::Int(number) => Fact::in_range(Range::only(number)),
            Const::Null => Fact::nullable(Classes::none()),
            Const::Object(object) => Fact::object(Classes::only(self.oracle.snapshot().class_of(object))),
            _ => Fact::default(),
        }
    }

    fn constant(&mut self, constant: Const) -> Value {
        if let Some(&value) = self.constants.get(&constant) {
            return value;
        }
        let value = self.function.constant(constant);
        self.function[value].fact = self.fact_of_constant(constant);
        self.constants.insert(constant, value);
        value
    }

    fn becomes(&mut self, constant: Const) -> Outcome {
        Outcome::Value(self.constant(constant))
    }

    fn decided(&mut self, answer: Option<bool>) -> Outcome {
        answer.map_or(Outcome::Keep, |answer| self.becomes(Const::Int(answer.into())))
    }

    fn rewrite(&mut self, value: Value, op: Op, args: &[Value]) -> Outcome {
        (self.function[value].op, self.function[value].args) = (op, Args::from_slice(args));
        Outcome::Again
    }

    /// Returns what is known about the value at the current point.
    fn fact(&self, value: Value) -> &Fact {
        self.knowledge.fact(value).unwrap_or(&self.function[value].fact)
    }

    fn range(&self, value: Value) -> Range {
        self.fact(value).range
    }

    fn learn(&mut self, value: Value, fact: Fact) {
        if !self.function[value].op.is_floating() {
            let both = self.fact(value).intersect(self.oracle.universe(), &fact);
            self.knowledge.set_fact(value, both);
        }
    }

    /// Returns the value to use in place of an operand: its replacement, or a constant if the facts determine one.
    fn operand(&mut self, value: Value) -> Value {
        let value = self.replacements.get(value.index()).copied().unwrap_or(value);
        let fact = self.fact(value);
        let constant = match self.function[value].kind {
            _ if self.function[value].op.is_floating() => return value,
            Some(Kind::Int) if fact.range.min == fact.range.max => Const::Int(fact.range.min),
            Some(Kind::Ref) if fact.classes.is_empty() && !fact.non_null => Const::Null,
            Some(Kind::Ref)
                if fact.non_null
                    && let Op::GetStatic(field) = self.function[value].op
                    && let Some(only) = self.oracle.only_object(field) =>
            {
                Const::Object(only)
            }
            _ => return value,
        };
        self.changed = true;
        self.constant(constant)
    }

    fn has_other_entries(&self, block: Block) -> bool {
        self.cfg.retreating(block).any(|from| !self.cfg.dominates(block, from))
    }

    fn is_live(&self, block: Block) -> bool {
        self.arrivals[block.index()].count > 0 || self.has_other_entries(block)
    }

    fn fold_block(&mut self, block: Block) {
        self.block = block;
        self.enter(block);
        let insts = std::mem::take(&mut self.function[block].insts);
        let mut terminator = std::mem::take(&mut self.function[block].terminator);
        for (index, &value) in insts.iter().enumerate() {
            let is_last = index + 1 == insts.len();
            let handled = if is_last && let Terminator::Try { normal, landing } = terminator {
                Some((normal, landing))
            } else {
                None
            };
            let outcome = self.fold_inst(value);
            if let Outcome::Throws = outcome {
                self.function[block].insts.push(value);
                terminator = self.end_after_throw(handled, terminator, is_last);
                break;
            } else if let Outcome::Keep = outcome {
                self.function[block].insts.push(value);
                if handled.is_none() {
                    self.learn_from(value);
                }
            } else if let Some((normal, _)) = handled {
                terminator = Terminator::Jump(normal, Args::new());
            }
        }
        self.function[block].terminator = self.fold_terminator(terminator);
    }

    fn end_after_throw(&mut self, handled: Option<(Block, Block)>, old: Terminator, is_last: bool) -> Terminator {
        let Some((normal, landing)) = handled else {
            self.changed |= !is_last || old != Terminator::Unreachable;
            return Terminator::Unreachable;
        };
        if self.function[normal].insts.is_empty() && self.function[normal].terminator == Terminator::Unreachable {
            return old;
        }
        self.changed = true;
        self.arrivals.push(Arrivals::default());
        Terminator::Try { normal: self.function.add_block(), landing }
    }

    /// Applies the facts and values that the edges into the block have brought.
    fn enter(&mut self, block: Block) {
        let arrivals = std::mem::take(&mut self.arrivals[block.index()]);
        if self.has_other_entries(block) {
            return;
        }
        let is_loop = self.cfg.retreating(block).next().is_some();
        for (index, (only, fact)) in arrivals.params.into_iter().enumerate() {
            let param = self.function[block].params[index];
            let fact = if is_loop { self.induction_fact(block, index, only, &fact) } else { fact };
            self.function[param].fact = self.function[param].fact.intersect(self.oracle.universe(), &fact);
            if let Some(only) = only.filter(|_| !is_loop) {
                self.replacements[param.index()] = only;
            }
        }
        if arrivals.count == 1 {
            match arrivals.proof {
                Some(Proof::Condition(condition, truth)) => self.assume(condition, truth),
                Some(Proof::Key(key, number)) => self.learn(key, Fact::in_range(Range::only(number))),
                None => {}
            }
        }
        if let &[from] = self.cfg.predecessors(block)
            && let Terminator::Try { normal, .. } = self.function[from].terminator
            && let Some(&last) = self.function[from].insts.last().filter(|_| normal == block)
        {
            self.learn_from(last);
        }
    }

    /// Folds an instruction until it is stable. Returns `Keep`, `Throws` or `Remove`. With `Remove`, a replacement for
    /// any result has been recorded.
    fn fold_inst(&mut self, value: Value) -> Outcome {
        for index in 0..self.function[value].args.len() {
            self.function[value].args[index] = self.operand(self.function[value].args[index]);
        }
        loop {
            let outcome = match self.function[value].op {
                Op::Check(check) => self.fold_check(value, check),
                rimage_ir::arithmetic!() => self.fold_arithmetic(value),
                _ => self.fold_object_operation(value),
            };
            let replacement = match outcome {
                Outcome::Again => {
                    self.changed = true;
                    continue;
                }
                Outcome::Throws => return Outcome::Throws,
                Outcome::Remove => value,
                Outcome::Value(replacement) => replacement,
                Outcome::Keep => match self.knowledge.earlier(&self.function[value]) {
                    Some(earlier) => earlier,
                    None => {
                        self.derive_fact(value);
                        return Outcome::Keep;
                    }
                },
            };
            if self.function[value].kind.is_some() {
                self.replacements[value.index()] = replacement;
            }
            self.changed = true;
            return Outcome::Remove;
        }
    }

    fn derive_fact(&mut self, value: Value) {
        let derived = match self.function[value].kind {
            Some(Kind::Int) => Fact::in_range(self.derive_range(value)),
            Some(Kind::Ref) => self.derive_object_fact(value),
            _ => return,
        };
        self.function[value].fact = self.function[value].fact.intersect(self.oracle.universe(), &derived);
    }

    fn fold_terminator(&mut self, mut terminator: Terminator) -> Terminator {
        for operand in terminator.operands_mut() {
            *operand = self.operand(*operand);
        }
        if let Some(target) = self.decide(&mut terminator) {
            self.changed = true;
            terminator = Terminator::Jump(target, Args::new());
        }
        match terminator {
            Terminator::Jump(target, ref args) => self.arrive(target, args, None),
            Terminator::If { condition, then, otherwise } => {
                self.arrive(then, &[], Some(Proof::Condition(condition, true)));
                self.arrive(otherwise, &[], Some(Proof::Condition(condition, false)));
            }
            Terminator::Switch { key, ref cases, default } => {
                cases.iter().for_each(|&(number, target)| self.arrive(target, &[], Some(Proof::Key(key, number))));
                self.arrive(default, &[], None);
            }
            _ => terminator.successors().into_iter().for_each(|target| self.arrive(target, &[], None)),
        }
        terminator
    }

    /// Simplifies a branch, and returns its target if only one is possible.
    fn decide(&mut self, terminator: &mut Terminator) -> Option<Block> {
        match terminator {
            Terminator::If { condition, then, otherwise } => {
                while let Op::Compare(cond @ (Cond::Eq | Cond::Ne)) = self.function[*condition].op
                    && let &[tested, zero] = self.function[*condition].args.as_slice()
                    && self.function.as_const(zero) == Some(Const::Int(0))
                    && Range::BOOLEAN.contains(self.function[tested].fact.range)
                {
                    *condition = self.operand(tested);
                    if cond == Cond::Eq {
                        std::mem::swap(then, otherwise);
                    }
                }
                self.truth(*condition).map(|truth| if truth { *then } else { *otherwise })
            }
            Terminator::Switch { key, cases, default } => {
                let (range, count) = (self.range(*key), cases.len());
                cases.retain(|&(number, _)| range.contains(Range::only(number)));
                self.changed |= cases.len() < count;
                (range.min == range.max || cases.is_empty()).then(|| cases.first().map_or(*default, |case| case.1))
            }
            _ => None,
        }
    }

    fn truth(&self, condition: Value) -> Option<bool> {
        let range = self.range(condition);
        if range == Range::only(0) { Some(false) } else { (!range.contains(Range::only(0))).then_some(true) }
    }

    fn arrive(&mut self, target: Block, args: &[Value], proof: Option<Proof>) {
        let mut arrivals = std::mem::take(&mut self.arrivals[target.index()]);
        if arrivals.count == 0 {
            arrivals.params = args.iter().map(|&arg| (Some(arg), self.fact(arg).clone())).collect();
        } else {
            for ((only, fact), &arg) in arrivals.params.iter_mut().zip(args) {
                *only = only.filter(|&only| only == arg);
                *fact = fact.union(self.oracle.universe(), self.fact(arg));
            }
        }
        self.arrivals[target.index()] = Arrivals { count: arrivals.count + 1, proof, ..arrivals };
    }
}
