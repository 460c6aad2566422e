//! Runs flattened methods. There is only one thread, so monitors and fences do nothing.
//!
//! A Java call pushes a frame and stays in the same loop. Only class initializers and a few native methods enter
//! [`run`] again. Each activation of `run` owns the frames from its `floor` upwards.

use rimage_ir::{Check, Const, ObjId, Op};
use rimage_universe::{Arith, ClassId, Cond, MethodId, Shape, Storage, Universe};

use crate::abort::{Abort, Cause, Outcome, abort};
use crate::body::{Action, Address, Body, Register, Step};
use crate::call::number;
use crate::stack::Frame;
use crate::store::{Slot, Store};
use crate::vm::Vm;

/// The program that embeds the interpreter and makes all decisions for it. Any error ends the run.
pub trait Embedder {
    fn vm(&mut self) -> &mut Vm;

    /// Whether the embedder implements a method in place of its bytecode. It is asked once for each method.
    fn intercepts(&self, universe: &Universe, method: MethodId) -> bool;

    /// Runs a method that is intercepted or has no bytecode.
    fn call_native(&mut self, universe: &mut Universe, method: MethodId, args: &[Const]) -> Outcome<Const>;

    /// Decides whether a method's bytecode may run.
    fn check_call(&self, universe: &Universe, method: MethodId) -> Outcome<()>;

    /// Reads a variable for Java code.
    fn load(&mut self, universe: &mut Universe, slot: Slot) -> Outcome<Const>;

    /// Decides whether Java code may write a variable.
    fn check_store(&self, universe: &Universe, slot: Slot) -> Outcome<()>;

    /// Decides whether Java code may read an object's bytes without naming a variable, and may write them too.
    fn check_raw_access(&self, universe: &Universe, object: ObjId, is_store: bool) -> Outcome<()>;

    /// The class to record as the creator of a new object.
    fn creator(&self) -> Option<ClassId>;

    /// Called when the budget has no steps left. It must add some or abort.
    fn renew_steps(&mut self) -> Outcome<()>;

    /// Called before every use of a class that requires it to be initialized.
    fn initialize(&mut self, universe: &mut Universe, class: ClassId) -> Outcome<()>;

    /// The number of class initializers that are in progress.
    fn initializer_depth(&self) -> usize;

    /// Called when an exception has left all but the outermost `depth` initializers, and Java code is about to catch
    /// it. Returns the exception to deliver, or an error to end the run instead.
    fn fail_initializers(
        &mut self,
        universe: &mut Universe,
        depth: usize,
        exception: ObjId,
        abort: Abort,
    ) -> Outcome<Const>;
}

/// What the interpreter must do after an operation.
enum Effect {
    /// Continue with this result, which is null for an operation that has none.
    Value(Const),
    Call(MethodId),
    /// Call the helper that throws for this failed check.
    Fail(Check),
}

/// Runs a method to its end. After an abort, the frames stay on the stack so that the embedder can report them.
pub fn run(
    embedder: &mut impl Embedder,
    universe: &mut Universe,
    method: MethodId,
    args: &[Const],
) -> Outcome<Option<Const>> {
    let Some(body) = body(embedder, universe, method)? else {
        return native(embedder, universe, method, args).map(Some);
    };
    let (floor, depth) = (embedder.vm().stack.frames.len(), embedder.initializer_depth());
    let (mut frame, mut caught) = (embedder.vm().stack.push(method, body, args)?, Const::Null);
    loop {
        let outcome = resume(embedder, universe, floor, frame, caught);
        let Err(Abort { cause: Cause::Threw { exception, frames }, reason }) = outcome else { return outcome };
        // An exception that leaves a nested initializer continues from the step that triggered the initialization.
        let abort = Abort { cause: Cause::Threw { exception, frames: floor as u32 }, reason };
        let handler = embedder.vm().stack.find_handler(floor, frames as usize);
        let Some(handler) = handler.filter(|_| embedder.initializer_depth() > depth) else { return Err(abort) };
        caught = embedder.fail_initializers(universe, depth, exception, abort)?;
        frame = embedder.vm().stack.unwind_to(handler);
    }
}

