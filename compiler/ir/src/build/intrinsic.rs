//! Intrinsics, which are methods whose whole body is replaced by an IR operation.

use rimage_universe::well_known::{class, descriptor, member};
use rimage_universe::{CALL_ENTRY, Cond, Flags, Kind, Method, MethodId, Phase, Storage, Universe};

use crate::{Binary, Check, Function, Op, Order, Terminator, Unary};

#[derive(Clone, Copy)]
enum Intrinsic {
    /// Applies the operation to the arguments.
    Plain(Op),
    /// Applies the operation to the arguments that follow the `Unsafe` receiver.
    Unsafe(Op),
    CompareAndSet(Storage),
    Throw,
}

pub fn is_intrinsic(universe: &Universe, method: MethodId) -> bool {
    classify(universe, method).is_some()
}

/// Whether the method is native, and neither the runtime nor the compiler implements it at run time.
pub fn is_unimplemented(universe: &Universe, method: MethodId) -> bool {
    // Each call of a signature polymorphic method is linked to a method of its own.
    let Method { owner, flags, .. } = &universe[method];
    let is_polymorphic = flags.has(Flags::VARARGS) && universe[*owner].name.starts_with("java/lang/invoke/");
    universe.lacks_body(method, Phase::Run) && !is_polymorphic && !is_intrinsic(universe, method)
}

pub(super) fn build(universe: &Universe, method: MethodId) -> Option<Function> {
    let data = &universe[method];
    let intrinsic = classify(universe, method)?;
    let mut function = Function::new(method, 0);
    let params: Vec<_> = data.argument_kinds().map(|kind| function.add_param(Function::ENTRY, kind)).collect();
    let mut emit = |op: Op, args: &[_], kind: Option<Kind>| {
        let value = function.append(Function::ENTRY, op, args, kind, Function::START);
        kind.and(Some(value))
    };
    let terminator = match intrinsic {
        Intrinsic::Plain(op) => Terminator::Return(emit(op, &params, data.result_kind())),
        Intrinsic::Unsafe(op) => Terminator::Return(emit(op, &params[1..], data.result_kind())),
        Intrinsic::CompareAndSet(storage) => {
            let found = emit(Op::RawExchange(storage), &params[1..], Some(storage.kind()))?;
            Terminator::Return(emit(Op::Compare(Cond::Eq), &[found, params[3]], Some(Kind::Int)))
        }
        Intrinsic::Throw => {
            emit(Op::Check(Check::NonNull), &params[1..], None);
            Terminator::Throw(params[1])
        }
    };
    function[Function::ENTRY].terminator = terminator;
    Some(function)
}

fn classify(universe: &Universe, id: MethodId) -> Option<Intrinsic> {
    let method = &universe[id];
    let name = &*method.name;
    let op = match (&*universe[method.owner].name, name) {
        (class!(Unsafe), _) => return unsafe_intrinsic(method),
        member!(Object.getClass) => Op::GetClass,
        // On HotSpot, a loop that spins on a plain field sees the field change, so the load must not be hoisted.
        member!(Thread.onSpinWait) => Op::WeakFence,
        member!(Reference.reachabilityFence) => Op::KeepAlive,
        member!(Float.{floatToRawIntBits, intBitsToFloat})
        | member!(Double.{doubleToRawLongBits, longBitsToDouble}) => {
            Op::Unary(Unary::Reinterpret(method.result_kind()?))
        }
        (class!(Math) | class!(StrictMath), _) => match name {
            "abs" if matches!(method.result_kind()?, Kind::Float | Kind::Double) => Op::Unary(Unary::Abs),
            "sqrt" => Op::Unary(Unary::Sqrt),
            "floor" => Op::Unary(Unary::Floor),
            "ceil" => Op::Unary(Unary::Ceil),
            "rint" => Op::Unary(Unary::Rint),
            "fma" => Op::FusedMultiplyAdd,
            "min" => Op::Binary(Binary::Min),
            "max" => Op::Binary(Binary::Max),
            "multiplyHigh" => Op::Binary(Binary::MulHigh),
            "unsignedMultiplyHigh" => Op::Binary(Binary::MulHighUnsigned),
            _ => return None,
        },
        (class!(Integer) | class!(Long), _) => Op::Unary(match name {
            "bitCount" => Unary::BitCount,
            "numberOfLeadingZeros" => Unary::LeadingZeros,
            "numberOfTrailingZeros" => Unary::TrailingZeros,
            "reverseBytes" => Unary::ReverseBytes,
            _ => return None,
        }),
        ("rimage/rt/Intrinsics", "newArray") => Op::NewArrayOf,
        ("rimage/rt/Intrinsics", "newInstance") => Op::NewOf,
        ("rimage/rt/Synthetic", _) if name.starts_with(CALL_ENTRY) => Op::CallEntry(id),
        ("rimage/rt/Intrinsics", "shallowCopy") => Op::Clone,
        ("rimage/rt/Intrinsics", "arrayLength") => Op::ArrayLength,
        ("rimage/rt/Intrinsics", "isSubtype") => Op::IsSubtype,
        _ => return None,
    };
    Some(Intrinsic::Plain(op))
}

fn unsafe_intrinsic(method: &Method) -> Option<Intrinsic> {
    let name = &*method.name;
    match name {
        "fullFence" => return Some(Intrinsic::Unsafe(Op::Fence)),
        "loadFence" | "storeFence" | "storeStoreFence" => return Some(Intrinsic::Unsafe(Op::WeakFence)),
        "throwException" => return Some(Intrinsic::Throw),
        _ if !method.descriptor.starts_with(concat!("(", descriptor!(Object), "J")) => return None,
        _ => {}
    }
    let verbs = ["get", "put", "compareAndSet", "compareAndExchange"];
    let (verb, rest) = verbs.into_iter().find_map(|verb| Some((verb, name.strip_prefix(verb)?)))?;
    let types = [
        ("Boolean", Storage::Boolean),
        ("Byte", Storage::Byte),
        ("Char", Storage::Char),
        ("Short", Storage::Short),
        ("Int", Storage::Int),
        ("Long", Storage::Long),
        ("Float", Storage::Float),
        ("Double", Storage::Double),
        ("Reference", Storage::Ref),
    ];
    let (storage, suffix) = types.into_iter().find_map(|(word, storage)| Some((storage, rest.strip_prefix(word)?)))?;
    let order = match suffix {
        "" | "Unaligned" => Order::Plain,
        "Release" | "Opaque" if verb == "put" => Order::Release,
        "Volatile" => Order::Volatile,
        _ => return None,
    };
    let is_atomic = suffix.is_empty() && matches!(storage, Storage::Int | Storage::Long | Storage::Ref);
    match (verb, method.params.len()) {
        ("get", 2) => Some(Intrinsic::Unsafe(Op::RawLoad(storage, order))),
        ("put", 3) => Some(Intrinsic::Unsafe(Op::RawStore(storage, order))),
        ("compareAndSet", 4) if is_atomic => Some(Intrinsic::CompareAndSet(storage)),
        ("compareAndExchange", 4) if is_atomic => Some(Intrinsic::Unsafe(Op::RawExchange(storage))),
        _ => None,
    }
}
