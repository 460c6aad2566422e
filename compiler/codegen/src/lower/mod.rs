//! Translates one method from our IR to Cranelift's. This file handles blocks and values, and the submodules handle the
//! operations.

mod allocation;
mod arithmetic;
mod branches;
mod calls;
mod checks;
mod memory;
mod vectors;

use std::borrow::Cow;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind};
use cranelift_entity::SecondaryMap;
use cranelift_frontend::Variable;
use rimage_abi::sites::SLOT_SIZE;
use rimage_abi::thread;
use rimage_ir::{Block, Cfg, Const, Function, Loops, Op, Pos, Position, Terminator, Value};
use rimage_layout::Layout;
use rimage_universe::{CallKind, Helper, MethodId, Universe};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::emit::{ACCESS, Callee, Emitter, machine_type};
use crate::polls::{self, Poll};
use crate::shelters::{self, MAX_SHELTERED};
use crate::spills::{Collects, Moves, Spills, Values, is_handler};
use crate::stubs::Stub;

/// The alignment of a function that has a loop, so that its speed does not depend on the code before it.
const LOOP_ALIGNMENT: u32 = 16;

type Operands = SmallVec<[clif::Value; 4]>;

/// The object that was allocated at the latest safepoint. Stores into it need no write barrier.
#[derive(Clone, Copy)]
struct Fresh {
    object: Value,
    /// Whether the object may be visible to another thread. Until then, stores into it need no ordering either.
    is_published: bool,
}

struct Lowering<'a, 'e> {
    e: &'a mut Emitter<'e>,
    universe: &'e Universe,
    layout: &'e Layout,
    function: &'a Function,
    spills: &'a Spills,
    collects: &'a SecondaryMap<Value, Collects>,
    polls: FxHashMap<Value, Poll>,
    shelters: &'a FxHashMap<Value, Values>,
    /// Where sheltered numbers stay during a call.
    shelter: Option<clif::StackSlot>,
    blocks: SecondaryMap<Block, Option<clif::Block>>,
    values: SecondaryMap<Value, Option<clif::Value>>,
    /// A value with a spill slot or a shelter is a variable, because it gets a new value each time that it is reloaded.
    variables: SecondaryMap<Value, Option<Variable>>,
    /// The one-byte form of a comparison's result, which a branch can fuse with.
    conditions: SecondaryMap<Value, Option<clif::Value>>,
    /// The loads of a byte that is only used as an unsigned one. They need no mask.
    unsigned_bytes: FxHashSet<Value>,
    /// The block that all returns go through, if they share one.
    exit: Option<clif::Block>,
    /// The exception handler of the current instruction.
    landing: Option<clif::Block>,
    fresh: Option<Fresh>,
    /// The flags of the next load from an object, which may also serve as the preceding null check.
    next_access: MemFlagsData,
    /// The operands of the latest wide loop, and the index of its first reduction among them.
    wide_sums: Option<(clif::StackSlot, u32)>,
    /// Whether size matters more than speed.
    is_small: bool,
    /// The blocks that call a throwing helper without arguments. Checks on the same source line share such a block.
    failures: FxHashMap<(Helper, Position), (clif::Block, Pos)>,
}

