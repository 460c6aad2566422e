//! Runs flattened methods. Java frames live in a vector, so deep recursion costs no host stack.
//!
//! There is one thread, so monitors do nothing.

use rimage_ir::{Check, Const, ObjId, Op};
use rimage_universe::{Arith, ClassId, Cond, Mark, MethodId, Shape, Storage, Universe};
use smallvec::SmallVec;

use crate::Snapshot;
use crate::body::{Action, Address, Body, Register, Step};
use crate::policy::Trust;
use crate::sites::Position;
use crate::transaction::{Outcome, defer};

/// Code that goes deeper is left to the run, where the real stack decides whether it overflows.
const MAX_FRAMES: usize = 2_000;

#[derive(Clone, Copy)]
struct Frame {
    method: MethodId,
    /// The index of its first register.
    base: usize,
    /// The step that it runs. In a caller, that is the call.
    address: Address,
    /// The site of its callers' frames, once that has been asked for.
    callers: Option<u32>,
}

#[derive(Default)]
pub struct Stack {
    /// The innermost has the `address` of its last operation.
    frames: Vec<Frame>,
    registers: Vec<Const>,
}

type Operands = SmallVec<[Const; 8]>;

/// What an operation comes to.
enum Effect {
    Value(Const),
    Nothing,
    Call(MethodId),
    /// A check failed.
    Fail(Check),
}

impl Snapshot {
    /// Runs a method to its end. An exception that leaves it aborts the transaction.
    pub(crate) fn run(&mut self, universe: &mut Universe, method: MethodId, args: &[Const]) -> Outcome<Option<Const>> {
        let floor = self.stack.frames.len();
        let mut frame = match self.body(universe, method)? {
            Body::Hook(hook) | Body::Privileged(hook) => return hook(self, universe, args),
            Body::Steps { entry, constants, registers } => {
                self.push_frame(method, args, entry, constants, registers)?
            }
        };
        let (depth, mut in_flight) = (self.transaction.initializing.len(), Const::Null);
        loop {
            let deferral = match self.resume(universe, floor, frame, in_flight) {
                Err(deferral) if self.transaction.trust == Trust::Chosen => deferral,
                outcome => return outcome,
            };
            // An exception that leaves an initializer goes on from the step that needed its class.
            let Some((exception, top)) = self.transaction.thrown.take() else { return Err(deferral) };
            let Some(catcher) = self.catcher(floor, top).filter(|_| self.transaction.initializing.len() > depth) else {
                self.transaction.thrown = Some((exception, floor));
                return Err(deferral);
            };
            in_flight = Const::Object(self.fail_initializers(universe, depth, exception, deferral)?);
            frame = self.land(catcher);
        }
    }

    /// Runs until the frame at `floor` returns.
    fn resume(
        &mut self,
        universe: &mut Universe,
        floor: usize,
        mut frame: Frame,
        mut in_flight: Const,
    ) -> Outcome<Option<Const>> {
        let mut operands = Operands::new();
        loop {
            if self.transaction.budget.steps == 0 {
                self.renew_steps()?;
            }
            self.transaction.budget.steps -= 1;

            let Step { action, operands: (first, end), result, .. } = self.bodies.steps[frame.address as usize];
            let sources = &self.bodies.operands[first as usize..end as usize];
            let registers = &mut self.stack.registers[frame.base..];
            if let Some(next) = quick_step(action, sources, result, registers, frame.address) {
                frame.address = next;
                continue;
            }
            operands.clear();
            for &source in sources {
                operands.push(registers[source as usize]);
            }

            match action {
                Action::Op(Op::Caught) => {
                    registers[result as usize] = in_flight;
                    frame.address += 1;
                }
                Action::Op(op) => {
                    self.stack.frames.last_mut().expect("a step runs in a frame").address = frame.address;
                    let (callee, args) = match self.execute(universe, op, &operands)? {
                        Effect::Value(value) => {
                            self.finish_step(&mut frame, Some(value));
                            continue;
                        }
                        Effect::Nothing => {
                            frame.address += 1;
                            continue;
                        }
                        Effect::Call(callee) => (callee, &operands[..]),
                        Effect::Fail(check) => {
                            let (helper, range) = check.failure();
                            let helper = universe.helper(helper);
                            self.ensure_initialized(universe, universe[helper].owner)?;
                            (helper, &operands[range])
                        }
                    };
                    match self.body(universe, callee)? {
                        Body::Hook(hook) | Body::Privileged(hook) => {
                            let value = hook(self, universe, args)?;
                            self.finish_step(&mut frame, value);
                        }
                        Body::Steps { entry, constants, registers } => {
                            frame = self.push_frame(callee, args, entry, constants, registers)?;
                        }
                    }
                }
                Action::Jump(target) => {
                    for (&param, &value) in sources[sources.len() / 2..].iter().zip(&operands) {
                        registers[param as usize] = value;
                    }
                    frame.address = target;
                }
                Action::If { .. } => unreachable!("it is a quick step"),
                Action::Switch { first, end, default } => {
                    let cases = &self.bodies.cases[first as usize..end as usize];
                    let found = cases.binary_search_by_key(&int(operands[0]), |case| case.0);
                    frame.address = found.map_or(default, |index| cases[index].1);
                }
                Action::Return => {
                    let value = operands.first().copied();
                    let Some(caller) = self.pop_frame(floor) else { return Ok(value) };
                    frame = caller;
                    self.finish_step(&mut frame, value);
                }
                Action::Throw => {
                    in_flight = operands[0];
                    frame = self.unwind(universe, floor, object(in_flight))?;
                }
                Action::Unreachable => return defer("it runs past a call that cannot return"),
            }
        }
    }

