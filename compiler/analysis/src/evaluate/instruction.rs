//! The transfer functions: the state that each operation produces, and the effects that it has.

use cranelift_entity::EntityRef;
use rimage_ir::{Check, Classes, Const, ObjId, Op, Value};
use rimage_universe::{ClassId, Cond, FieldId, Helper, Kind, Mark, MethodId, Mutability, Shape, Storage};
use smallvec::SmallVec;

use super::{Evaluator, Verdict};
use crate::flows::{Effect, Input, States};
use crate::state::State;

/// The state of an instruction that completes and has no result.
const DONE: State = State::Number;

impl Evaluator<'_> {
    /// Evaluates an instruction, none of whose operands is empty. An empty result means that the instruction never
    /// completes.
    pub(super) fn instruction(&mut self, value: Value) -> (Verdict, State) {
        let inst = &self.function[value];
        let args: &[Value] = &inst.args;
        let state = match inst.op {
            Op::Check(check) => return self.check(check, args),
            Op::CallVirtual(method) => return self.dispatch(method, args),
            Op::PutField(field) | Op::PutStatic(field) => return self.write(field, args[args.len() - 1]),
            Op::Call(method) => {
                let mut states = self.states(args);
                if !self.universe[method].is_static() {
                    let classes = self.restricted(args[0], self.universe[method].owner);
                    states[0] = states[0].narrowed(false, classes);
                    if states[0].is_empty() {
                        return (Verdict::Dead, State::Empty);
                    }
                }
                self.found.effects.push(Effect::Call(method, states));
                self.result(method)
            }
            Op::MonitorEnter | Op::MonitorExit => {
                inst.op.helper().into_iter().for_each(|helper| self.call_helper(helper, args));
                DONE
            }
            Op::Initialize(class) => {
                self.found.effects.push(Effect::Initialize(class));
                // The runtime cuts off parts of the JDK with initializers that only throw, and marks those
                // `DontInline`. The result of any other initializer proves nothing, because it may have been inlined or
                // may already be running.
                let initializer = self.universe.class_initializer(class);
                let cut = initializer.filter(|&method| self.universe[method].marks.has(Mark::DontInline));
                cut.map_or(DONE, |method| self.result(method))
            }
            Op::New(class) | Op::NewArray(class) => self.allocate(class),
            Op::NewArrayOf => match self.mirrored(args[0]) {
                Some(class) if matches!(self.universe[class].shape, Shape::Array { .. }) => self.allocate(class),
                _ => {
                    self.found.effects.push(Effect::AllocateAnyArray);
                    State::references(false, Classes::Any)
                }
            },
            Op::Clone => State::references(false, self.classes(args[0])),
            Op::Caught => State::references(false, self.cone(self.universe.known().throwable)),
            Op::ArrayLoad(Storage::Ref) => self.element(args[0]),
            Op::GetField(_) | Op::GetStatic(_) => return removed_if_constant(self.read(inst.op, args)),
            op if op.is_pure() => return removed_if_constant(self.pure(value)),
            _ => inst.kind.map_or(DONE, State::anything),
        };
        (Verdict::Keep, state)
    }

    fn states(&self, values: &[Value]) -> States {
        values.iter().map(|&value| self.state(value).clone()).collect()
    }

    fn object(&self, value: Value) -> Option<ObjId> {
        self.state(value).constant()?.object()
    }

    fn mirrored(&self, value: Value) -> Option<ClassId> {
        self.snapshot.mirrored(self.object(value)?)
    }

    fn call_helper(&mut self, helper: Helper, args: &[Value]) {
        let states = self.states(args);
        self.found.effects.push(Effect::Call(self.universe.helper(helper), states));
    }

    fn allocate(&mut self, class: ClassId) -> State {
        self.found.effects.push(Effect::Allocate(class));
        State::instances(class)
    }

    fn pure(&mut self, value: Value) -> State {
        let inst = &self.function[value];
        let args: &[Value] = &inst.args;
        let constants: Option<SmallVec<[Const; 3]>> = args.iter().map(|&arg| self.state(arg).constant()).collect();
        if let Some(result) = constants.and_then(|constants| rimage_ir::evaluate(inst.op, &constants)) {
            return State::Const(result);
        }
        let answer = match inst.op {
            Op::Compare(cond) if self.function.kind(args[0]) == Kind::Ref => {
                let never_both_null = !(self.state(args[0]).is_nullable() && self.state(args[1]).is_nullable());
                let shared = self.classes(args[0]).intersect(self.universe, &self.classes(args[1]));
                (never_both_null && shared.is_empty()).then_some(cond == Cond::Ne)
            }
            Op::InstanceOf(class) if self.restricted(args[0], class).is_empty() => Some(false),
            Op::InstanceOf(class) => (!self.state(args[0]).is_nullable()
                && self.classes(args[0]).all_within(self.universe, class))
            .then_some(true),
            Op::HasClass(class) if !self.restricted(args[0], class).contains(self.universe, class) => Some(false),
            Op::HasClass(class) => (self.classes(args[0]).exact() == Some(class)).then_some(true),
            Op::IsSubtype => {
                self.mirrored(args[0]).zip(self.mirrored(args[1])).map(|(sub, sup)| self.universe.is_subtype(sub, sup))
            }
            Op::GetClass => {
                let mirror = self.classes(args[0]).exact().and_then(|class| self.snapshot.mirror_of(class));
                return mirror.map_or(State::instances(self.universe.known().class), |mirror| {
                    State::Const(Const::Object(mirror))
                });
            }
            Op::Select => {
                let mut state = self.state(args[1]).clone();
                state.join(self.state(args[2]), self.universe, self.snapshot, || None);
                return state;
            }
            _ => None,
        };
        answer.map_or(State::Number, State::answer)
    }

    fn check(&mut self, check: Check, args: &[Value]) -> (Verdict, State) {
        let checked = self.state(args[0]).clone();
        let number = |value: Value| match self.state(value) {
            State::Const(Const::Int(number)) => Some(*number),
            _ => None,
        };
        let either = |passes: Option<bool>| (passes != Some(false), passes != Some(true));
        let (can_pass, can_fail) = match check {
            Check::NonNull => (!checked.non_null().is_empty(), checked.is_nullable()),
            Check::Bounds => {
                either(number(args[0]).zip(number(args[1])).map(|(index, length)| (0..length).contains(&index)))
            }
            Check::NonZero => either(checked.constant().map(|divisor| !divisor.is_zero())),
            Check::NonNegative => either(number(args[0]).map(|length| length >= 0)),
            Check::Store => (true, !self.classes(args[0]).can_hold(self.universe, &self.classes(args[1]))),
            Check::Cast(class) | Check::Implements(class) => (
                checked.is_nullable() || !self.restricted(args[0], class).is_empty(),
                !self.classes(args[0]).all_within(self.universe, class),
            ),
        };
        if !can_fail {
            return (Verdict::Remove, DONE);
        }
        let (helper, operands) = check.failure();
        self.call_helper(helper, &args[operands]);
        (Verdict::Keep, if can_pass { DONE } else { State::Empty })
    }

    /// Narrows the state of the value that a check has tested, for the code after the check.
    pub(super) fn assume_completed(&mut self, value: Value) {
        let inst = &self.function[value];
        if self.found.verdicts[value.index()] == Verdict::Remove {
            return;
        }
        match inst.op {
            Op::Check(Check::NonNull) => self.narrow(inst.args[0], self.state(inst.args[0]).non_null()),
            Op::Check(Check::Cast(class) | Check::Implements(class)) => {
                let classes = self.restricted(inst.args[0], class);
                self.narrow(inst.args[0], self.state(inst.args[0]).narrowed(true, classes));
            }
            _ => {}
        }
    }

    fn dispatch(&mut self, method: MethodId, args: &[Value]) -> (Verdict, State) {
        let selector = (method, self.restricted(args[0], self.universe[method].owner));
        if selector.1.is_empty() {
            return (Verdict::Dead, State::Empty);
        }
        let known = self.flows.selectors.get(&selector).copied();
        let states = self.states(args);
        self.found.inputs.push(Input::Dispatch(selector.clone()));
        self.found.effects.push(Effect::Dispatch(selector, states));
        match known.filter(|&index| !self.flows.dispatches[index].targets.is_empty()) {
            Some(index) => (Verdict::Dispatch(index), self.flows.dispatches[index].result.clone()),
            None => (Verdict::Dead, State::Empty),
        }
    }

    fn element(&mut self, array: Value) -> State {
        let arrays = self.classes(array);
        let mut elements = if arrays == Classes::Any { Classes::Any } else { Classes::none() };
        for &class in arrays.bounds() {
            let cone = match self.universe[class].shape {
                Shape::Array { component, element: Storage::Ref } => self.cone(component),
                Shape::Interface => Classes::Any,
                _ => continue,
            };
            elements = elements.union(self.universe, &cone, || None);
        }
        State::references(true, elements)
    }

    fn read(&mut self, op: Op, args: &[Value]) -> State {
        let (Op::GetField(field) | Op::GetStatic(field)) = op else { unreachable!("not a read of a field") };
        if let Some(state) = args.first().and_then(|&holder| self.read_from_object(self.object(holder)?, field)) {
            return state;
        }
        self.found.inputs.push(Input::Field(field));
        let Some(flow) = self.flows.fields.get(&field).filter(|flow| flow.is_read) else { return State::Empty };
        if !flow.is_open {
            return flow.state.clone();
        }
        if self.universe[field].ty.storage != Storage::Ref {
            return State::Number;
        }
        let mut state = State::references(true, flow.declared.map_or(Classes::none(), |class| self.cone(class)));
        state.join(&flow.state, self.universe, self.snapshot, || flow.declared);
        state
    }

    /// Reads a field of a known snapshot object. If nothing writes the field, it is a constant, whatever other
    /// instances hold.
    fn read_from_object(&mut self, object: ObjId, field: FieldId) -> Option<State> {
        let data = &self.universe[field];
        if !self.universe.is_subtype(self.snapshot.class_of(object), data.owner) {
            return Some(State::Empty);
        }
        let mutability = self.universe.mutability(field);
        if mutability != Mutability::Constant {
            self.found.inputs.push(Input::Written(field));
            let can_change = self.flows.fields.get(&field).is_some_and(|flow| flow.can_change(mutability));
            if can_change || data.marks.has(Mark::RunDependent) {
                return None;
            }
        }
        self.found.inputs.push(Input::ObjectField(object, field));
        match self.flows.object_fields.get(&object).and_then(|fields| fields.get(&field)) {
            None => Some(State::Empty),
            Some(state) => state.constant().map(State::Const),
        }
    }

    /// A store of a number that nothing reads is removed. A store of a reference stays, because it keeps an object
    /// alive.
    fn write(&mut self, field: FieldId, value: Value) -> (Verdict, State) {
        self.found.effects.push(Effect::Write(field, self.state(value).clone()));
        let is_read = self.flows.fields.get(&field).is_some_and(|flow| flow.is_read);
        if is_read || self.function.kind(value) == Kind::Ref {
            return (Verdict::Keep, DONE);
        }
        (Verdict::Remove, DONE)
    }
}

fn removed_if_constant(state: State) -> (Verdict, State) {
    (if state.constant().is_some() { Verdict::Remove } else { Verdict::Keep }, state)
}
