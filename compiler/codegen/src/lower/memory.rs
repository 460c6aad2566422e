//! Lowers loads and stores of fields, array elements and raw memory, with the write barrier.
//!
//! Another thread must never see an object before its header and its final fields. x86-64 keeps stores in order. On a
//! weakly ordered processor, a program with threads stores each reference with release semantics, and readers rely on
//! the address dependency. Native memory may be shared with another process or a device, so its accesses are ordered
//! even in a program without threads.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{self as clif, AtomicRmwOp, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, Type};
use cranelift_entity::SecondaryMap;
use rimage_abi::image::CARD_DIRTY;
use rimage_abi::object::{ARRAY_LENGTH_OFFSET, array_base};
use rimage_analysis::World;
use rimage_ir::{Cfg, Const, Function, Inst, Lanes, Op, Order, Value};
use rimage_layout::Slot;
use rimage_target::Isa;
use rimage_universe::{Arith, FieldId, Flags, Kind, Storage};
use rustc_hash::FxHashSet;

use super::Lowering;
use crate::emit::{ACCESS, machine_type};

/// The memory that an instruction accesses.
struct Location {
    /// The address is `base` plus `offset`.
    base: clif::Value,
    offset: i32,
    storage: Storage,
    is_volatile: bool,
    /// Whether a store of a reference must mark a card, because the collector would not find the reference otherwise.
    has_card: bool,
    /// Whether another thread, process or device may access the memory at the same time.
    is_shared: bool,
}

/// The integer type of a value's bits in memory.
pub(super) fn bits_type(storage: Storage) -> Type {
    Type::int_with_byte_size(storage.size() as u16).expect("a value takes one to eight bytes")
}

impl Lowering<'_, '_> {
    fn location(&mut self, inst: Value) -> Location {
        let data = &self.function[inst];
        let is_threaded = self.e.shared.is_threaded;
        let field = |field: FieldId| (self.universe[field].ty.storage, self.universe[field].flags.has(Flags::VOLATILE));
        let ((storage, is_volatile), offset) = match data.op {
            Op::GetStatic(id) | Op::PutStatic(id) => {
                let ((storage, is_volatile), offset) = (field(id), self.layout.heap.static_offset(id));
                let (reference, has_card) = (self.e.long(offset), !self.layout.heap.roots.contains(&offset));
                let base = self.e.address(reference);
                return Location { base, offset: 0, storage, is_volatile, has_card, is_shared: is_threaded };
            }
            Op::GetField(id) | Op::PutField(id) => match self.layout.mirrors.slot(self.universe, id) {
                Some(Slot::Own(offset)) => (field(id), offset),
                Some(Slot::Shared(offset)) => {
                    let mirror = self.get(data.args[0]);
                    let address = self.e.address(mirror);
                    let record = self.e.ins().uload32(ACCESS, address, self.layout.mirrors.record_offset as i32);
                    let (base, offset, storage) = (self.e.address(record), offset as i32, field(id).0);
                    return Location { base, offset, storage, is_volatile: false, has_card: false, is_shared: false };
                }
                None => unreachable!("a field that code uses has a slot"),
            },
            Op::Vector(Lanes::RawLoad | Lanes::RawStore, storage) => ((storage, false), 0),
            Op::Vector(Lanes::Frozen(offset), storage) => ((storage, false), offset.into()),
            Op::ArrayLoad(storage) | Op::ArrayStore(storage) | Op::Vector(_, storage) => {
                ((storage, false), array_base(storage.size()))
            }
            Op::RawLoad(storage, order) | Op::RawStore(storage, order) => ((storage, order == Order::Volatile), 0),
            Op::RawExchange(storage) => ((storage, true), 0),
            _ => ((Storage::Int, false), ARRAY_LENGTH_OFFSET),
        };
        let object = self.get(data.args[0]);
        let has_card = self.fresh.is_none_or(|fresh| fresh.object != data.args[0]);
        let mut location =
            Location { base: object, offset: offset as i32, storage, is_volatile, has_card, is_shared: is_threaded };
        let (start, displacement) = match data.op {
            Op::ArrayLoad(_) | Op::ArrayStore(_) | Op::Vector(Lanes::Load(_) | Lanes::Store(_), _) => {
                (self.e.address(object), Some((data.args[1], storage.size().ilog2())))
            }
            Op::RawLoad(..)
            | Op::RawStore(..)
            | Op::RawExchange(_)
            | Op::Vector(Lanes::RawLoad | Lanes::RawStore, _) => {
                // Only an access with a null base refers to native memory, and native memory holds no references.
                location.is_shared |= storage != Storage::Ref && !self.function[data.args[0]].fact.non_null;
                (self.e.address_or_zero(object), Some((data.args[1], 0)))
            }
            _ => (self.e.address(object), None),
        };
        location.base = start;
        let Some((mut index, shift)) = displacement else { return location };
        // A constant addend moves into the displacement. The index is within bounds and its base is not negative, so
        // the sum has not wrapped.
        if let (Op::Arith(Arith::Add), &[base, step]) = (self.function[index].op, &self.function[index].args[..])
            && let Some(Const::Int(step @ -0x1000..0x1000)) = self.function.as_const(step)
            && self.function[base].fact.range.min >= 0
        {
            (index, location.offset) = (base, location.offset + (step << shift));
        }
        match self.function.as_const(index) {
            Some(Const::Int(index @ 0..0x100_0000)) => location.offset += index << shift,
            _ => {
                let mut bytes = self.get(index);
                if self.function.kind(index) == Kind::Int {
                    bytes = self.e.ins().uextend(I64, bytes);
                }
                if shift != 0 {
                    bytes = self.e.ins().ishl_imm_u(bytes, i64::from(shift));
                }
                location.base = self.e.ins().iadd(start, bytes);
            }
        }
        location
    }

