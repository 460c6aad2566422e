//! Translates each bytecode instruction to IR, with its checks in the order that the JVM specification gives.

use std::ops::ControlFlow;

use rimage_universe::{Arith, ClassId, Cond, Insn, Kind, Label, Literal, Mark, MethodId, Origin, Shuffle, Storage};

use super::{Builder, Target};
use crate::{Block, Check, Const, Op, Position, Terminator, Unary, Value};

impl Builder<'_> {
    /// Translates one instruction, and returns `Break` if it has ended the block.
    pub(super) fn translate(&mut self, label: Label) -> ControlFlow<()> {
        match self.code.insns[label as usize] {
            Insn::IfZero(kind, cond, target) => {
                let zero = self.function.constant(Const::zero(kind));
                self.frame.stack.push(zero);
                self.branch(cond, target, label + 1);
            }
            Insn::If(_, cond, target) => self.branch(cond, target, label + 1),
            Insn::Goto(target) => self.jump(Target::Code(target)),
            Insn::Switch { ref cases, default } => self.switch(cases, default),
            Insn::Return(kind) => {
                let declared = self.universe[self.function.method].result.as_ref();
                let result = kind.and(declared).map(|declared| self.pop_as(declared.storage));
                self.leave(Terminator::Return(result));
            }
            Insn::Throw => {
                let exception = self.pop();
                self.check_non_null(exception);
                match self.handlers {
                    Some(list) => self.jump_from(self.block, Target::Handlers(list), &[exception]),
                    None => self.finish(Terminator::Throw(exception)),
                }
            }
            Insn::Fail { thrower, message } => {
                let message = self.floating(Op::String(message));
                self.effect(Op::Call(thrower), &[message]);
                self.finish(Terminator::Unreachable);
            }
            ref straight => {
                self.translate_straight(straight);
                return ControlFlow::Continue(());
            }
        }
        ControlFlow::Break(())
    }

    fn translate_straight(&mut self, insn: &Insn) {
        let universe = self.universe;
        match *insn {
            Insn::Const(literal) => {
                let value = self.literal(literal);
                self.frame.stack.push(value);
            }
            Insn::Load(_, slot) => self.frame.stack.push(self.local(slot)),
            Insn::Store(_, slot) => self.frame.locals[usize::from(slot)] = Some(self.pop()),
            Insn::Increment(slot, amount) => {
                let args = [self.local(slot), self.literal(Literal::Int(amount))];
                self.frame.locals[usize::from(slot)] = Some(self.emit(Op::Arith(Arith::Add), &args, Kind::Int));
            }
            Insn::Shuffle(shuffle) => self.shuffle(shuffle),
            Insn::Arith(kind, arith) => {
                if matches!((kind, arith), (Kind::Int | Kind::Long, Arith::Div | Arith::Rem)) {
                    self.effect(Op::Check(Check::NonZero), &[self.peek(0)]);
                }
                self.apply(Op::Arith(arith), 2, Some(kind));
            }
            Insn::Negate(kind) => self.apply(Op::Unary(Unary::Negate), 1, Some(kind)),
            Insn::Convert { to, .. } => self.apply(Op::Unary(Unary::Convert(to)), 1, Some(to)),
            Insn::Narrow(storage) => self.apply(Op::Unary(Unary::Narrow(storage)), 1, Some(Kind::Int)),
            Insn::ThreeWay { nan, .. } => self.apply(Op::ThreeWay { nan }, 2, Some(Kind::Int)),
            Insn::GetField(field) => {
                self.apply_to_object(Op::GetField(field), 1, Some(universe[field].ty.storage.kind()))
            }
            Insn::PutField(field) => {
                let value = self.pop_as(universe[field].ty.storage);
                self.frame.stack.push(value);
                self.apply_to_object(Op::PutField(field), 2, None);
            }
            Insn::GetStatic(field) => {
                self.initialize(universe[field].owner);
                self.apply(Op::GetStatic(field), 0, Some(universe[field].ty.storage.kind()));
            }
            Insn::PutStatic(field) => {
                self.initialize(universe[field].owner);
                let value = self.pop_as(universe[field].ty.storage);
                self.effect(Op::PutStatic(field), &[value]);
            }
            Insn::InvokeStatic(method) => {
                if universe[method].marks.has(Mark::TakesReceiver) {
                    self.check_non_null(self.peek(universe[method].params.len() - 1));
                }
                self.initialize(universe[method].owner);
                self.call(Op::Call(method), method);
            }
            Insn::InvokeDirect(method) => self.call(Op::Call(method), method),
            Insn::InvokeVirtual(method) => self.call(Op::CallVirtual(method), method),
            Insn::InvokeInterface { interface, method } => {
                let args = [self.peek(universe[method].params.len()), self.literal(Literal::Class(interface))];
                self.effect(Op::Check(Check::Implements(interface)), &args);
                self.call(Op::CallVirtual(method), method);
            }
            Insn::InvokeImport(method) => self.call(Op::CallImport(method), method),
            Insn::New(class) => {
                self.initialize(class);
                self.apply(Op::New(class), 0, Some(Kind::Ref));
            }
            Insn::NewArray(class) => {
                self.effect(Op::Check(Check::NonNegative), &[self.peek(0)]);
                self.apply(Op::NewArray(class), 1, Some(Kind::Ref));
            }
            Insn::ArrayLength => self.apply_to_object(Op::ArrayLength, 1, Some(Kind::Int)),
            Insn::ArrayLoad(storage) => {
                self.check_element(self.peek(1), self.peek(0));
                self.apply(Op::ArrayLoad(storage), 2, Some(storage.kind()));
            }
            Insn::ArrayStore(storage) => self.store_element(storage),
            Insn::CheckCast(class) => {
                let args = [self.peek(0), self.literal(Literal::Class(class))];
                self.effect(Op::Check(Check::Cast(class)), &args);
            }
            Insn::InstanceOf(class) => self.apply(Op::InstanceOf(class), 1, Some(Kind::Int)),
            Insn::MonitorEnter => self.apply_to_object(Op::MonitorEnter, 1, None),
            Insn::MonitorExit => self.apply_to_object(Op::MonitorExit, 1, None),
            Insn::Initialize(class) => self.effect(Op::Initialize(class), &[]),
            Insn::Nop => {}
            Insn::IfZero(..) | Insn::If(..) | Insn::Goto(_) | Insn::Switch { .. } => unreachable!("a branch"),
            Insn::Return(_) | Insn::Throw | Insn::Fail { .. } => unreachable!("an exit"),
        }
    }

    fn literal(&mut self, literal: Literal) -> Value {
        self.floating(literal.into())
    }

    fn local(&self, slot: u16) -> Value {
        self.frame.locals[usize::from(slot)].expect("type-checked code reads only locals that it has set")
    }

    fn peek(&self, depth: usize) -> Value {
        self.frame.stack[self.frame.stack.len() - 1 - depth]
    }

    fn pop(&mut self) -> Value {
        self.frame.stack.pop().expect("type-checked code never pops an empty stack")
    }

    /// Whether the code may store or return a value that is too wide for its type. javac always narrows such values,
    /// but the JVM does not rely on that.
    fn is_untrusted(&self) -> bool {
        self.universe[self.universe[self.function.method].owner].origin == Origin::Application
    }

    /// Pops a value that is about to be stored or returned as `storage`, and narrows it if necessary.
    fn pop_as(&mut self, storage: Storage) -> Value {
        let value = self.pop();
        if storage.size() < 4 && self.is_untrusted() {
            return self.emit(Op::Unary(Unary::Narrow(storage)), &[value], Kind::Int);
        }
        value
    }

    /// Replaces the top `count` stack entries by the operation's result.
    fn apply(&mut self, op: Op, count: usize, kind: Option<Kind>) {
        let args = self.frame.stack.split_off(self.frame.stack.len() - count);
        let result = self.append(op, &args, kind);
        self.frame.stack.extend(kind.and(Some(result)));
    }

    fn apply_to_object(&mut self, op: Op, count: usize, kind: Option<Kind>) {
        self.check_non_null(self.peek(count - 1));
        self.apply(op, count, kind);
    }

    fn call(&mut self, op: Op, method: MethodId) {
        let method = &self.universe[method];
        if method.is_static() {
            self.apply(op, method.params.len(), method.result_kind());
        } else {
            self.apply_to_object(op, method.params.len() + 1, method.result_kind());
        }
    }

    /// Emits a class initialization check. A static method needs none for its own class, whose initialization has
    /// already begun.
    fn initialize(&mut self, class: ClassId) {
        let current = &self.universe[self.function.method];
        if !(current.owner == class && current.is_static()) {
            self.effect(Op::Initialize(class), &[]);
        }
    }

    fn check_non_null(&mut self, value: Value) {
        if !self.function[value].fact.non_null {
            let position = Position { checked_offset: self.offset, ..self.function.positions[self.pos] };
            let check = self.append(Op::Check(Check::NonNull), &[value], None);
            self.function[check].pos = self.function.positions.push(position);
        }
    }

    fn check_element(&mut self, array: Value, index: Value) {
        self.check_non_null(array);
        let length = self.emit(Op::ArrayLength, &[array], Kind::Int);
        self.effect(Op::Check(Check::Bounds), &[index, length]);
    }

    fn store_element(&mut self, storage: Storage) {
        let (mut value, index, array) = (self.pop(), self.pop(), self.pop());
        self.check_element(array, index);
        if storage == Storage::Ref {
            self.effect(Op::Check(Check::Store), &[array, value]);
        } else if storage == Storage::Byte && self.is_untrusted() {
            let holds_booleans = self.emit(Op::HasClass(self.universe.known().boolean_array), &[array], Kind::Int);
            let bit = self.emit(Op::Unary(Unary::Narrow(Storage::Boolean)), &[value], Kind::Int);
            value = self.emit(Op::Select, &[holds_booleans, bit, value], Kind::Int);
        }
        self.effect(Op::ArrayStore(storage), &[array, index, value]);
    }

    fn branch(&mut self, cond: Cond, target: Label, next: Label) {
        self.apply(Op::Compare(cond), 2, Some(Kind::Int));
        let condition = self.pop();
        let (then, otherwise) = (self.edge(target), self.edge(next));
        self.finish(Terminator::If { condition, then, otherwise });
    }

    fn switch(&mut self, cases: &[(i32, Label)], default: Label) {
        let key = self.pop();
        let mut edges: rustc_hash::FxHashMap<Label, Block> = Default::default();
        let mut edge = |label: Label| *edges.entry(label).or_insert_with(|| self.edge(label));
        let cases = cases.iter().map(|&(key, label)| (key, edge(label))).collect();
        let default = edge(default);
        self.finish(Terminator::Switch { key, cases, default });
    }

    fn shuffle(&mut self, shuffle: Shuffle) {
        let (moved, skipped) = shuffle.slots();
        let top = self.pop_slots(moved);
        if matches!(shuffle, Shuffle::Pop | Shuffle::Pop2) {
            return;
        }
        let below = self.pop_slots(skipped);
        self.frame.stack.extend(top.iter().chain(&below));
        if shuffle != Shuffle::Swap {
            self.frame.stack.extend(top);
        }
    }

    fn pop_slots(&mut self, slots: usize) -> Vec<Value> {
        let (mut count, mut taken) = (0, 0);
        while taken < slots {
            taken += if self.function.kind(self.peek(count)).is_wide() { 2 } else { 1 };
            count += 1;
        }
        self.frame.stack.split_off(self.frame.stack.len() - count)
    }
}
