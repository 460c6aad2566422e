//! Abstract interpretation of one method, against the current [`Flows`].
//!
//! The walk goes down the dominator tree, so that a check or a branch narrows a value for the blocks that it dominates.
//! The walk is repeated until the states of loop parameters stop growing.

mod instruction;

use std::sync::Arc;

use cranelift_entity::EntityRef;
use rimage_ir::{Block, Cfg, Classes, Const, Function, Op, Terminator, Value};
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, Cond, Kind, MethodId, Universe};

use crate::flows::{Effect, Flows, Input};
use crate::state::State;

/// A simplified function, ready to be evaluated many times.
pub struct Body {
    pub function: Arc<Function>,
    /// The dominator tree in preorder.
    steps: Vec<Step>,
}

struct Step {
    block: Block,
    depth: usize,
    only_predecessor: Option<Block>,
}

impl Body {
    pub fn new(function: Arc<Function>) -> Body {
        let cfg = Cfg::new(&function);
        let (mut steps, mut pending) = (Vec::new(), vec![(Function::ENTRY, 0)]);
        while let Some((block, depth)) = pending.pop() {
            let only_predecessor = if let &[only] = cfg.predecessors(block) { Some(only) } else { None };
            steps.push(Step { block, depth, only_predecessor });
            pending.extend(cfg.children(block).iter().rev().map(|&child| (child, depth + 1)));
        }
        Body { function, steps }
    }
}

/// What the final body does with an instruction.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Verdict {
    /// Control never reaches the instruction.
    #[default]
    Dead,
    Keep,
    /// The instruction has no relevant effect, and its result, if any, is constant.
    Remove,
    /// A virtual call, with its index in [`Flows::dispatches`].
    Dispatch(usize),
}

#[derive(Default)]
pub struct Evaluation {
    /// The state of each value at its definition.
    pub states: Vec<State>,
    pub verdicts: Vec<Verdict>,
    /// For each block, the successors that control can reach from it.
    pub exits: Vec<smallvec::SmallVec<[Block; 2]>>,
    /// For each block, whether control gets past its last instruction.
    pub completes: Vec<bool>,
    pub inputs: Vec<Input>,
    pub effects: Vec<Effect>,
}

pub fn evaluate(universe: &Universe, snapshot: &Snapshot, flows: &Flows, body: &Body) -> Evaluation {
    let function: &Function = &body.function;
    let constant =
        |inst: &rimage_ir::Inst| if let Op::Const(value) = inst.op { State::Const(value) } else { State::Empty };
    let mut evaluator = Evaluator {
        universe,
        snapshot,
        flows,
        function,
        found: Evaluation { states: function.insts.values().map(constant).collect(), ..Evaluation::default() },
        narrowings: Vec::new(),
        arrived: vec![State::Empty; function.insts.len()],
        live: vec![false; function.blocks.len()],
        visited: Vec::new(),
        repeat: true,
    };
    evaluator.live[Function::ENTRY.index()] = true;
    for (param, state) in function[Function::ENTRY].params.iter().zip(&flows.methods[&function.method].params) {
        evaluator.arrived[param.index()] = state.clone();
    }
    while std::mem::take(&mut evaluator.repeat) {
        evaluator.walk(&body.steps);
    }
    evaluator.found
}

struct Evaluator<'a> {
    universe: &'a Universe,
    snapshot: &'a Snapshot,
    flows: &'a Flows,
    function: &'a Function,
    found: Evaluation,
    /// An undo log of the states that values had before they were narrowed.
    narrowings: Vec<(Value, State)>,
    /// For each block parameter, the join of all states that jumps have passed to it.
    arrived: Vec<State>,
    live: Vec<bool>,
    /// For each block, whether the current walk has visited it.
    visited: Vec<bool>,
    repeat: bool,
}