    /// The address of a vector's first element, as a value and a displacement.
    pub(super) fn elements(&mut self, inst: Value) -> (clif::Value, i32) {
        let location = self.location(inst);
        (location.base, location.offset)
    }

    fn is_weakly_ordered(&self) -> bool {
        self.e.shared.target.isa.is_weakly_ordered()
    }

    fn full_address(&mut self, location: &Location) -> clif::Value {
        if location.offset == 0 {
            location.base
        } else {
            self.e.ins().iadd_imm_s(location.base, i64::from(location.offset))
        }
    }

    /// Converts bits from memory to a value.
    fn widen(&mut self, storage: Storage, bits: clif::Value) -> clif::Value {
        let (ins, ty) = (self.e.ins(), machine_type(storage.kind()));
        match storage {
            Storage::Int | Storage::Long => bits,
            Storage::Byte | Storage::Short => ins.sextend(ty, bits),
            Storage::Boolean | Storage::Char => ins.uextend(ty, bits),
            Storage::Ref => {
                let bits = ins.uextend(ty, bits);
                self.e.decode(bits)
            }
            Storage::Float | Storage::Double => ins.bitcast(ty, MemFlagsData::new(), bits),
        }
    }

    fn bits_of(&mut self, storage: Storage, value: Value) -> clif::Value {
        let value = self.get(value);
        match storage {
            Storage::Int | Storage::Long => value,
            Storage::Ref => self.e.encode(value),
            Storage::Float | Storage::Double => self.e.ins().bitcast(bits_type(storage), MemFlagsData::new(), value),
            _ => self.e.ins().ireduce(bits_type(storage), value),
        }
    }

    pub(super) fn load(&mut self, inst: Value) -> clif::Value {
        let (location, access) = (self.location(inst), std::mem::replace(&mut self.next_access, ACCESS));
        let Location { base, offset, storage, .. } = location;
        // A thread that sees that a class is initialized must also see what its initializer wrote.
        let acquires = location.is_shared
            && self.is_weakly_ordered()
            && self.function[inst].op == Op::GetField(World::initialized_field(self.universe));
        let value = if location.is_volatile || acquires {
            let address = self.full_address(&location);
            let bits = self.e.ins().atomic_load(bits_type(storage), access, address);
            self.widen(storage, bits)
        } else {
            let ins = self.e.ins();
            match storage {
                Storage::Boolean => ins.uload8(I32, access, base, offset),
                Storage::Byte if self.unsigned_bytes.contains(&inst) => ins.uload8(I32, access, base, offset),
                Storage::Byte => ins.sload8(I32, access, base, offset),
                Storage::Char => ins.uload16(I32, access, base, offset),
                Storage::Short => ins.sload16(I32, access, base, offset),
                Storage::Ref => {
                    let bits = ins.uload32(access, base, offset);
                    self.e.decode(bits)
                }
                _ => ins.load(machine_type(storage.kind()), access, base, offset),
            }
        };
        if let Op::RawLoad(Storage::Boolean, _) = self.function[inst].op {
            // Raw memory can hold any byte, so the value is normalized to 0 or 1.
            let is_true = self.e.ins().icmp_imm_u(IntCC::NotEqual, value, 0);
            return self.truth(inst, is_true);
        }
        value
    }