    #[inline]
    fn finish_step(&mut self, frame: &mut Frame, value: Option<Const>) {
        if let Some(value) = value {
            self.stack.registers[frame.base + self.bodies.steps[frame.address as usize].result as usize] = value;
        }
        frame.address += 1;
    }

    fn push_frame(
        &mut self,
        method: MethodId,
        args: &[Const],
        entry: Address,
        constants: (u32, u32),
        registers: u32,
    ) -> Outcome<Frame> {
        if self.stack.frames.len() == MAX_FRAMES {
            return defer("it recurses too deeply");
        }
        let frame = Frame { method, base: self.stack.registers.len(), address: entry, callers: None };
        self.stack.registers.extend_from_slice(args);
        self.stack.registers.extend_from_slice(&self.bodies.constants[constants.0 as usize..constants.1 as usize]);
        self.stack.registers.resize(frame.base + registers as usize, Const::Null);
        self.stack.frames.push(frame);
        Ok(frame)
    }

    /// Gives the caller, unless that belongs to an outer `run`.
    fn pop_frame(&mut self, floor: usize) -> Option<Frame> {
        let frame = self.stack.frames.pop()?;
        self.stack.registers.truncate(frame.base);
        self.stack.frames[floor..].last().copied()
    }

    /// Gives the frame that catches, at its landing block. With none, the frames stay for the report.
    fn unwind(&mut self, universe: &Universe, floor: usize, exception: ObjId) -> Outcome<Frame> {
        let Some(catcher) = self.catcher(floor, self.stack.frames.len() - 1) else {
            self.transaction.thrown = Some((exception, floor));
            return defer(format!("it throws {}", self.describe_exception(universe, exception)));
        };
        Ok(self.land(catcher))
    }

    /// The index of the innermost frame in this range that stands at a step with a handler, and the landing block.
    fn catcher(&self, floor: usize, top: usize) -> Option<(usize, Address)> {
        let landing = |at: usize| Some((at, self.bodies.steps[self.stack.frames[at].address as usize].landing?));
        (floor..top).rev().find_map(landing)
    }

    fn land(&mut self, (catcher, address): (usize, Address)) -> Frame {
        self.stack.registers.truncate(self.stack.frames[catcher + 1].base);
        self.stack.frames.truncate(catcher + 1);
        Frame { address, ..self.stack.frames[catcher] }
    }

    fn describe_exception(&self, universe: &Universe, exception: ObjId) -> String {
        const MOST_LINKS: usize = 5;
        let field = universe.declared_field(universe.known().throwable, "detailMessage");
        let describe = |link: ObjId| {
            let name = universe.java_name(self.class_of(link));
            let message = field.and_then(|field| self.text(universe, self.field(universe, link, field).object()?));
            message.map_or(name.clone(), |message| format!("{name}: {message}"))
        };
        let cause = |&link: &ObjId| self.named_field(universe, link, "cause").object().filter(|&cause| cause != link);
        std::iter::successors(Some(exception), cause)
            .take(MOST_LINKS)
            .map(describe)
            .collect::<Vec<_>>()
            .join(", caused by ")
    }

