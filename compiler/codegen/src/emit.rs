//! The helpers that methods and stubs share to write Cranelift's IR: calls, access to the thread, and the encoding of
//! references.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, F64, I8X16, I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, BlockCall, ExceptionTableData, ExceptionTableItem, ExtFuncData, ExternalName, FuncRef,
    InstBuilder, MemFlagsData, Signature, SourceLoc, StackSlot, TrapCode, Type, UserExternalName, Value,
};
use cranelift_codegen::isa::{CallConv, TargetFrontendConfig};
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder};
use rimage_abi::image::CARD_SHIFT;
use rimage_abi::object::{ALIGNMENT, ARRAY_LENGTH_OFFSET, ARRAY_SIZE_BIAS, Shape};
use rimage_abi::{symbol, thread};
use rimage_ir::Pos;
use rimage_universe::{Kind, MethodId, Name, Universe};
use rustc_hash::FxHashMap;

use crate::Shared;
use crate::stubs::Stub;

/// The flags of an ordinary access. It cannot trap, because checks precede it. A load must not be moved, because a call
/// can move its object.
pub(crate) const ACCESS: MemFlagsData = MemFlagsData::new().with_notrap();

/// The trap codes for implicit null checks. Cranelift's own codes lie above them, and `unreachable` has the one below.
pub(crate) const FIRST_FAULT: u8 = 2;
const LAST_FAULT: u8 = 240;

/// In a register, a reference is its object's full heap offset, which saves decoding it at each use.
pub(crate) fn machine_type(kind: Kind) -> Type {
    match kind {
        Kind::Int => I32,
        Kind::Long | Kind::Ref => I64,
        Kind::Float => F32,
        Kind::Double => F64,
        Kind::Vector => I8X16,
    }
}

pub(crate) fn signature(call_conv: CallConv, params: &[Type], result: Option<Type>) -> Signature {
    let params = params.iter().copied().map(AbiParam::new).collect();
    Signature { call_conv, params, returns: result.into_iter().map(AbiParam::new).collect() }
}

pub(crate) fn method_signature(universe: &Universe, method: MethodId, call_conv: CallConv) -> Signature {
    let params: Vec<_> = universe[method].argument_kinds().map(machine_type).collect();
    signature(call_conv, &params, universe[method].result_kind().map(machine_type))
}

/// A function of the runtime archive that the compiler calls implicitly, and not because Java code imports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Native {
    Allocate,
    Clone,
    Throw,
    Remainder,
    Fma,
    FloatFma,
    LeaveJava,
    ReturnToJava,
    Poll,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Callee {
    Java(MethodId),
    /// A second copy of a method, for the CPUs that have AVX2 and FMA.
    WithFma(MethodId),
    /// One of a method's wide loops.
    WideLoop(MethodId, u16),
    Stub(Stub),
    Import(MethodId),
    Native(Native),
}

impl Callee {
    pub fn signature(self, universe: &Universe) -> Signature {
        let native = |params, result| signature(CallConv::SystemV, params, result);
        match self {
            Callee::Java(method) | Callee::WithFma(method) => method_signature(universe, method, CallConv::Tail),
            Callee::WideLoop(..) => native(&[I64, I64], None),
            Callee::Native(Native::Fma) => native(&[F64; 3], Some(F64)),
            Callee::Native(Native::FloatFma) => native(&[F32; 3], Some(F32)),
            Callee::Stub(stub) => stub.signature(universe),
            Callee::Import(method) => method_signature(universe, method, CallConv::SystemV),
            Callee::Native(Native::Allocate) => native(&[I64, I32, I32], Some(I64)),
            Callee::Native(Native::Clone) => native(&[I64, I64], Some(I64)),
            Callee::Native(Native::Throw) => native(&[I64, I64], None),
            Callee::Native(Native::Remainder) => native(&[F64, F64], Some(F64)),
            Callee::Native(Native::LeaveJava) => native(&[I64], None),
            Callee::Native(Native::ReturnToJava) => native(&[], Some(I64)),
            Callee::Native(Native::Poll) => native(&[I64], Some(I32)),
        }
    }