impl Evaluator<'_> {
    fn walk(&mut self, steps: &[Step]) {
        let blocks = self.function.blocks.len();
        self.found.effects.clear();
        self.found.verdicts = vec![Verdict::Dead; self.function.insts.len()];
        self.found.exits = vec![Default::default(); blocks];
        self.found.completes = vec![false; blocks];
        self.visited = vec![false; blocks];
        let mut marks: Vec<usize> = Vec::new();
        for step in steps {
            if let Some(&mark) = marks.get(step.depth) {
                self.widen_to(mark);
                marks.truncate(step.depth);
            }
            marks.push(self.narrowings.len());
            self.visited[step.block.index()] = true;
            if self.live[step.block.index()] {
                self.block(step);
            }
        }
        self.widen_to(0);
    }

    fn state(&self, value: Value) -> &State {
        &self.found.states[value.index()]
    }

    fn classes(&self, value: Value) -> Classes {
        self.state(value).classes(self.snapshot)
    }

    fn narrow(&mut self, value: Value, state: State) {
        self.narrowings.push((value, std::mem::replace(&mut self.found.states[value.index()], state)));
    }

    fn widen_to(&mut self, mark: usize) {
        for (value, state) in self.narrowings.drain(mark..).rev() {
            self.found.states[value.index()] = state;
        }
    }

    /// Returns the classes that an instance of the type can have. There are none until some subtype is instantiated.
    fn cone(&mut self, class: ClassId) -> Classes {
        if self.flows.subtypes.contains_key(&class) {
            return Classes::within(self.universe, class);
        }
        self.found.inputs.push(Input::Inhabited(class));
        Classes::none()
    }

    /// Returns those of a value's classes that are subtypes of `class`.
    fn restricted(&mut self, value: Value, class: ClassId) -> Classes {
        let inhabited = !self.cone(class).is_empty();
        if inhabited { self.classes(value).restrict(self.universe, class) } else { Classes::none() }
    }

    fn result(&mut self, method: MethodId) -> State {
        self.found.inputs.push(Input::Result(method));
        self.flows.methods.get(&method).map_or(State::Empty, |flow| flow.result.clone())
    }

    /// Marks the constant objects among the operands as reachable, since the compiled code will refer to them.
    fn keep_operands(&mut self, operands: &[Value]) {
        for &operand in operands {
            if let State::Const(Const::Object(object)) = *self.state(operand) {
                self.found.effects.push(Effect::Use(object));
            }
        }
    }

    fn block(&mut self, step: &Step) {
        let (function, block) = (self.function, step.block);
        for param in &function[block].params {
            self.found.states[param.index()] = self.arrived[param.index()].clone();
        }
        match step.only_predecessor.map(|from| (&function[from].terminator, function[from].insts.last())) {
            Some((&Terminator::If { condition, then, .. }, _)) => self.assume(condition, then == block),
            Some((&Terminator::Try { normal, .. }, Some(&last))) if normal == block => self.assume_completed(last),
            _ => {}
        }
        let data = &function[block];
        for (index, &value) in data.insts.iter().enumerate() {
            if function[value].args.iter().any(|&arg| self.state(arg).is_empty()) {
                return;
            }
            let (verdict, state) = self.instruction(value);
            let completes = !state.is_empty();
            (self.found.verdicts[value.index()], self.found.states[value.index()]) = (verdict, state);
            if verdict != Verdict::Remove {
                self.keep_operands(&function[value].args);
            }
            match data.terminator {
                Terminator::Try { landing, .. } if index + 1 == data.insts.len() => {
                    if matches!(verdict, Verdict::Keep | Verdict::Dispatch(_)) {
                        self.go(block, landing);
                    }
                }
                _ => self.assume_completed(value),
            }
            if !completes {
                return;
            }
        }
        if !data.terminator.operands().iter().any(|&operand| self.state(operand).is_empty()) {
            self.found.completes[block.index()] = true;
            self.terminator(block);
        }
    }

    fn go(&mut self, from: Block, to: Block) {
        self.found.exits[from.index()].push(to);
        let is_new = !std::mem::replace(&mut self.live[to.index()], true);
        self.repeat |= is_new && self.visited[to.index()];
    }

    fn terminator(&mut self, block: Block) {
        let terminator = &self.function[block].terminator;
        self.keep_operands(terminator.operands());
        let key = terminator.operands().first().and_then(|&key| self.state(key).constant());
        match (terminator, key) {
            (Terminator::Jump(target, args), _) => {
                for (param, arg) in self.function[*target].params.iter().zip(args) {
                    let passed = &self.found.states[arg.index()];
                    let grew = self.arrived[param.index()].join(passed, self.universe, self.snapshot, || None);
                    self.repeat |= grew && self.visited[target.index()];
                }
                self.go(block, *target);
            }
            (&Terminator::If { then, otherwise, .. }, Some(key)) => {
                self.go(block, if key.is_zero() { otherwise } else { then });
            }
            (Terminator::Switch { cases, default, .. }, Some(key)) => {
                self.go(block, cases.iter().find(|case| Const::Int(case.0) == key).map_or(*default, |case| case.1));
            }
            (&Terminator::Try { normal, .. }, _) => self.go(block, normal),
            (&Terminator::Return(Some(result)), _) => {
                self.found.effects.push(Effect::Return(self.state(result).clone()))
            }
            _ => terminator.successors().into_iter().for_each(|target| self.go(block, target)),
        }
    }

    fn assume(&mut self, condition: Value, truth: bool) {
        let inst = &self.function[condition];
        let Some(&tested) = inst.args.first() else { return };
        let other = inst.args.get(1).and_then(|&other| self.function.as_const(other));
        let narrowed = match (inst.op, other) {
            (Op::InstanceOf(class), _) if truth => {
                let classes = self.restricted(tested, class);
                self.state(tested).narrowed(false, classes)
            }
            (Op::InstanceOf(class), _) => {
                self.state(tested).narrowed(true, self.classes(tested).exclude(self.universe, class))
            }
            (Op::HasClass(class), _) if truth => self.state(tested).narrowed(false, Classes::only(class)),
            (Op::HasClass(class), _) => {
                self.state(tested).narrowed(false, self.classes(tested).filter(|member| member != class))
            }
            (Op::Compare(cond @ (Cond::Eq | Cond::Ne)), Some(other)) if other.kind() == Kind::Ref => {
                match (truth == (cond == Cond::Eq), other) {
                    (true, _) => State::Const(other),
                    (false, Const::Null) => self.state(tested).non_null(),
                    (false, _) => return,
                }
            }
            _ => return,
        };
        self.narrow(tested, narrowed);
    }
}
