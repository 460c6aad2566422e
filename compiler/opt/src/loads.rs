//! Redundant load elimination: replaces a load by the value of an earlier load or store of the same location.
//!
//! The pass walks the blocks in reverse postorder with a list of the values that memory is known to hold. A merge keeps
//! the entries that all its predecessors agree on, and a loop header drops those that the loop may overwrite.

use cranelift_entity::EntityRef;
use rimage_ir::{Args, Block, Cfg, Const, Function, Inst, Loops, Op, Order, Terminator, Unary, Value};
use rimage_universe::{FieldId, Flags, Mark, Storage};

use crate::context::Context;
use crate::writes::{Location, Locations};

/// Beyond this many entries the oldest is dropped, which keeps the pass linear and limits register pressure.
const MAX_ENTRIES: usize = 48;

#[derive(Clone, PartialEq)]
struct Entry {
    location: Location,
    /// The object, or the array and the index. This is empty for a static field.
    address: Args,
    value: Value,
}

pub fn run(context: &Context, function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let mut written_in_loop: Vec<Option<Written>> = vec![None; function.blocks.len()];
    for cycle in Loops::new(function, &cfg).all {
        written_in_loop[cycle.header.index()] = Some(Written::within(context, function, &cycle.blocks));
    }
    let mut pass = Pass { context, replacements: function.insts.keys().collect(), known: Vec::new(), changed: false };
    let mut at_exit: Vec<Vec<Entry>> = vec![Vec::new(); function.blocks.len()];
    for &block in &cfg.order {
        let earlier: Vec<Block> = cfg.advancing(block).collect();
        pass.known = earlier.first().map_or(Vec::new(), |first: &Block| at_exit[first.index()].clone());
        pass.known.retain(|entry| earlier[1..].iter().all(|from| at_exit[from.index()].contains(entry)));
        if cfg.retreating(block).any(|from| !cfg.dominates(block, from)) {
            pass.known.clear();
        } else if let Some(written) = &written_in_loop[block.index()] {
            pass.known.retain(|entry| !written.directly.contains(&entry.location));
            pass.clobber(written.otherwise);
        }
        for value in function[block].insts.clone() {
            pass.instruction(function, value);
        }
        if let Terminator::Return(_) | Terminator::Throw(_) | Terminator::Unreachable = function[block].terminator {
            continue;
        }
        at_exit[block.index()] = std::mem::take(&mut pass.known);
    }
    pass.changed
}

/// The location that a non-volatile load or store accesses, and whether the operation is a store.
pub fn access(context: &Context, op: Op) -> Option<(Location, bool)> {
    match op {
        Op::GetField(field) | Op::GetStatic(field) | Op::PutField(field) | Op::PutStatic(field) => {
            let is_store = matches!(op, Op::PutField(_) | Op::PutStatic(_));
            (!context.universe[field].flags.has(Flags::VOLATILE))
                .then_some((Location::of_field(context.world, field), is_store))
        }
        Op::CallImport(method) => Some((Location::of_import(context.universe, method)?, false)),
        Op::ArrayLoad(storage) => Some((Location::Element(storage), false)),
        Op::ArrayStore(storage) => Some((Location::Element(storage), true)),
        _ => None,
    }
}

/// Returns what an instruction other than a plain store may write. `Caught` counts as writing everything, because the
/// summaries do not cover a callee that throws.
fn written_otherwise(context: &Context, function: &Function, inst: &Inst) -> Locations {
    match inst.op {
        Op::Caught => Locations::ALL,
        Op::RawStore(_, Order::Plain) if function.as_const(inst.args[0]) == Some(Const::Null) => Locations::ELEMENTS,
        op => context.writes.of(context.universe, context.world, op),
    }
}

/// Whether no callee can change the location. This holds for a final field, because only its object's constructor
/// stores to it, and no load of the field can precede that constructor's call.
fn is_safe_from_calls(context: &Context, location: Location) -> bool {
    let (Location::Field(field) | Location::Exposed(field)) = location else { return false };
    !context.world.written_fields.contains(&field) || is_final(context, field)
}

