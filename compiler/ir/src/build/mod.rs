//! Builds SSA form from bytecode.
//!
//! A block that several edges reach gets a parameter for each live local and each stack entry, and `tidy` then drops
//! the parameters that always receive the same value. The bytecode has already been type-checked, so the builder trusts
//! its use of the stack.

mod flow;
mod instruction;
mod intrinsic;

use rimage_universe::{Code, Kind, Label, MethodId, Universe};
use rustc_hash::FxHashMap;

use crate::{Args, Block, Const, Function, Op, Pos, Position, Terminator, Value};
use flow::{Flow, Locals};
pub use intrinsic::{is_intrinsic, is_unimplemented};

pub fn build(universe: &Universe, method: MethodId, code: &Code) -> Function {
    if let Some(function) = intrinsic::build(universe, method) {
        return function;
    }
    let flow = Flow::new(code);
    let mut builder = Builder {
        universe,
        code,
        flow: &flow,
        function: Function::new(method, code.lines.first().copied().unwrap_or(0)),
        block: Function::ENTRY,
        frame: Frame { locals: vec![None; code.max_locals.into()], stack: Vec::new() },
        pos: Function::START,
        offset: None,
        handlers: None,
        monitor: None,
        lines: FxHashMap::default(),
        merges: FxHashMap::default(),
        pending: Vec::new(),
    };
    builder.enter();
    while let Some((target, block, frame)) = builder.pending.pop() {
        (builder.block, builder.frame) = (block, frame);
        match target {
            Target::Code(start) => builder.translate_span(start),
            Target::Handlers(list) => builder.dispatch_exception(list),
        }
    }
    let mut function = builder.function;
    crate::tidy(&mut function, universe);
    function
}

/// The JVM's locals and operand stack. A `long` or `double` is one stack entry, and fills the first of its two locals.
#[derive(Clone)]
struct Frame {
    locals: Vec<Option<Value>>,
    stack: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Target {
    Code(Label),
    /// The code that searches a list in [`Flow::handler_lists`] for a handler of the exception on the stack.
    Handlers(usize),
}

/// A block where paths merge. It has a parameter for each of `locals`, followed by one for each stack entry.
struct Merge {
    block: Block,
    locals: Vec<usize>,
}

struct Builder<'a> {
    universe: &'a Universe,
    code: &'a Code,
    flow: &'a Flow,
    function: Function,
    block: Block,
    frame: Frame,
    pos: Pos,
    /// The current instruction's byte offset in its class file's method.
    offset: Option<u16>,
    /// The current list of exception handlers, or `None` if an exception leaves the function.
    handlers: Option<usize>,
    /// The object that a synchronized method has locked.
    monitor: Option<Value>,
    lines: FxHashMap<u16, Pos>,
    merges: FxHashMap<Target, Merge>,
    pending: Vec<(Target, Block, Frame)>,
}

