//! Stubs are small functions that compiled methods share: slow paths, and the transitions into and out of the runtime.
//!
//! A slow path preserves every register, so that calling it costs the fast path nothing. In Cranelift such a function
//! cannot return a value, and a call with a handler would preserve nothing. So a slow path leaves its result in the
//! thread, and its catching form leaves the exception there too. Its arguments are also passed in the thread, because a
//! value that a cold call needs in a fixed register would be moved in and out of that register on the hot path.
//!
//! A helper that a slow path calls may take slow paths of its own, which overwrite those words of the thread. So a slow
//! path reads its arguments before its first call, and writes its result and its exception after its last call.

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Signature, Type, Value};
use cranelift_codegen::isa::CallConv;
use rimage_abi::object::ALIGNMENT;
use rimage_abi::thread;
use rimage_universe::{Helper, MethodId, Universe};

use crate::emit::{ACCESS, Callee, Emitter, Native, SiteNote, method_signature, signature};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Stub {
    /// The runtime calls this stub to run `Launcher.start`.
    Enter,
    /// Takes an exception, and throws it.
    Throw,
    /// Calls an import that may block or collect.
    Transition(MethodId),
    /// Calls a leaf import that walks the stack.
    Walk(MethodId),
    /// The slow path of a poll. At a method's entry it may throw `StackOverflowError`.
    Poll { checks_stack: bool },
    /// `(type number[, length]) -> object`: a whole allocation, where inline code is not worth its size.
    New { array: bool },
    /// `(object) -> object`
    Clone,
    /// The slow path of an allocation, with the arguments of `New`. A result of zero means that the stub caught an
    /// exception.
    Allocate { array: bool, catches: bool },
    /// The slow path of an array store check, which takes the array and the value. The thread's exception is zero if
    /// the stub caught none.
    CheckStore { catches: bool },
    /// The slow path that calls a throwing helper, with that helper's arguments.
    Fail { helper: Helper, catches: bool },
}

impl Stub {
    /// Whether the stub preserves all registers, and takes its arguments from the thread.
    pub fn is_slow_path(self) -> bool {
        matches!(self, Stub::Allocate { .. } | Stub::CheckStore { .. } | Stub::Fail { .. } | Stub::Poll { .. })
    }

    pub fn signature(self, universe: &Universe) -> Signature {
        if self.is_slow_path() {
            signature(CallConv::PreserveAll, &[], None)
        } else {
            self.declared_signature(universe)
        }
    }

    fn declared_signature(self, universe: &Universe) -> Signature {
        let allocation = |array| &[I32, I32][..1 + usize::from(array)];
        match self {
            Stub::Enter => signature(CallConv::SystemV, &[I64, I32, I64, I64], Some(I32)),
            Stub::Throw => signature(CallConv::Tail, &[I64], None),
            Stub::Transition(method) | Stub::Walk(method) => method_signature(universe, method, CallConv::Tail),
            Stub::Poll { .. } => signature(CallConv::PreserveAll, &[], None),
            Stub::New { array } => signature(CallConv::Tail, allocation(array), Some(I64)),
            Stub::Clone => signature(CallConv::Tail, &[I64], Some(I64)),
            Stub::Allocate { array, .. } => signature(CallConv::PreserveAll, allocation(array), None),
            Stub::CheckStore { .. } => signature(CallConv::PreserveAll, &[I64, I64], None),
            Stub::Fail { helper, .. } => method_signature(universe, universe.helper(helper), CallConv::PreserveAll),
        }
    }

    pub fn build(self, e: &mut Emitter) {
        let entry = e.block(false);
        e.builder.append_block_params_for_function_params(entry);
        e.enter(entry);
        let args = &if self.is_slow_path() {
            let params = self.declared_signature(e.shared.universe).params.into_iter();
            params.zip((thread::ARGUMENTS..).step_by(8)).map(|(it, field)| argument(e, it.value_type, field)).collect()
        } else {
            e.builder.block_params(entry).to_vec()
        };
        let result = match self {
            Stub::Enter => enter(e, args),
            Stub::Throw => call_with_thread(e, Native::Throw, args),
            Stub::Transition(method) => with_exit_frame(e, |e| transition(e, method, args)),
            Stub::Walk(method) => with_exit_frame(e, |e| e.call(Callee::Import(method), args)),
            Stub::Poll { checks_stack } => {
                poll(e, checks_stack);
                None
            }
            Stub::New { array } => {
                new(e, args, array);
                let object = allocate(e, args);
                or_out_of_memory(e, object, false)
            }
            Stub::Clone => {
                let object = call_with_thread(e, Native::Clone, args);
                or_out_of_memory(e, object, false)
            }
            Stub::Allocate { catches, .. } => {
                let object = allocate(e, args);
                let object = or_out_of_memory(e, object, catches).expect("an allocation has a result");
                set_in_thread(e, thread::RESULT, object);
                None
            }
            Stub::CheckStore { catches } => {
                check_store(e, args[0], args[1], catches);
                None
            }
            Stub::Fail { helper, catches } => return fail(e, helper, args, catches),
        };
        e.ins().return_(result.as_slice());
    }
}

