//! Computes which fields and array elements an instruction may write if it completes normally, including through the
//! calls that it makes.
//!
//! Each method starts with its own stores, and a worklist propagates the sets from callees to callers until none grows.

use cranelift_entity::EntityRef;
use rimage_abi::symbol;
use rimage_analysis::World;
use rimage_ir::{Cfg, Function, Lanes, Op, Order, Terminator};
use rimage_universe::{FieldId, Flags, Mark, MethodId, Storage, Universe};
use rustc_hash::FxHashMap;

use crate::context::Bodies;

/// An alias class: the fields or elements that may be the same memory. Different locations never overlap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Location {
    Field(FieldId),
    /// A field whose offset the program can take.
    Exposed(FieldId),
    Element(Storage),
    /// The runtime's note of which thread is running.
    CurrentThread,
}

impl Location {
    /// What an import reads, if it does nothing else.
    pub fn of_import(universe: &Universe, method: MethodId) -> Option<Location> {
        let import = universe[method].import.as_ref()?;
        (*import.symbol == *symbol::CURRENT_THREAD).then_some(Location::CurrentThread)
    }

    pub fn of_field(world: &World, field: FieldId) -> Location {
        let is_exposed = world.open.is_some() || world.exposed_fields.contains(&field);
        if is_exposed { Location::Exposed(field) } else { Location::Field(field) }
    }
}

const ELEMENT_BITS: usize = Storage::Ref as usize + 1;
const EXPOSED_BITS: usize = 31;
const RAW_BITS: usize = ELEMENT_BITS + EXPOSED_BITS;

/// A set of locations. Several fields share each bit, so it may contain more than was added.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Locations([u128; 2]);

impl Locations {
    pub const ALL: Locations = Locations([u128::MAX; 2]);

    /// What a store through `Unsafe` can reach.
    const RAW: Locations = Locations([(1 << RAW_BITS) - 1, 0]);

    /// What a store to a bare address can reach. That may lie in a pinned array, but in no field.
    pub const ELEMENTS: Locations = Locations([(1 << ELEMENT_BITS) - 1, 0]);

    fn only(location: Location) -> Locations {
        let bit = match location {
            Location::Element(storage) => storage as usize,
            Location::Exposed(field) => ELEMENT_BITS + field.index() % EXPOSED_BITS,
            Location::CurrentThread => RAW_BITS,
            Location::Field(field) => RAW_BITS + field.index() % (256 - RAW_BITS),
        };
        let mut words = [0; 2];
        words[bit / 128] = 1 << (bit % 128);
        Locations(words)
    }

    pub fn union(self, other: Locations) -> Locations {
        Locations([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    pub fn may_contain(self, location: Location) -> bool {
        self.union(Locations::only(location)) == self
    }
}

/// The write summaries of calls. The default assumes that every call writes everything.
#[derive(Default)]
pub struct Writes {
    /// The keys are `Call` and `CallVirtual` operations.
    calls: FxHashMap<Op, Locations>,
}

impl Writes {
    pub fn new(universe: &Universe, world: &World, bodies: &Bodies) -> Writes {
        let mut callers: FxHashMap<Op, Vec<Op>> = FxHashMap::default();
        let mut writes = Writes::default();
        for (&method, table) in &world.dispatch {
            let mut targets: Vec<MethodId> = table.values().copied().collect();
            targets.sort_unstable();
            targets.dedup();
            targets
                .into_iter()
                .for_each(|target| callers.entry(Op::Call(target)).or_default().push(Op::CallVirtual(method)));
            writes.calls.insert(Op::CallVirtual(method), Locations::default());
        }
        for (&method, body) in bodies {
            let mut own = Locations::default();
            for (op, is_caught) in operations_before_return(body) {
                match op {
                    // A summary does not cover what a callee writes before it throws, so a call with a handler may
                    // write anything.
                    Op::Call(_) | Op::CallVirtual(_) if is_caught => own = Locations::ALL,
                    Op::Call(_) | Op::CallVirtual(_) => callers.entry(op).or_default().push(Op::Call(method)),
                    _ => own = own.union(writes.of(universe, world, op)),
                }
            }
            writes.calls.insert(Op::Call(method), own);
        }
        let mut pending: Vec<Op> = writes.calls.keys().copied().collect();
        while let Some(callee) = pending.pop() {
            let written = writes.calls[&callee];
            for &caller in callers.get(&callee).into_iter().flatten() {
                let known = writes.calls.entry(caller).or_default();
                if known.union(written) != *known {
                    *known = known.union(written);
                    pending.push(caller);
                }
            }
        }
        writes
    }

    /// An operation that orders memory between threads counts as writing everything.
    pub fn of(&self, universe: &Universe, world: &World, op: Op) -> Locations {
        match op {
            Op::GetField(field) | Op::GetStatic(field) | Op::PutField(field) | Op::PutStatic(field)
                if universe[field].flags.has(Flags::VOLATILE) =>
            {
                Locations::ALL
            }
            Op::PutField(field) | Op::PutStatic(field) => Locations::only(Location::of_field(world, field)),
            Op::ArrayStore(storage) | Op::Vector(Lanes::Store(_), storage) => {
                Locations::only(Location::Element(storage))
            }
            Op::Call(_) | Op::CallVirtual(_) => self.calls.get(&op).copied().unwrap_or(Locations::ALL),
            Op::RawStore(_, Order::Plain) | Op::Vector(Lanes::RawStore, _) | Op::WideLoop(_) => Locations::RAW,
            Op::CallImport(method) if Location::of_import(universe, method).is_some() => Locations::default(),
            Op::CallImport(method) if universe[method].marks.has(Mark::Kernel) => Locations::RAW,
            Op::RawLoad(_, Order::Volatile) | Op::RawStore(..) | Op::RawExchange(_) => Locations::ALL,
            Op::Fence | Op::WeakFence => Locations::ALL,
            Op::CallImport(_) | Op::CallEntry(_) | Op::Initialize(_) | Op::MonitorEnter | Op::MonitorExit => {
                Locations::ALL
            }
            _ => Locations::default(),
        }
    }
}

/// Returns the operations from which the function can still reach a return, each with whether the function catches its
/// exceptions.
fn operations_before_return(function: &Function) -> Vec<(Op, bool)> {
    let cfg = Cfg::new(function);
    let mut seen = vec![false; function.blocks.len()];
    let mut pending: Vec<_> = cfg
        .order
        .iter()
        .copied()
        .filter(|&block| matches!(function[block].terminator, Terminator::Return(_)))
        .collect();
    let mut operations = Vec::new();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut seen[block.index()], true) {
            let data = &function[block];
            let is_caught =
                |value| matches!(data.terminator, Terminator::Try { .. }) && data.insts.last() == Some(&value);
            operations.extend(data.insts.iter().map(|&value| (function[value].op, is_caught(value))));
            pending.extend(cfg.predecessors(block));
        }
    }
    operations
}