impl Builder<'_> {
    fn enter(&mut self) {
        let method = &self.universe[self.function.method];
        let mut slot = 0;
        for kind in method.argument_kinds() {
            let param = self.function.add_param(Function::ENTRY, kind);
            self.function[param].fact.non_null = slot == 0 && !method.is_static();
            if let Some(local) = self.frame.locals.get_mut(slot) {
                *local = Some(param);
            }
            slot += if kind.is_wide() { 2 } else { 1 };
        }
        if self.code.synchronized {
            let monitor = match method.is_static() {
                true => self.floating(Op::Mirror(method.owner)),
                false => self.function[Function::ENTRY].params[0],
            };
            self.effect(Op::MonitorEnter, &[monitor]);
            self.monitor = Some(monitor);
        }
        self.jump(Target::Code(0));
    }

    fn translate_span(&mut self, start: Label) {
        let span = self.flow.span(start);
        self.handlers = span.handlers;
        for label in start..span.end {
            let line = self.code.lines.get(label as usize).copied().unwrap_or(0);
            let position = Position { method: self.function.method, line, checked_offset: None, caller: None };
            self.pos = *self.lines.entry(line).or_insert_with(|| self.function.positions.push(position));
            self.offset = self.code.offsets.get(label as usize).copied();
            if self.translate(label).is_break() {
                return;
            }
        }
        self.jump(Target::Code(span.end));
    }

    fn dispatch_exception(&mut self, list: usize) {
        self.handlers = None;
        let exception = self.frame.stack[0];
        for &handler in &self.flow.handler_lists[list] {
            let handler = &self.code.handlers[handler];
            let Some(class) = handler.class.filter(|&class| class != self.universe.known().throwable) else {
                return self.jump(Target::Code(handler.target));
            };
            let condition = self.emit(Op::InstanceOf(class), &[exception], Kind::Int);
            let (then, otherwise) = (self.edge(handler.target), self.function.add_block());
            self.finish(Terminator::If { condition, then, otherwise });
            self.block = otherwise;
        }
        self.leave(Terminator::Throw(exception));
    }

    fn finish(&mut self, terminator: Terminator) {
        self.function[self.block].terminator = terminator;
    }

    /// Ends the block with a return or a throw, after releasing a synchronized method's monitor.
    fn leave(&mut self, terminator: Terminator) {
        if let Some(monitor) = self.monitor {
            self.function.append(self.block, Op::MonitorExit, &[monitor], None, self.pos);
        }
        self.finish(terminator);
    }

    fn jump(&mut self, target: Target) {
        let stack = self.frame.stack.clone();
        self.jump_from(self.block, target, &stack);
    }

    /// Returns a new block without parameters that leads to the label.
    fn edge(&mut self, label: Label) -> Block {
        let (block, stack) = (self.function.add_block(), self.frame.stack.clone());
        self.jump_from(block, Target::Code(label), &stack);
        block
    }

    fn jump_from(&mut self, source: Block, target: Target, stack: &[Value]) {
        if let Target::Code(label) = target
            && self.flow.span(label).edges == 1
        {
            self.pending.push((target, source, Frame { locals: self.frame.locals.clone(), stack: stack.to_vec() }));
            return;
        }
        if !self.merges.contains_key(&target) {
            let live = match target {
                Target::Code(label) => self.flow.span(label).live.clone(),
                Target::Handlers(list) => self.flow.live_at_handlers(self.code, list),
            };
            self.open_merge(target, &live, stack);
        }
        let merge = &self.merges[&target];
        let mut args = Args::new();
        for (index, &slot) in merge.locals.iter().enumerate() {
            // Liveness is computed for whole spans, so a slot can appear live on a path that never sets or reads it.
            let kind = self.function.kind(self.function[merge.block].params[index]);
            let value = self.frame.locals[slot].filter(|&value| self.function.kind(value) == kind);
            args.push(value.unwrap_or_else(|| self.function.constant(Const::zero(kind))));
        }
        args.extend_from_slice(stack);
        self.function[source].terminator = Terminator::Jump(merge.block, args);
    }

    fn open_merge(&mut self, target: Target, live: &Locals, stack: &[Value]) {
        let block = self.function.add_block();
        let mut frame = Frame { locals: vec![None; self.frame.locals.len()], stack: Vec::new() };
        let mut locals = Vec::new();
        for (slot, value) in self.frame.locals.iter().enumerate() {
            if let Some(value) = value.filter(|_| live.contains(slot)) {
                frame.locals[slot] = Some(self.function.add_param(block, self.function.kind(value)));
                locals.push(slot);
            }
        }
        frame.stack = stack.iter().map(|&value| self.function.add_param(block, self.function.kind(value))).collect();
        self.merges.insert(target, Merge { block, locals });
        self.pending.push((target, block, frame));
    }

    fn floating(&mut self, op: Op) -> Value {
        if let Op::Const(constant) = op {
            return self.function.constant(constant);
        }
        let value = self.function.create(op, &[], Some(Kind::Ref), Function::START);
        self.function[value].fact.non_null = true;
        value
    }

    fn emit(&mut self, op: Op, args: &[Value], kind: Kind) -> Value {
        self.append(op, args, Some(kind))
    }

    fn effect(&mut self, op: Op, args: &[Value]) {
        self.append(op, args, None);
    }

    fn append(&mut self, op: Op, args: &[Value], kind: Option<Kind>) -> Value {
        let value = self.function.append(self.block, op, args, kind, self.pos);
        self.function[value].fact.non_null = op.allocates();
        if let Some(list) = self.handlers.filter(|_| op.can_throw()) {
            let (normal, landing) = (self.function.add_block(), self.function.add_block());
            self.finish(Terminator::Try { normal, landing });
            let exception = self.function.append(landing, Op::Caught, &[], Some(Kind::Ref), self.pos);
            self.function[exception].fact.non_null = true;
            self.jump_from(landing, Target::Handlers(list), &[exception]);
            self.block = normal;
        }
        value
    }
}