    /// Empties the stack after an abort, and gives its trace.
    pub(crate) fn unwind_all(&mut self, universe: &Universe) -> String {
        let text = self.trace_here(universe);
        self.stack.frames.clear();
        self.stack.registers.clear();
        text
    }

    /// Where each frame stands, innermost first.
    pub(crate) fn positions(&self) -> Vec<Position> {
        self.stack
            .frames
            .iter()
            .rev()
            .map(|frame| (frame.method, self.bodies.steps[frame.address as usize].line))
            .collect()
    }

    /// The site of the running operation.
    pub(crate) fn site(&mut self) -> u32 {
        let frames = &mut self.stack.frames;
        let known = frames.iter().rposition(|frame| frame.callers.is_some()).unwrap_or(0);
        frames[known..].iter_mut().fold(0, |callers, frame| {
            let position = (frame.method, self.bodies.steps[frame.address as usize].line);
            self.sites.at(position, *frame.callers.get_or_insert(callers))
        })
    }

    /// The caller of the caller-sensitive method that is running.
    pub(crate) fn caller_class(&self, universe: &Universe) -> Option<ClassId> {
        let callers = self.stack.frames.iter().rev().skip(1).map(|frame| &universe[frame.method]);
        let mut visible = callers.filter(|method| !method.marks.has(Mark::Hidden));
        visible.next().map(|method| method.owner).or(self.transaction.caller)
    }

    #[inline]
    fn execute(&mut self, universe: &mut Universe, op: Op, args: &[Const]) -> Outcome<Effect> {
        let flag = |value: bool| Const::Int(value.into());
        let value = match (op, args) {
            (Op::Arith(_) | Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::ThreeWay { .. } | Op::Select, _) => {
                rimage_ir::evaluate(op, args).expect("checks precede what can fail")
            }
            (Op::Check(check), _) => {
                return Ok(if self.holds(universe, check, args) { Effect::Nothing } else { Effect::Fail(check) });
            }
            (Op::InstanceOf(class), &[value]) => flag(value != Const::Null && self.fits(universe, value, class)),
            (Op::HasClass(class), &[value]) => flag(self.class_of(object(value)) == class),
            (Op::GetClass, &[value]) => Const::Object(self.mirror(universe, self.class_of(object(value)))),
            (Op::IsSubtype, &[sub, sup]) => flag(universe.is_subtype(self.class_for(sub)?, self.class_for(sup)?)),

            (Op::New(class), _) => self.allocate_instance(universe, class)?,
            (Op::NewArray(class), &[length]) => self.allocate_array(universe, class, int(length) as u32)?,
            (Op::NewArrayOf, &[mirror, length]) => {
                self.allocate_array(universe, self.class_for(mirror)?, int(length) as u32)?
            }
            (Op::Clone, &[original]) => self.allocate_copy(object(original))?,

            (Op::GetField(field), &[holder]) => self.get_field(universe, object(holder), field)?,
            (Op::GetStatic(field), _) => self.get_static(universe, field)?,
            (Op::ArrayLength, &[array]) => Const::Int(self.length(object(array)) as i32),
            (Op::ArrayLoad(_), &[array, index]) => self.load_element(object(array), int(index) as u32)?,
            (Op::RawLoad(storage, _), &[base, offset]) => self.raw_load(base, offset, storage)?,
            (Op::RawExchange(storage), &[base, offset, expected, new]) => {
                self.exchange(base, offset, storage, expected, new)?
            }

            (Op::Call(method) | Op::CallImport(method), _) => return Ok(Effect::Call(method)),
            (Op::CallVirtual(method), _) => {
                return Ok(Effect::Call(universe.select(self.class_of(object(args[0])), method)));
            }
            _ => return self.perform(universe, op, args).map(|()| Effect::Nothing),
        };
        Ok(Effect::Value(value))
    }