/// Runs until the frame at `floor` returns. `caught` is the exception for a landing block to pick up.
fn resume(
    embedder: &mut impl Embedder,
    universe: &mut Universe,
    floor: usize,
    mut frame: Frame,
    mut caught: Const,
) -> Outcome<Option<Const>> {
    let mut operands = Vec::new();
    loop {
        if embedder.vm().budget.steps == 0 {
            embedder.renew_steps()?;
        }
        let Vm { stack, budget, store, .. } = embedder.vm();
        budget.steps -= 1;

        let Step { action, operands: (first, end), result, .. } = stack.bodies.steps[frame.address as usize];
        let sources = &stack.bodies.operands[first as usize..end as usize];
        let registers = &mut stack.registers[frame.base..];
        if let Some(next) = quick_step(action, sources, result, registers, frame.address) {
            frame.address = next;
            continue;
        }
        operands.clear();
        operands.extend(sources.iter().map(|&source| registers[source as usize]));

        match action {
            Action::Op(Op::Caught) => stack.finish_step(&mut frame, caught),
            Action::Op(op) => {
                stack.frames.last_mut().expect("a step runs in a frame").address = frame.address;
                let (callee, args) = match execute(embedder, universe, op, &operands)? {
                    Effect::Value(value) => {
                        embedder.vm().stack.finish_step(&mut frame, value);
                        continue;
                    }
                    Effect::Call(callee) => (callee, &operands[..]),
                    Effect::Fail(check) => {
                        let (helper, range) = check.failure();
                        let helper = universe.helper(helper);
                        embedder.initialize(universe, universe[helper].owner)?;
                        (helper, &operands[range])
                    }
                };
                if let Some(body) = body(embedder, universe, callee)? {
                    frame = embedder.vm().stack.push(callee, body, args)?;
                } else {
                    let value = native(embedder, universe, callee, args)?;
                    embedder.vm().stack.finish_step(&mut frame, value);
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
                let cases = &stack.bodies.cases[first as usize..end as usize];
                let found = cases.binary_search_by_key(&int(operands[0]), |case| case.0);
                frame.address = found.map_or(default, |index| cases[index].1);
            }
            Action::Return => {
                let value = operands.first().copied();
                let Some(caller) = stack.pop(floor) else { return Ok(value) };
                frame = caller;
                stack.finish_step(&mut frame, value.unwrap_or(Const::Null));
            }
            Action::Throw => {
                caught = operands[0];
                let Some(handler) = stack.find_handler(floor, stack.frames.len() - 1) else {
                    let cause = Cause::Threw { exception: object(caught), frames: floor as u32 };
                    return cause.abort(format!("it throws {}", describe_exception(store, universe, object(caught))));
                };
                frame = stack.unwind_to(handler);
            }
            Action::Unreachable => return abort("it runs past a call that cannot return"),
        }
    }
}

/// The steps to run for a call of the method, or `None` if the method is native.
#[inline]
fn body(embedder: &mut impl Embedder, universe: &mut Universe, method: MethodId) -> Outcome<Option<Body>> {
    let body = embedder.vm().stack.bodies.by_method[method].unwrap_or_else(|| {
        let is_intercepted = embedder.intercepts(universe, method);
        let Vm { stack, store, .. } = embedder.vm();
        let body = if is_intercepted { None } else { stack.bodies.flatten(store, universe, method) };
        *stack.bodies.by_method[method].insert(body)
    });
    body.map(|body| embedder.check_call(universe, method).map(|()| body)).transpose()
}

/// Implements the runtime's imports that only touch the heap, and passes all other native methods to the embedder.
fn native(embedder: &mut impl Embedder, universe: &mut Universe, method: MethodId, args: &[Const]) -> Outcome<Const> {
    match universe[method].import.as_ref().map_or("", |import| &import.symbol) {
        "rt_copy" | "rt_copy_references" => {
            let size = number(args[4]);
            let (from, to) =
                (access(embedder, universe, args, size, false)?, access(embedder, universe, &args[2..], size, true)?);
            embedder.vm().store.heap.copy(from, to, size as u32);
        }
        "rt_fill" => {
            let (object, offset) = access(embedder, universe, args, number(args[2]), true)?;
            embedder.vm().store.heap.bytes_mut(object, offset, number(args[2]) as u32).fill(int(args[3]) as u8);
        }
        "rt_mismatch" => {
            let size = number(args[4]);
            let ranges =
                [access(embedder, universe, args, size, false)?, access(embedder, universe, &args[2..], size, false)?];
            let heap = &embedder.vm().store.heap;
            let [a, b] = ranges.map(|(object, offset)| heap.bytes(object, offset, size as u32));
            return Ok(Const::Long(a.iter().zip(b).position(|(a, b)| a != b).map_or(-1, |index| index as i64)));
        }
        "rt_identity_hash" => {
            let Store { heap, log, .. } = &mut embedder.vm().store;
            log.hashed.extend(args[0].object().filter(|&object| heap[object].hash == 0));
            return Ok(Const::Int(args[0].object().map_or(0, |object| heap.identity_hash(object)) as i32));
        }
        _ => return embedder.call_native(universe, method, args),
    }
    Ok(Const::Null)
}

/// Resolves and checks a raw access, whose `Unsafe` base and offset are the first two of `args`. A store is logged.
fn access(
    embedder: &mut impl Embedder,
    universe: &Universe,
    args: &[Const],
    size: i64,
    is_store: bool,
) -> Outcome<(ObjId, u32)> {
    let (object, offset) = embedder.vm().locate(args[0], args[1], size)?;
    embedder.check_raw_access(universe, object, is_store)?;
    if is_store {
        let Store { heap, log, .. } = &mut embedder.vm().store;
        log.save(heap, object, offset, size as u32);
    }
    Ok((object, offset))
}

fn raw_load(embedder: &mut impl Embedder, universe: &Universe, args: &[Const], storage: Storage) -> Outcome<Const> {
    let (object, offset) = access(embedder, universe, args, storage.size().into(), false)?;
    Ok(embedder.vm().store.heap.read(object, offset, storage))
}

fn raw_store(
    embedder: &mut impl Embedder,
    universe: &Universe,
    args: &[Const],
    storage: Storage,
    value: Const,
) -> Outcome<Const> {
    let (object, offset) = access(embedder, universe, args, storage.size().into(), true)?;
    embedder.vm().store.heap.write(object, offset, storage, value);
    Ok(Const::Null)
}

#[inline(always)]
fn store(embedder: &mut impl Embedder, universe: &Universe, slot: Slot, value: Const) -> Outcome<Const> {
    embedder.check_store(universe, slot)?;
    embedder.vm().store.write(universe, slot, value);
    Ok(Const::Null)
}

#[inline(always)]
fn execute(embedder: &mut impl Embedder, universe: &mut Universe, op: Op, args: &[Const]) -> Outcome<Effect> {
    let flag = |value: bool| Const::Int(value.into());
    let element = || Slot::Element(object(args[0]), int(args[1]) as u32);
    let vm = embedder.vm();
    let class_of = |value: Const| vm.store.heap[object(value)].class;
    let fits = |value: Const, class: ClassId| value == Const::Null || universe.is_subtype(class_of(value), class);
    Ok(Effect::Value(match op {
        rimage_ir::arithmetic!() => rimage_ir::evaluate(op, args).expect("checks precede what can fail"),
        Op::Check(check) => {
            let holds = match check {
                Check::NonNull | Check::NonZero => !args[0].is_zero(),
                Check::Bounds => (int(args[0]) as u32) < int(args[1]) as u32,
                Check::NonNegative => int(args[0]) >= 0,
                Check::Store => match universe[class_of(args[0])].shape {
                    Shape::Array { component, .. } => fits(args[1], component),
                    _ => false,
                },
                Check::Cast(class) | Check::Implements(class) => fits(args[0], class),
            };
            return Ok(if holds { Effect::Value(Const::Null) } else { Effect::Fail(check) });
        }
        Op::InstanceOf(class) => flag(args[0] != Const::Null && fits(args[0], class)),
        Op::HasClass(class) => flag(class_of(args[0]) == class),
        Op::GetClass => Const::Object(vm.store.mirror(universe, vm.store.heap[object(args[0])].class)),
        Op::IsSubtype => flag(universe.is_subtype(vm.class_for(args[0])?, vm.class_for(args[1])?)),
        Op::New(_) | Op::NewArray(_) | Op::NewArrayOf | Op::Clone => allocate(embedder, universe, op, args)?,

        Op::GetField(field) => embedder.load(universe, Slot::Field(object(args[0]), field))?,
        Op::GetStatic(field) => embedder.load(universe, Slot::Static(field))?,
        Op::ArrayLoad(_) => embedder.load(universe, element())?,
        Op::ArrayLength => Const::Int(vm.store.heap[object(args[0])].length as i32),
        Op::RawLoad(storage, _) => raw_load(embedder, universe, args, storage)?,

        Op::PutField(field) => store(embedder, universe, Slot::Field(object(args[0]), field), args[1])?,
        Op::PutStatic(field) => store(embedder, universe, Slot::Static(field), args[0])?,
        Op::ArrayStore(_) => store(embedder, universe, element(), args[2])?,
        Op::RawStore(storage, _) => raw_store(embedder, universe, args, storage, args[2])?,
        Op::RawExchange(storage) => {
            let found = raw_load(embedder, universe, args, storage)?;
            if found == args[2] {
                raw_store(embedder, universe, args, storage, args[3])?;
            }
            found
        }

        Op::Initialize(class) => embedder.initialize(universe, class).map(|()| Const::Null)?,
        Op::Fence | Op::WeakFence | Op::KeepAlive | Op::MonitorEnter | Op::MonitorExit => Const::Null,
        Op::NewOf | Op::CallEntry(_) => return abort("it needs the interpreter of an open image"),
        Op::Call(method) | Op::CallImport(method) => return Ok(Effect::Call(method)),
        Op::CallVirtual(method) => return Ok(Effect::Call(universe.select(class_of(args[0]), method))),
        _ => panic!("a freshly built body has no {op:?}"),
    }))
}

fn allocate(embedder: &mut impl Embedder, universe: &Universe, op: Op, args: &[Const]) -> Outcome<Const> {
    if op == Op::Clone {
        embedder.check_raw_access(universe, object(args[0]), false)?;
    }
    let (creator, vm) = (embedder.creator(), embedder.vm());
    match op {
        Op::New(class) => vm.new_instance(universe, class, creator),
        Op::NewArray(class) => vm.new_array(universe, class, int(args[0]), creator),
        Op::NewArrayOf => vm.new_array(universe, vm.class_for(args[0])?, int(args[1]), creator),
        _ => {
            vm.spend(vm.store.heap[object(args[0])].size.into())?;
            let copy = vm.store.heap.duplicate(object(args[0]));
            Ok(vm.attribute(copy, creator))
        }
    }
}

/// The class and message of an exception and of its first few causes.
fn describe_exception(store: &Store, universe: &Universe, exception: ObjId) -> String {
    const MAX_CHAIN: usize = 5;
    let field = |link: ObjId, name: &str| {
        store.heap.field(link, &universe[universe.declared_field(universe.known().throwable, name)?]).object()
    };
    let describe = |link: ObjId| {
        let name = universe.java_name(store.heap[link].class);
        let message = field(link, "detailMessage").and_then(|message| store.text(universe, message));
        message.map_or(name.clone(), |message| format!("{name}: {message}"))
    };
    let chain = std::iter::successors(Some(exception), |&link| field(link, "cause").filter(|&cause| cause != link));
    chain.take(MAX_CHAIN).map(describe).collect::<Vec<_>>().join(", caused by ")
}

/// The fast path: runs the most common steps directly on the registers, provided that they need no heap access and do
/// not fail. Returns the next address, or `None` if the step needs the general path.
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