    /// Returns the callee's symbol, if it is in the runtime archive.
    pub fn symbol(self, universe: &Universe) -> Option<Name> {
        match self {
            Callee::Java(_) | Callee::WithFma(_) | Callee::WideLoop(..) | Callee::Stub(_) => None,
            Callee::Native(Native::Fma) => Some(symbol::FMA.into()),
            Callee::Native(Native::FloatFma) => Some(symbol::FLOAT_FMA.into()),
            Callee::Import(method) => universe[method].import.as_ref().map(|import| import.symbol.clone()),
            Callee::Native(Native::Allocate) => Some(symbol::ALLOCATE.into()),
            Callee::Native(Native::Clone) => Some(symbol::CLONE.into()),
            Callee::Native(Native::Throw) => Some(symbol::THROW.into()),
            Callee::Native(Native::Remainder) => Some(symbol::REMAINDER.into()),
            Callee::Native(Native::LeaveJava) => Some(symbol::LEAVE_JAVA.into()),
            Callee::Native(Native::ReturnToJava) => Some(symbol::RETURN_TO_JAVA.into()),
            Callee::Native(Native::Poll) => Some(symbol::POLL.into()),
        }
    }

    pub fn describe(self, universe: &Universe) -> String {
        match self {
            Callee::Java(method) | Callee::Import(method) => universe.describe_method(method),
            Callee::WithFma(method) => format!("{} with FMA", universe.describe_method(method)),
            Callee::WideLoop(method, number) => format!("{} loop {number}", universe.describe_method(method)),
            Callee::Stub(stub) => format!("stub {stub:?}"),
            Callee::Native(native) => format!("native {native:?}"),
        }
    }
}

/// The target of a call.
#[derive(Clone, Copy)]
pub(crate) enum Destination {
    Direct(Callee),
    /// Code with this method's signature, at this address.
    Indirect(MethodId, Value),
    /// The same, without the method's first parameter.
    Entry(MethodId, Value),
}

impl From<Callee> for Destination {
    fn from(callee: Callee) -> Destination {
        Destination::Direct(callee)
    }
}

impl From<Stub> for Destination {
    fn from(stub: Stub) -> Destination {
        Destination::Direct(Callee::Stub(stub))
    }
}

/// What the runtime needs to know about a call site.
#[derive(Default)]
pub(crate) struct SiteNote {
    pub position: Option<(MethodId, Pos)>,
    /// The slots that hold live references, in ascending order.
    pub slots: Vec<u32>,
}

/// What the emitter records about a function, for use after Cranelift has compiled it.
#[derive(Default)]
pub(crate) struct Notes {
    /// The callees, indexed by Cranelift's external names.
    pub callees: Vec<Callee>,
    /// The call sites, indexed by Cranelift's source locations.
    pub sites: Vec<SiteNote>,
    /// The positions of the accesses that serve as null checks, indexed by their trap codes minus [`FIRST_FAULT`].
    pub faults: Vec<(MethodId, Pos)>,
    /// The stack area that holds the spill slots of references.
    pub slots: Option<StackSlot>,
    pub alignment: u32,
    /// The number and the code of each wide loop that the function calls.
    pub wide_loops: Vec<(u16, Vec<u8>)>,
    /// Each entry is a copy of an argument and that argument's index. Cranelift's value labels index this list.
    pub arguments: Vec<(Value, usize)>,
}

pub(crate) struct Emitter<'a> {
    pub shared: &'a Shared<'a>,
    pub builder: FunctionBuilder<'a>,
    pub notes: Notes,
    imported: FxHashMap<Callee, FuncRef>,
    base: Option<Value>,
    /// The current source location, which all instructions except calls get.
    location: SourceLoc,
}