/// Whether only its object's constructor stores to the field.
pub fn is_final(context: &Context, field: FieldId) -> bool {
    let data = &context.universe[field];
    data.flags.has(Flags::FINAL)
        && !(data.flags.has(Flags::STATIC) || data.marks.has(Mark::RunDependent))
        && !context.world.exposed_fields.contains(&field)
}

/// The locations that a set of blocks may write.
#[derive(Clone, Default)]
pub struct Written {
    directly: Vec<Location>,
    otherwise: Locations,
}

impl Written {
    pub fn within(context: &Context, function: &Function, blocks: &[Block]) -> Written {
        let mut written = Written::default();
        for inst in blocks.iter().flat_map(|&block| &function[block].insts).map(|&value| &function[value]) {
            match access(context, inst.op) {
                Some((location, true)) if !written.directly.contains(&location) => written.directly.push(location),
                Some(_) => {}
                None => written.otherwise = written.otherwise.union(written_otherwise(context, function, inst)),
            }
        }
        written
    }

    pub fn preserves(&self, context: &Context, location: Location) -> bool {
        !self.directly.contains(&location)
            && (!self.otherwise.may_contain(location) || is_safe_from_calls(context, location))
    }
}

struct Pass<'a> {
    context: &'a Context<'a>,
    replacements: Vec<Value>,
    known: Vec<Entry>,
    changed: bool,
}

impl Pass<'_> {
    fn clobber(&mut self, written: Locations) {
        if written != Locations::default() {
            self.known.retain(|entry| {
                !written.may_contain(entry.location) || is_safe_from_calls(self.context, entry.location)
            });
        }
    }

    fn instruction(&mut self, function: &mut Function, value: Value) {
        let op = function[value].op;
        let Some((location, is_store)) = access(self.context, op) else {
            return self.clobber(written_otherwise(self.context, function, &function[value]));
        };
        let mut address: Args = function[value].args.iter().map(|arg| self.replacements[arg.index()]).collect();
        let stored = if is_store { address.pop() } else { None };
        if is_store {
            self.known.retain(|entry| entry.location != location || are_distinct(function, &entry.address, &address));
        } else if let Some(entry) =
            self.known.iter().find(|entry| entry.location == location && entry.address == address)
        {
            self.changed = true;
            match location {
                // The stored value must be narrowed, as the store would have done. For a `boolean` array it is already
                // 0 or 1.
                Location::Element(storage @ (Storage::Byte | Storage::Char | Storage::Short)) => {
                    (function[value].op, function[value].args) =
                        (Op::Unary(Unary::Narrow(storage)), Args::from_slice(&[entry.value]));
                }
                _ => {
                    self.replacements[value.index()] = entry.value;
                    make_copy(function, value, entry.value);
                }
            }
            return;
        }
        if self.known.len() == MAX_ENTRIES {
            self.known.remove(0);
        }
        self.known.push(Entry { location, address, value: stored.unwrap_or(value) });
    }
}

/// Turns an instruction into a copy of `source`, which folding then removes.
pub fn make_copy(function: &mut Function, value: Value, source: Value) {
    let always = function.constant(Const::Int(1));
    (function[value].op, function[value].args) = (Op::Select, Args::from_slice(&[always, source, source]));
}

/// Whether two addresses in the same alias class are certainly different.
fn are_distinct(function: &Function, first: &[Value], second: &[Value]) -> bool {
    let is_older = |value: Value| function[value].op.is_floating() || function[Function::ENTRY].params.contains(&value);
    first.iter().zip(second).any(|(&a, &b)| {
        let (a_is_new, b_is_new) = (function[a].op.allocates(), function[b].op.allocates());
        let are_constants = function[a].op.is_floating() && function[b].op.is_floating();
        are_constants && function[a].op != function[b].op
            || a != b && (a_is_new && (b_is_new || is_older(b)) || b_is_new && is_older(a))
    })
}