/// With `has_fma_version`, the code first tries to leave the work to [`Callee::WithFma`].
pub(crate) fn lower(e: &mut Emitter, function: &Function, has_stack_check: bool, has_fma_version: bool) {
    let shared = e.shared;
    let cfg = Cfg::new(function);
    let loops = Loops::new(function, &cfg);
    let is_small = shared.options.size || function.optimizes_for_size;
    if !is_small && loops.all.iter().any(|it| !function[it.header].cold) {
        e.notes.alignment = LOOP_ALIGNMENT;
    }
    let (mut function, mut polls) = (Cow::Borrowed(function), FxHashMap::default());
    if shared.is_threaded {
        polls.extend(polls::insert(function.to_mut(), &cfg, &loops, has_stack_check));
    }
    let function = &*function;
    let mut collects = SecondaryMap::new();
    let mut use_counts: SecondaryMap<Value, u32> = SecondaryMap::new();
    for &block in &cfg.order {
        let data = &function[block];
        let allocates_inline = !data.cold && (!is_small || loops.depth(block) > 0);
        for &inst in &data.insts {
            collects[inst] = match function[inst].op {
                _ if polls.contains_key(&inst) => Collects::InSlowPath,
                Op::New(_) | Op::NewArray(_) | Op::NewArrayOf if allocates_inline => Collects::InSlowPath,
                Op::Check(_) if landing_of(function, block, inst).is_some() => Collects::InFailure,
                Op::Check(_) => Collects::Never,
                Op::CallImport(method) if is_transition(shared.universe, method) => Collects::InCall,
                op if op.can_throw() => Collects::InCall,
                _ => Collects::Never,
            };
            function[inst].args.iter().for_each(|&arg| use_counts[arg] += 1);
        }
        data.terminator.operands().iter().for_each(|&operand| use_counts[operand] += 1);
    }
    let spills = Spills::plan(function, &cfg, &loops, &collects);
    let shelters = if is_small { FxHashMap::default() } else { shelters::plan(function, &cfg, &loops, &collects) };
    let mut lowering = Lowering {
        e,
        universe: shared.universe,
        layout: shared.layout,
        function,
        spills: &spills,
        collects: &collects,
        polls,
        shelters: &shelters,
        shelter: None,
        blocks: SecondaryMap::new(),
        values: SecondaryMap::with_capacity(function.insts.len()),
        variables: SecondaryMap::new(),
        conditions: SecondaryMap::new(),
        unsigned_bytes: memory::unsigned_bytes(function, &cfg, &use_counts),
        exit: None,
        landing: None,
        fresh: None,
        next_access: ACCESS,
        wide_sums: None,
        is_small,
        failures: FxHashMap::default(),
    };
    lowering.declare(&cfg);

    let mut fresh_at_exit = SecondaryMap::new();
    for &block in &cfg.order {
        lowering.fresh = match *cfg.predecessors(block) {
            [only] if !is_handler(function, only, block) => fresh_at_exit[only],
            _ => None,
        };
        lowering.begin(block, &cfg);
        if block == Function::ENTRY && has_fma_version {
            lowering.prefer_fma_version();
        }
        if block == Function::ENTRY && has_stack_check && !shared.is_threaded {
            lowering.check_stack();
        }
        lowering.body(block, &use_counts);
        fresh_at_exit[block] = lowering.fresh;
    }
    lowering.shared_exit();
    lowering.shared_failures();
}

fn landing_of(function: &Function, block: Block, inst: Value) -> Option<Block> {
    match function[block].terminator {
        Terminator::Try { landing, .. } if function[block].insts.last() == Some(&inst) => Some(landing),
        _ => None,
    }
}

fn is_transition(universe: &Universe, method: MethodId) -> bool {
    universe[method].import.as_ref().is_some_and(|import| import.kind == CallKind::Transition)
}