impl<'a> Emitter<'a> {
    pub fn new(shared: &'a Shared<'a>, builder: FunctionBuilder<'a>) -> Emitter<'a> {
        Emitter {
            shared,
            builder,
            notes: Notes::default(),
            imported: FxHashMap::default(),
            base: None,
            location: SourceLoc::default(),
        }
    }

    /// Labels a copy of an argument for debuggers. Each copy needs its own label, because Cranelift ends a label's
    /// range where its next value is defined.
    pub fn note_argument(&mut self, copy: Value, index: usize) {
        if !self.notes.arguments.contains(&(copy, index)) {
            self.builder.set_val_label(copy, cranelift_entity::EntityRef::new(self.notes.arguments.len()));
            self.notes.arguments.push((copy, index));
        }
    }

    /// Sets the source position of the instructions that follow.
    pub fn move_to(&mut self, pos: Pos) {
        if self.shared.options.positions {
            self.location = crate::details::source_location(pos);
            self.builder.set_srcloc(self.location);
        }
    }

    pub fn finish(mut self, config: TargetFrontendConfig) -> Notes {
        self.builder.seal_all_blocks();
        self.builder.finalize(config);
        self.notes
    }

    pub fn ins(&mut self) -> FuncInstBuilder<'_, 'a> {
        self.builder.ins()
    }

    pub fn block(&mut self, is_cold: bool) -> Block {
        let block = self.builder.create_block();
        if is_cold {
            self.builder.set_cold_block(block);
        }
        block
    }

    /// Creates a block for the continuation of the current block. It is cold if the current block is.
    pub fn next_block(&mut self) -> Block {
        let is_cold = self.builder.current_block().is_some_and(|block| self.builder.func.layout.is_cold(block));
        self.block(is_cold)
    }

    /// Seals a block, all of whose predecessors must exist, and continues in it.
    pub fn enter(&mut self, block: Block) {
        self.builder.seal_block(block);
        self.builder.switch_to_block(block);
    }

    /// Branches to `exit` if the condition holds, and otherwise continues in a new block.
    pub fn exit_if(&mut self, condition: Value, exit: Block, args: &[BlockArg]) {
        let next = self.next_block();
        self.ins().brif(condition, exit, args, next, &[]);
        self.enter(next);
    }

    pub fn exit_unless(&mut self, condition: Value, exit: Block, args: &[BlockArg]) {
        let next = self.next_block();
        self.ins().brif(condition, next, &[], exit, args);
        self.enter(next);
    }

    pub fn unreachable(&mut self) {
        self.ins().trap(TrapCode::unwrap_user(1));
    }

    /// Returns the flags for an access that throws `NullPointerException` at the position if it faults. Returns `None`
    /// if the trap codes have run out.
    pub fn faulting(&mut self, position: (MethodId, Pos)) -> Option<MemFlagsData> {
        let faults = &mut self.notes.faults;
        let index = faults.iter().rposition(|&known| known == position).unwrap_or(faults.len());
        let code = (FIRST_FAULT..=LAST_FAULT).nth(index)?;
        faults.extend((index == faults.len()).then_some(position));
        Some(MemFlagsData::new().with_trap_code(Some(TrapCode::unwrap_user(code))))
    }

    pub fn int(&mut self, value: u32) -> Value {
        self.ins().iconst(I32, i64::from(value))
    }

    pub fn long(&mut self, value: impl Into<i64>) -> Value {
        self.ins().iconst(I64, value.into())
    }

    /// Converts a heap offset, or a reference that is not null, to an address.
    pub fn address(&mut self, reference: Value) -> Value {
        if !self.is_based() {
            return reference;
        }
        let base = self.base();
        self.ins().iadd(base, reference)
    }

    fn is_based(&self) -> bool {
        self.shared.target.references.is_based()
    }

    /// Returns the address of heap offset zero, which is loaded once at the function's entry.
    fn base(&mut self) -> Value {
        *self.base.get_or_insert_with(|| {
            self.builder.ensure_inserted_block();
            let entry = self.builder.func.layout.entry_block().expect("the current block is in the layout");
            let mut cursor = FuncCursor::new(self.builder.func).at_first_insertion_point(entry);
            let thread = cursor.ins().get_pinned_reg(I64);
            cursor.ins().load(I64, ACCESS, thread, thread::BASE)
        })
    }

    /// Converts an entry of the dispatch table to a code address.
    pub fn code_address(&mut self, entry: Value) -> Value {
        if !self.is_based() {
            return entry;
        }
        let code = self.load_from_thread(thread::CODE);
        self.ins().iadd(code, entry)
    }

    /// Returns the address of the card that covers an address, as a value and a displacement.
    pub fn card(&mut self, address: Value) -> (Value, i32) {
        let index = self.ins().ushr_imm_u(address, i64::from(CARD_SHIFT));
        if !self.is_based() {
            return (index, self.shared.layout.origins.cards as i32);
        }
        let cards = self.load_from_thread(thread::CARDS);
        (self.ins().iadd(cards, index), 0)
    }

    /// Does the same as `address`, but converts null to zero.
    pub fn address_or_zero(&mut self, reference: Value) -> Value {
        let address = self.address(reference);
        if self.is_based() { self.ins().select(reference, address, reference) } else { address }
    }

    /// Converts the zero-extended bits of a reference in memory to a heap offset.
    pub fn decode(&mut self, bits: Value) -> Value {
        let shift = self.shared.layout.reference_shift;
        if shift == 0 { bits } else { self.ins().ishl_imm_u(bits, i64::from(shift)) }
    }

    /// Converts a reference to the 32 bits that memory holds.
    pub fn encode(&mut self, reference: Value) -> Value {
        let shift = self.shared.layout.reference_shift;
        let bits = if shift == 0 { reference } else { self.ins().ushr_imm_u(reference, i64::from(shift)) };
        self.ins().ireduce(I32, bits)
    }

    /// Loads an object's type number, zero-extended to 64 bits.
    pub fn type_of(&mut self, object: Value) -> Value {
        let address = self.address(object);
        self.ins().uload32(ACCESS, address, 0)
    }

    /// Turns a type number into a column of the tables of dispatch and of type tests.
    pub fn column(&mut self, type_number: Value) -> Value {
        let Some(last) = self.shared.layout.last_own_type else { return type_number };
        let last = self.long(last);
        self.ins().umin(type_number, last)
    }

    /// Scales an index for entries of `1 << shift` bytes. The result plus a table's heap offset is the entry's address.
    pub fn scaled(&mut self, index: Value, shift: u32) -> Value {
        let offset = if shift == 0 { index } else { self.ins().ishl_imm_u(index, i64::from(shift)) };
        self.address(offset)
    }

    /// Loads the `size` word of a type's shape, zero-extended to 64 bits.
    pub fn shape_size(&mut self, type_number: Value) -> Value {
        let (entry, shapes) = (self.scaled(type_number, size_of::<Shape>().ilog2()), self.shared.layout.shapes);
        self.ins().uload32(ACCESS, entry, shapes as i32)
    }

    /// Computes the size of an array from the 64-bit size of its elements in bytes.
    pub fn array_size(&mut self, bytes: Value) -> Value {
        let padded = self.ins().iadd_imm_s(bytes, i64::from(ARRAY_SIZE_BIAS));
        self.ins().band_imm_s(padded, -i64::from(ALIGNMENT))
    }

    /// The size of an array whose type is known only at run time.
    pub fn dynamic_array_size(&mut self, type_number: Value, length: Value) -> Value {
        let shape = self.shape_size(type_number);
        let shift = self.ins().ushr_imm_u(shape, i64::from(Shape::TAG_BITS));
        let length = self.ins().uextend(I64, length);
        let bytes = self.ins().ishl(length, shift);
        self.array_size(bytes)
    }

    /// Allocates `size` zeroed bytes from the thread's TLAB, or branches to `slow` if they do not fit. `header` is the
    /// type number to store and, for an array, the length.
    pub fn bump(&mut self, size: Value, header: &[Value], slow: Block) -> Value {
        let thread = self.thread();
        let object = self.ins().load(I64, ACCESS, thread, thread::ALLOCATION_TOP);
        let top = self.ins().iadd(object, size);
        let end = self.ins().load(I64, ACCESS, thread, thread::ALLOCATION_END);
        let is_full = self.ins().icmp(IntCC::UnsignedGreaterThan, top, end);
        self.exit_if(is_full, slow, &[]);
        self.ins().store(ACCESS, top, thread, thread::ALLOCATION_TOP);
        let address = self.address(object);
        for (&word, offset) in header.iter().zip([0, ARRAY_LENGTH_OFFSET as i32]) {
            self.ins().store(ACCESS, word, address, offset);
        }
        object
    }

    /// Tests whether a type number lies in the range of the run-time subtype test with the index `index + bias`.
    pub fn is_in_range(&mut self, type_number: Value, index: Value, bias: i32) -> Value {
        let (entry, ranges) = (self.scaled(index, 3), self.shared.layout.subtypes.ranges.offset as i32 + bias * 8);
        let number = self.ins().ireduce(I32, type_number);
        let first = self.ins().load(I32, ACCESS, entry, ranges);
        let distance = self.ins().isub(number, first);
        let count = self.ins().load(I32, ACCESS, entry, ranges + 4);
        self.ins().icmp(IntCC::UnsignedLessThan, distance, count)
    }

    /// Tests whether a type has the mark of the run-time subtype test with the index `index + bias`.
    pub fn is_marked(&mut self, type_number: Value, index: Value, bias: i32) -> Value {
        let subtypes = &self.shared.layout.subtypes;
        let entry = self.scaled(index, 2);
        let word = self.ins().uload32(ACCESS, entry, subtypes.marks.offset as i32 + bias * 4);
        let (row, mark) = (self.ins().ushr_imm_u(word, 8), self.ins().band_imm_u(word, 0xff));
        let cell = self.ins().iadd(row, type_number);
        let cell = self.address(cell);
        let found = self.ins().uload8(I64, ACCESS, cell, subtypes.rows_offset as i32);
        let (is_same, has_mark) =
            (self.ins().icmp(IntCC::Equal, found, mark), self.ins().icmp_imm_u(IntCC::NotEqual, mark, 0));
        self.ins().band(is_same, has_mark)
    }

    /// Returns the current thread. It is read at each use, because a continuation may move to another thread during a
    /// call.
    pub fn thread(&mut self) -> Value {
        self.ins().get_pinned_reg(I64)
    }

    /// Reads a word from the thread.
    pub fn load_from_thread(&mut self, field: i32) -> Value {
        let thread = self.thread();
        self.ins().load(I64, ACCESS, thread, field)
    }

    fn import(&mut self, callee: Callee) -> FuncRef {
        *self.imported.entry(callee).or_insert_with(|| {
            let name = UserExternalName::new(0, self.notes.callees.len() as u32);
            self.notes.callees.push(callee);
            let name = ExternalName::user(self.builder.func.declare_imported_user_function(name));
            let mut signature = callee.signature(self.shared.universe);
            // Apple's ABI packs stack arguments more tightly than the standard one.
            if signature.call_conv == CallConv::SystemV && self.shared.target.has_apple_abi() {
                signature.call_conv = CallConv::AppleAarch64;
            }
            let signature = self.builder.import_signature(signature);
            self.builder.import_function(ExtFuncData { name, signature, colocated: true, patchable: false })
        })
    }

    /// Emits a call that needs no entry in the runtime's table of call sites.
    pub fn call(&mut self, callee: Callee, args: &[Value]) -> Option<Value> {
        let callee = self.import(callee);
        let call = self.ins().call(callee, args);
        self.builder.inst_results(call).first().copied()
    }

    pub fn call_slow_path(&mut self, note: SiteNote, stub: Stub, args: &[Value]) {
        let thread = self.thread();
        for (&arg, field) in args.iter().zip((thread::ARGUMENTS..).step_by(8)) {
            self.ins().store(ACCESS, arg, thread, field);
        }
        self.call_at(note, stub, &[], None);
    }

    /// Emits a call with an entry in the table of call sites. An exception goes to `landing`, as its parameter.
    pub fn call_at(
        &mut self,
        note: SiteNote,
        destination: impl Into<Destination>,
        args: &[Value],
        landing: Option<Block>,
    ) -> Option<Value> {
        let (signature, direct) = match destination.into() {
            Destination::Direct(callee) => {
                let callee = self.import(callee);
                (self.builder.func.dfg.ext_funcs[callee].signature, Ok(callee))
            }
            Destination::Indirect(method, address) => {
                let signature = Callee::Java(method).signature(self.shared.universe);
                (self.builder.import_signature(signature), Err(address))
            }
            Destination::Entry(method, address) => {
                let mut signature = Callee::Java(method).signature(self.shared.universe);
                signature.params.remove(0);
                (self.builder.import_signature(signature), Err(address))
            }
        };
        self.builder.set_srcloc(SourceLoc::new(self.notes.sites.len() as u32));
        self.notes.sites.push(note);
        let result = if let Some(landing) = landing {
            let next = self.next_block();
            let returned = self.builder.func.dfg.signatures[signature].returns.first().map(|it| it.value_type);
            let result = returned.map(|ty| self.builder.append_block_param(next, ty));
            let dfg = &mut self.builder.func.dfg;
            let normal = BlockCall::new(next, result.map(|_| BlockArg::TryCallRet(0)), &mut dfg.value_lists);
            let caught = BlockCall::new(landing, [BlockArg::TryCallExn(0)], &mut dfg.value_lists);
            let table = dfg.exception_tables.push(ExceptionTableData::new(
                signature,
                normal,
                [ExceptionTableItem::Default(caught)],
            ));
            match direct {
                Ok(callee) => self.ins().try_call(callee, args, table),
                Err(address) => self.ins().try_call_indirect(address, args, table),
            };
            self.enter(next);
            result
        } else {
            let call = match direct {
                Ok(callee) => self.ins().call(callee, args),
                Err(address) => self.ins().call_indirect(signature, address, args),
            };
            self.builder.inst_results(call).first().copied()
        };
        self.builder.set_srcloc(self.location);
        result
    }
}