fn argument(e: &mut Emitter, ty: Type, field: i32) -> Value {
    let thread = e.thread();
    e.ins().load(ty, ACCESS, thread, field)
}

fn set_in_thread(e: &mut Emitter, field: i32, value: Value) {
    let thread = e.thread();
    e.ins().store(ACCESS, value, thread, field);
}

fn enter(e: &mut Emitter, args: &[Value]) -> Option<Value> {
    // No prologue saves the pinned register, so this stub saves and restores it for its C caller.
    let callers_register = e.thread();
    e.ins().set_pinned_reg(args[0]);
    let frame = e.ins().get_frame_pointer(I64);
    set_in_thread(e, thread::ENTRY_FRAME, frame);
    let code = e.call(Callee::Java(e.shared.universe.helper(Helper::Start)), &args[1..]);
    e.ins().set_pinned_reg(callers_register);
    code
}

/// Emits a call into the runtime with this frame recorded in the thread, so that the runtime can find the Java frames.
fn with_exit_frame(e: &mut Emitter, call: impl FnOnce(&mut Emitter) -> Option<Value>) -> Option<Value> {
    let frame = e.ins().get_frame_pointer(I64);
    set_in_thread(e, thread::EXIT_FRAME, frame);
    let result = call(e);
    let none = e.long(0);
    set_in_thread(e, thread::EXIT_FRAME, none);
    result
}

fn call_with_thread(e: &mut Emitter, native: Native, args: &[Value]) -> Option<Value> {
    let args = [&[e.thread()], args].concat();
    with_exit_frame(e, |e| e.call(Callee::Native(native), &args))
}

fn transition(e: &mut Emitter, import: MethodId, args: &[Value]) -> Option<Value> {
    if !e.shared.is_threaded {
        return e.call(Callee::Import(import), args);
    }
    let thread = e.thread();
    e.call(Callee::Native(Native::LeaveJava), &[thread]);
    let result = e.call(Callee::Import(import), args);
    let thread = e.call(Callee::Native(Native::ReturnToJava), &[]).expect("it gives the thread");
    e.ins().set_pinned_reg(thread);
    result
}

fn poll(e: &mut Emitter, checks_stack: bool) {
    let overflows = call_with_thread(e, Native::Poll, &[]).expect("it has a result");
    if checks_stack {
        let (done, failed) = (e.next_block(), e.block(true));
        e.ins().brif(overflows, failed, &[], done, &[]);
        e.enter(failed);
        fail(e, Helper::ThrowStackOverflow, &[], false);
        e.enter(done);
    }
}

fn allocate(e: &mut Emitter, args: &[Value]) -> Option<Value> {
    let length = args.get(1).copied().unwrap_or_else(|| e.int(0));
    call_with_thread(e, Native::Allocate, &[args[0], length])
}

/// Emits code that returns an object from the thread's TLAB, and falls through if the TLAB is too small.
fn new(e: &mut Emitter, args: &[Value], array: bool) {
    let type_number = e.ins().uextend(I64, args[0]);
    let size = if array {
        e.dynamic_array_size(type_number, args[1])
    } else {
        let tagged = e.shape_size(type_number);
        e.ins().band_imm_s(tagged, -i64::from(ALIGNMENT))
    };
    let slow = e.block(true);
    let object = e.bump(size, args, slow);
    e.ins().return_(&[object]);
    e.enter(slow);
}

fn or_out_of_memory(e: &mut Emitter, object: Option<Value>, catches: bool) -> Option<Value> {
    let (done, failed) = (e.next_block(), e.block(true));
    e.ins().brif(object?, done, &[], failed, &[]);
    e.enter(failed);
    fail(e, Helper::ThrowOutOfMemory, &[], catches);
    e.enter(done);
    object
}

fn check_store(e: &mut Emitter, array: Value, value: Value, catches: bool) {
    if catches {
        let none = e.long(0);
        set_in_thread(e, thread::EXCEPTION, none);
    }
    let (array_type, value_type) = (e.type_of(array), e.type_of(value));
    let fits = e.is_marked(value_type, array_type, e.shared.layout.subtypes.element_bias);
    let done = e.block(false);
    e.exit_if(fits, done, &[]);
    // The call goes through a second stub that preserves registers, so that this stub need not save them all when the
    // value fits.
    e.call_slow_path(SiteNote::default(), Stub::Fail { helper: Helper::ThrowArrayStore, catches }, &[value]);
    e.ins().jump(done, &[]);
    e.enter(done);
}

/// Ends the current block with a call of a helper that throws.
fn fail(e: &mut Emitter, helper: Helper, args: &[Value], catches: bool) {
    let callee = Callee::Java(e.shared.universe.helper(helper));
    if !catches {
        e.call(callee, args);
        return e.unreachable();
    }
    let landing = e.block(true);
    let exception = e.builder.append_block_param(landing, I64);
    e.call_at(SiteNote::default(), callee, args, Some(landing));
    e.unreachable();
    e.enter(landing);
    set_in_thread(e, thread::EXCEPTION, exception);
    if helper == Helper::ThrowOutOfMemory {
        let none = e.long(0);
        set_in_thread(e, thread::RESULT, none);
    }
    e.ins().return_(&[]);
}