impl Lowering<'_, '_> {
    fn declare(&mut self, cfg: &Cfg) {
        for &block in &cfg.order {
            let lowered = self.e.block(self.function[block].cold && block != Function::ENTRY);
            for param in self.parameters(block) {
                self.e.builder.append_block_param(lowered, machine_type(self.function.kind(param)));
            }
            self.blocks[block] = Some(lowered);
        }
        // Cranelift repeats the epilogue at each return, and the epilogue is long in a function that restores
        // registers.
        let returns =
            cfg.order.iter().filter(|&&block| matches!(self.function[block].terminator, Terminator::Return(_)));
        if returns.count() > 1 && (self.e.shared.options.size || !self.spills.safepoints.is_empty()) {
            self.exit = Some(self.e.block(false));
        }
        if self.spills.slot_count != 0 {
            let size = self.spills.slot_count * SLOT_SIZE;
            let area = StackSlotData::new(StackSlotKind::ExplicitSlot, size, SLOT_SIZE.ilog2() as u8);
            self.e.notes.slots = Some(self.e.builder.create_sized_stack_slot(area));
        }
        for (value, _) in self.spills.slots.iter().filter(|(_, slot)| slot.is_some()) {
            self.variables[value] = Some(self.e.builder.declare_var(I64));
        }
        let mut sheltered = Vec::from_iter(self.shelters.values().flatten().copied());
        sheltered.sort_unstable();
        for value in sheltered {
            let area = StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * MAX_SHELTERED as u32, 3);
            self.shelter.get_or_insert_with(|| self.e.builder.create_sized_stack_slot(area));
            let ty = machine_type(self.function.kind(value));
            self.variables[value].get_or_insert_with(|| self.e.builder.declare_var(ty));
        }
    }

    /// Returns a block's parameters. A landing block also takes the exception as a parameter.
    fn parameters(&self, block: Block) -> Vec<Value> {
        let data = &self.function[block];
        let caught = data.insts.first().filter(|&&inst| self.function[inst].op == Op::Caught);
        data.params.iter().chain(caught).copied().collect()
    }

    fn lowered(&self, block: Block) -> clif::Block {
        self.blocks[block].expect("every reachable block is declared")
    }

    fn begin(&mut self, block: Block, cfg: &Cfg) {
        let lowered = self.lowered(block);
        if cfg.retreating(block).next().is_none() {
            self.e.builder.seal_block(lowered);
        }
        self.e.builder.switch_to_block(lowered);
        for (index, param) in self.parameters(block).into_iter().enumerate() {
            self.define(param, self.e.builder.block_params(lowered)[index]);
        }
    }

    fn shared_exit(&mut self) {
        if let Some(exit) = self.exit {
            let kind = self.universe[self.function.method].result_kind();
            let result = kind.map(|kind| self.e.builder.append_block_param(exit, machine_type(kind)));
            self.e.enter(exit);
            self.e.ins().return_(result.as_slice());
        }
    }

    fn prefer_fma_version(&mut self) {
        let (has_fma, plain) = (self.e.load_from_thread(thread::WIDE_VECTORS), self.e.next_block());
        self.e.exit_unless(has_fma, plain, &[]);
        let args = self.get_all(&self.function[Function::ENTRY].params);
        let result = self.e.call(Callee::WithFma(self.function.method), &args);
        self.e.ins().return_(result.as_slice());
        self.e.enter(plain);
    }

    fn is_below_limit(&mut self) -> clif::Value {
        let (pointer, limit) = (self.e.ins().get_stack_pointer(I64), self.e.load_from_thread(thread::STACK_LIMIT));
        self.e.ins().icmp(IntCC::UnsignedLessThan, pointer, limit)
    }

    fn check_stack(&mut self) {
        let (overflows, failure) =
            (self.is_below_limit(), self.shared_failure(Helper::ThrowStackOverflow, Function::START));
        self.e.exit_if(overflows, failure, &[]);
    }

    fn poll(&mut self, inst: Value, poll: Poll) {
        let must_stop = match poll {
            Poll::Entry => self.is_below_limit(),
            Poll::Loop => {
                let limit = self.e.load_from_thread(thread::STACK_LIMIT);
                self.e.ins().icmp_imm_s(IntCC::SignedLessThan, limit, 0)
            }
        };
        let (slow, done) = (self.e.block(true), self.e.next_block());
        self.e.ins().brif(must_stop, slow, &[], done, &[]);
        self.e.enter(slow);
        self.call_slow_path(inst, Stub::Poll { checks_stack: poll == Poll::Entry }, &[]);
        self.load_from_slots(&self.spills.safepoints[&inst].restored);
        self.e.ins().jump(done, &[]);
        self.e.enter(done);
    }

    fn body(&mut self, block: Block, use_counts: &SecondaryMap<Value, u32>) {
        let (function, spills) = (self.function, self.spills);
        let data = &function[block];
        for (index, &inst) in data.insts.iter().enumerate() {
            if function.as_const(inst).is_none() {
                self.e.move_to(function[inst].pos);
            }
            self.make_moves(spills.before.get(&inst));
            if let (Op::InstanceOf(class), &Terminator::If { condition, then, otherwise }) =
                (function[inst].op, &data.terminator)
                && condition == inst
                && use_counts[inst] == 1
                && data.insts.last() == Some(&inst)
            {
                let targets = [then, otherwise].map(|target| self.edge(block, target));
                self.branch_on_instance(function[inst].args[0], class, targets[0], targets[1]);
                return self.fill_edges(block, [then, otherwise].into_iter().zip(targets));
            }
            self.landing = landing_of(function, block, inst).map(|landing| self.lowered(landing));
            if self.check_by_fault(inst, data.insts.get(index + 1).copied()) {
                continue;
            }
            if let Some(result) = self.with_shelter(inst) {
                self.define(inst, result);
            }
            if matches!(self.collects[inst], Collects::InCall | Collects::InSlowPath) {
                self.fresh = function[inst].op.allocates().then_some(Fresh { object: inst, is_published: false });
            } else if self.publishes(inst) {
                self.fresh = self.fresh.map(|fresh| Fresh { is_published: true, ..fresh });
            }
        }
        self.make_moves(spills.before_terminator.get(&block));
        self.terminator(block);
    }

    /// Records a value's location for debuggers, if the value is an argument.
    fn noted(&mut self, value: Value, lowered: clif::Value) -> clif::Value {
        if self.e.shared.options.debug
            && let Some(index) = self.function[Function::ENTRY].params.iter().position(|&param| param == value)
        {
            self.e.note_argument(lowered, index);
        }
        lowered
    }

    fn define(&mut self, value: Value, lowered: clif::Value) {
        self.noted(value, lowered);
        match self.variables[value] {
            Some(variable) => self.e.builder.def_var(variable, lowered),
            None => self.values[value] = Some(lowered),
        }
    }

    /// Remembers a one-byte truth value as the instruction's condition, and returns it widened to an `Int`.
    fn truth(&mut self, inst: Value, condition: clif::Value) -> clif::Value {
        self.conditions[inst] = Some(condition);
        self.e.ins().uextend(I32, condition)
    }

    fn get(&mut self, value: Value) -> clif::Value {
        match (self.function.as_const(value), self.variables[value]) {
            (Some(Const::Int(int)), _) => self.e.int(int as u32),
            (Some(Const::Long(long)), _) => self.e.long(long),
            (Some(Const::Float(bits)), _) => self.e.ins().f32const(Ieee32::with_bits(bits)),
            (Some(Const::Double(bits)), _) => self.e.ins().f64const(Ieee64::with_bits(bits)),
            (Some(Const::Null), _) => self.e.long(0),
            (Some(Const::Object(object)), _) => self.e.long(self.layout.heap.reference(object)),
            (None, Some(variable)) => {
                let lowered = self.e.builder.use_var(variable);
                self.noted(value, lowered)
            }
            (None, None) => self.values[value].expect("a definition comes before its uses"),
        }
    }

    fn get_all(&mut self, values: &[Value]) -> Operands {
        values.iter().map(|&value| self.get(value)).collect()
    }

    fn condition(&mut self, value: Value) -> clif::Value {
        self.conditions[value].unwrap_or_else(|| self.get(value))
    }

    fn slot(&self, value: Value) -> u32 {
        self.spills.slots[value].expect("a stored reference has a slot")
    }

    fn slot_address(&mut self, value: Value) -> clif::Value {
        let (area, offset) = (self.e.notes.slots.expect("slots have an area"), self.slot(value) * SLOT_SIZE);
        self.e.ins().stack_addr(I64, area, offset as i32)
    }

    fn store_in_slots(&mut self, values: &[Value]) {
        for &value in values {
            let (reference, slot) = (self.get(value), self.slot_address(value));
            let bits = self.e.encode(reference);
            self.e.ins().store(ACCESS, bits, slot, 0);
        }
    }

    fn load_from_slots(&mut self, values: &[Value]) {
        for &value in values {
            let slot = self.slot_address(value);
            let bits = self.e.ins().uload32(ACCESS, slot, 0);
            let reference = self.e.decode(bits);
            self.define(value, reference);
        }
    }

    fn make_moves(&mut self, moves: Option<&Moves>) {
        if let Some(moves) = moves {
            self.load_from_slots(&moves.loads);
            self.store_in_slots(&moves.stores);
        }
    }

    /// Lowers an instruction between the stores and the loads of the numbers that it shelters.
    fn with_shelter(&mut self, inst: Value) -> Option<clif::Value> {
        let (Some(values), Some(area)) = (self.shelters.get(&inst), self.shelter) else {
            return self.instruction(inst);
        };
        let places = || values.iter().copied().zip((0..).step_by(8));
        for (value, offset) in places() {
            let number = self.get(value);
            self.e.ins().stack_store(I64, number, area, offset);
        }
        let result = self.instruction(inst);
        for (value, offset) in places() {
            let number = self.e.ins().stack_load(I64, machine_type(self.function.kind(value)), area, offset);
            self.define(value, number);
        }
        result
    }

    fn instruction(&mut self, inst: Value) -> Option<clif::Value> {
        let data = &self.function[inst];
        match data.op {
            Op::Caught => None,
            // This operation only extends its operand's live range, and needs no code.
            Op::KeepAlive => None,
            rimage_ir::arithmetic!() => Some(self.arithmetic(inst)),
            Op::Check(check) => {
                self.check(inst, check);
                None
            }
            Op::InstanceOf(_) | Op::HasClass(_) | Op::GetClass | Op::IsSubtype => Some(self.type_query(inst)),
            Op::New(_) | Op::NewArray(_) | Op::NewArrayOf | Op::NewOf => self.allocate(inst),
            Op::Clone => {
                let args = self.get_all(&data.args);
                self.call(inst, Stub::Clone, &args)
            }
            Op::GetField(_) | Op::GetStatic(_) | Op::ArrayLength | Op::ArrayLoad(_) | Op::RawLoad(..) => {
                Some(self.load(inst))
            }
            Op::PutField(_) | Op::PutStatic(_) | Op::ArrayStore(_) | Op::RawStore(..) => {
                self.store(inst);
                None
            }
            Op::RawExchange(_) => Some(self.exchange(inst)),
            Op::Vector(lanes, storage) => self.vector(inst, lanes, storage),
            Op::WideLoop(number) => Some(self.wide_loop(inst, number)),
            Op::WideSum(index) => Some(self.wide_sum(index)),
            Op::Fence => {
                match self.polls.get(&inst) {
                    Some(&poll) => self.poll(inst, poll),
                    None => _ = self.e.ins().fence(),
                }
                None
            }
            Op::WeakFence => {
                self.weak_fence();
                None
            }
            Op::Call(method) => {
                let args = self.get_all(&data.args);
                self.call(inst, Callee::Java(method), &args)
            }
            Op::CallVirtual(method) => {
                let args = self.get_all(&data.args);
                self.call_virtual(inst, method, &args)
            }
            Op::CallEntry(method) => {
                let args = self.get_all(&data.args);
                self.call_entry(inst, method, &args)
            }
            Op::CallImport(method) => self.call_import(inst, method),
            Op::Const(_)
            | Op::String(_)
            | Op::Mirror(_)
            | Op::Param
            | Op::Initialize(_)
            | Op::MonitorEnter
            | Op::MonitorExit => {
                unreachable!("{:?} is not left in an optimized block", data.op)
            }
        }
    }
}