    /// The operations that have no result.
    #[inline]
    fn perform(&mut self, universe: &mut Universe, op: Op, args: &[Const]) -> Outcome<()> {
        match (op, args) {
            (Op::PutField(field), &[holder, value]) => self.put_field(universe, object(holder), field, value),
            (Op::PutStatic(field), &[value]) => self.put_static(universe, field, value),
            (Op::ArrayStore(_), &[array, index, value]) => self.store_element(object(array), int(index) as u32, value),
            (Op::RawStore(storage, _), &[base, offset, value]) => self.raw_store(base, offset, storage, value),
            (Op::Initialize(class), _) => self.ensure_initialized(universe, class),
            (Op::Fence | Op::WeakFence | Op::KeepAlive | Op::MonitorEnter | Op::MonitorExit, _) => Ok(()),
            _ => panic!("{op:?} does not take {args:?}"),
        }
    }

    fn exchange(
        &mut self,
        base: Const,
        offset: Const,
        storage: Storage,
        expected: Const,
        new: Const,
    ) -> Outcome<Const> {
        let found = self.raw_load(base, offset, storage)?;
        if found == expected {
            self.raw_store(base, offset, storage, new)?;
        }
        Ok(found)
    }

    #[inline]
    fn holds(&self, universe: &Universe, check: Check, args: &[Const]) -> bool {
        match check {
            Check::NonNull | Check::NonZero => !args[0].is_zero(),
            Check::Bounds => (int(args[0]) as u32) < int(args[1]) as u32,
            Check::NonNegative => int(args[0]) >= 0,
            Check::Store => match universe[self.class_of(object(args[0]))].shape {
                Shape::Array { component, .. } => self.fits(universe, args[1], component),
                _ => false,
            },
            Check::Cast(class) | Check::Implements(class) => self.fits(universe, args[0], class),
        }
    }

    /// Whether the value is null or an instance of the class.
    fn fits(&self, universe: &Universe, value: Const, class: ClassId) -> bool {
        value.object().is_none_or(|object| universe.is_subtype(self.class_of(object), class))
    }

    pub(crate) fn class_for(&self, mirror: Const) -> Outcome<ClassId> {
        mirror.object().and_then(|mirror| self.mirrored(mirror)).map_or_else(|| defer("a class is null"), Ok)
    }
}

/// Runs the commonest steps straight from the registers, if they need no heap and cannot fail. Gives the next address.
#[inline(always)]
fn quick_step(
    action: Action,
    sources: &[Register],
    result: Register,
    registers: &mut [Const],
    at: Address,
) -> Option<Address> {
    let operand = |index: usize| &registers[sources[index] as usize];
    let value = match action {
        Action::If { then, otherwise } => return Some(if *operand(0) == Const::Int(0) { otherwise } else { then }),
        Action::Jump(target) if sources.is_empty() => return Some(target),
        Action::Op(Op::Check(Check::NonNull)) => return (!matches!(operand(0), Const::Null)).then_some(at + 1),
        Action::Op(Op::Check(Check::Bounds)) => {
            return ((int(*operand(0)) as u32) < int(*operand(1)) as u32).then_some(at + 1);
        }
        Action::Op(Op::Compare(cond)) => i32::from(match (operand(0), operand(1), cond) {
            (Const::Int(a), Const::Int(b), Cond::Lt) => a < b,
            (Const::Int(a), Const::Int(b), Cond::Le) => a <= b,
            (Const::Int(a), Const::Int(b), Cond::Gt) => a > b,
            (Const::Int(a), Const::Int(b), Cond::Ge) => a >= b,
            (a @ (Const::Int(_) | Const::Null | Const::Object(_)), b, Cond::Eq) => a == b,
            (a @ (Const::Int(_) | Const::Null | Const::Object(_)), b, Cond::Ne) => a != b,
            _ => return None,
        }),
        Action::Op(Op::Arith(arith)) => match (operand(0), operand(1), arith) {
            (Const::Int(a), Const::Int(b), Arith::Add) => a.wrapping_add(*b),
            (Const::Int(a), Const::Int(b), Arith::Sub) => a.wrapping_sub(*b),
            (Const::Int(a), Const::Int(b), Arith::And) => a & b,
            _ => return None,
        },
        _ => return None,
    };
    registers[result as usize] = Const::Int(value);
    Some(at + 1)
}

#[inline]
fn int(value: Const) -> i32 {
    let Const::Int(value) = value else { panic!("type-checked code has an int here, not {value:?}") };
    value
}

#[inline]
fn object(value: Const) -> ObjId {
    value.object().expect("a null check precedes the use of an object")
}