    pub(super) fn store(&mut self, inst: Value) {
        let location = self.location(inst);
        let Location { base, offset, storage, .. } = location;
        let value = *self.function[inst].args.last().expect("a store has a value");
        let is_release = matches!(self.function[inst].op, Op::RawStore(_, Order::Release));
        let releases = is_release || self.publishes(inst);
        if location.is_shared && (location.is_volatile || releases && self.is_weakly_ordered()) {
            let (address, bits) = (self.full_address(&location), self.bits_of(storage, value));
            match self.e.shared.target.isa {
                // An exchange orders as much as the store and `mfence` of `atomic_store`, and costs less.
                Isa::X86_64 => {
                    _ = self.e.ins().atomic_rmw(bits_type(storage), ACCESS, AtomicRmwOp::Xchg, address, bits)
                }
                Isa::Aarch64 => {
                    self.e.ins().atomic_store(ACCESS, bits, address);
                    // A processor keeps `stlr` before a later `ldar`, but QEMU on an x86-64 host does not.
                    if location.is_volatile {
                        self.e.ins().fence();
                    }
                }
            }
        } else {
            if location.is_shared && is_release {
                self.weak_fence();
            }
            let is_float = matches!(storage, Storage::Float | Storage::Double);
            let stored = if is_float { self.get(value) } else { self.bits_of(storage, value) };
            self.e.ins().store(ACCESS, stored, base, offset);
        }
        self.mark_card(&location, value);
    }

    /// Whether the instruction may make an object visible to another thread.
    pub(super) fn publishes(&self, inst: Value) -> bool {
        let Inst { op, args, .. } = &self.function[inst];
        let is_object =
            |&value: &Value| self.function.kind(value) == Kind::Ref && self.function.as_const(value).is_none();
        let is_private = |holder: Value| self.fresh.is_some_and(|fresh| fresh.object == holder && !fresh.is_published);
        match op {
            Op::PutField(_) | Op::ArrayStore(_) | Op::RawStore(..) | Op::RawExchange(_) => {
                args.last().is_some_and(is_object) && !is_private(args[0])
            }
            Op::PutStatic(_) | Op::CallImport(_) => args.iter().any(is_object),
            _ => false,
        }
    }

    pub(super) fn weak_fence(&mut self) {
        if self.is_weakly_ordered() {
            self.e.ins().fence();
        } else {
            // The processor keeps this order by itself. The sequence point stops Cranelift from reusing a load or
            // dropping a store.
            self.e.ins().sequence_point();
        }
    }

    pub(super) fn exchange(&mut self, inst: Value) -> clif::Value {
        let location = self.location(inst);
        let (args, storage) = (&self.function[inst].args, location.storage);
        let address = self.full_address(&location);
        let (mut expected, new) = (self.bits_of(storage, args[2]), self.bits_of(storage, args[3]));
        if !self.e.shared.target.has_cas_instruction() && storage.size() == 4 {
            // Cranelift's loop compares all 64 bits of the register, so the value passes through memory: only a real
            // load clears the upper half.
            let slot = self.e.builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 4, 2));
            self.e.ins().stack_store(I64, expected, slot, 0);
            self.e.ins().sequence_point();
            expected = self.e.ins().stack_load(I64, I32, slot, 0);
        }
        let found = self.e.ins().atomic_cas(ACCESS, address, expected, new);
        self.mark_card(&location, args[3]);
        self.widen(storage, found)
    }

    /// Emits the write barrier. A constant needs none, because it is null or in the image heap, and so is never young.
    fn mark_card(&mut self, location: &Location, value: Value) {
        if location.storage == Storage::Ref && location.has_card && self.function.as_const(value).is_none() {
            let slot = self.full_address(location);
            let (card, displacement) = self.e.card(slot);
            // One cache line holds the cards for 32 KiB, so unconditional stores from several threads would cause false
            // sharing.
            let done = (self.e.shared.is_threaded && !self.is_small).then(|| {
                let state = self.e.ins().load(I8, ACCESS, card, displacement);
                let (is_dirty, done) =
                    (self.e.ins().icmp_imm_s(IntCC::Equal, state, i64::from(CARD_DIRTY)), self.e.next_block());
                self.e.exit_if(is_dirty, done, &[]);
                done
            });
            let dirty = self.e.ins().iconst(I8, i64::from(CARD_DIRTY));
            self.e.ins().store(ACCESS, dirty, card, displacement);
            if let Some(done) = done {
                self.e.ins().jump(done, &[]);
                self.e.enter(done);
            }
        }
    }
}

/// Finds the loads of a byte whose only use is `& 0xff`.
pub(super) fn unsigned_bytes(
    function: &Function,
    cfg: &Cfg,
    use_counts: &SecondaryMap<Value, u32>,
) -> FxHashSet<Value> {
    let masked = |&inst: &Value| match (function[inst].op, &function[inst].args[..]) {
        (Op::Arith(Arith::And), &[byte, mask]) if function.as_const(mask) == Some(Const::Int(0xff)) => Some(byte),
        _ => None,
    };
    let is_only_masked = |&byte: &Value| {
        use_counts[byte] == 1
            && matches!(function[byte].op, Op::ArrayLoad(Storage::Byte) | Op::RawLoad(Storage::Byte, Order::Plain))
    };
    cfg.order.iter().flat_map(|&block| &function[block].insts).filter_map(masked).filter(is_only_masked).collect()
}
