//! Translates a method's bytecode, which must be well typed, to instructions on registers.
//!
//! The registers are the arguments, the other local variables, and one for each depth of the operand stack. A load or a
//! constant emits nothing: the stack only remembers where the value is, until an instruction uses it or a block ends.

mod instruction;

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use rimage_classfile::{Bytecode, Flags, Kind, Label, Member, Op, Signature, Type};

use crate::opcodes::Opcode;
use crate::reply::Reply;
use crate::sites::{self, Sites};

const C_SHIFT: u32 = 40;
/// The constants that fit in `C`.
const SMALL: core::ops::Range<i64> = -1 << 23..1 << 23;

type Register = u16;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    In(Register),
    Constant(i64),
}

#[derive(Clone, Copy)]
struct Operand {
    kind: Kind,
    place: Place,
}

struct Translator<'a, 'f> {
    method: &'a Member,
    result: Option<Type>,
    code: &'a Bytecode,
    sites: &'a mut Sites<'f>,
    /// The register of each of the arguments' slots.
    arguments: Vec<Register>,
    words: Vec<u64>,
    /// The instruction that each word comes from.
    labels: Vec<Label>,
    label: Label,
    stack: Vec<Operand>,
    /// The depths whose register may hold a reference. One that is dead is cleared before a call or an allocation,
    /// so that it does not keep its object alive.
    used_for_references: u64,
    /// No later register ever holds a reference.
    reference_registers: Register,
    /// The word whose `A` is the value on top of the stack, if that word is the last instruction.
    producer: Option<usize>,
    starts: Vec<Option<u32>>,
    /// The blocks that are still to be translated, each with its stack and its `used_for_references`.
    pending: BTreeMap<Label, (Vec<Operand>, u64)>,
    /// The words that lack the start of a label, each with the shift of its place.
    jumps: Vec<(usize, u32, Label)>,
}

/// `rimage.rt.open.Body` reads this.
pub fn method(reply: &mut Reply, method: &Member, code: &Bytecode, sites: &mut Sites) -> Result<(), String> {
    // Two more are for the holder of a static field, and for `swap`.
    let registers = code.max_locals.checked_add(code.max_stack).and_then(|count| count.checked_add(2));
    let registers = registers.ok_or("Too many variables to interpret")?;
    let Signature { params, result } = Signature::parse(&method.descriptor).map_err(|cause| cause.to_string())?;
    let receiver = (!method.flags.has(Flags::STATIC)).then_some(Kind::Ref);
    let kinds = Vec::from_iter(receiver.into_iter().chain(params.iter().map(Type::kind)));
    let mut spare = kinds.len() as Register..;
    let slots = |(register, kind): (Register, &Kind)| [Some(register), kind.is_wide().then(|| spare.next()).flatten()];
    let arguments = (0..).zip(&kinds).flat_map(slots).flatten().collect();

    let (words, labels, label, stack, used_for_references, producer, pending, jumps) = Default::default();
    let starts = vec![None; code.ops.len()];
    let of_arguments = kinds.iter().rposition(|&kind| kind == Kind::Ref).map_or(0, |last| last as Register + 1);
    let reference_registers = if code.handlers.is_empty() { of_arguments } else { code.max_locals + 1 };
    let mut translator = Translator {
        reference_registers,
        method,
        result,
        code,
        sites,
        arguments,
        words,
        labels,
        label,
        stack,
        used_for_references,
        producer,
        starts,
        pending,
        jumps,
    };
    translator.run();
    let Translator { reference_registers, words, labels, starts, sites, .. } = translator;
    if !SMALL.contains(&(words.len() as i64)) {
        return Err("Too much code to interpret".into());
    }
    reply.word(registers);
    reply.word(reference_registers);
    reply.word(code.max_locals);
    reply.list(words, Reply::long);
    reply.list(labels, Reply::word);
    reply.list(code.offsets.iter().zip(&code.lines), |reply, (&offset, &line)| {
        reply.word(u32::from(offset) << 16 | u32::from(line))
    });
    let mut handlers = Vec::new();
    for (catch, start) in code.handlers.iter().filter_map(|catch| Some((catch, starts[catch.target as usize]?))) {
        let class = catch.class.as_ref().map_or(u32::MAX, |name| sites.class(sites::Kind::Class, name));
        handlers.extend([catch.start, catch.end, start, class]);
    }
    reply.list(handlers, Reply::word);
    Ok(())
}

impl Translator<'_, '_> {
    fn run(&mut self) {
        let code = self.code;
        let mut is_target = vec![false; code.ops.len()];
        let targets = code.ops.iter().flat_map(Op::targets).chain(code.handlers.iter().map(|catch| catch.target));
        targets.for_each(|target| is_target[target as usize] = true);
        self.pending.insert(0, (Vec::new(), 0));
        while let Some((start, state)) = self.pending.pop_first() {
            (self.label, (self.stack, self.used_for_references), self.producer) = (start, state, None);
            self.starts[start as usize] = Some(self.words.len() as u32);
            self.block(&is_target);
        }
        for &(word, shift, target) in &self.jumps {
            self.words[word] |= u64::from(self.starts[target as usize].expect("each target was pending")) << shift;
        }
    }

    fn block(&mut self, is_target: &[bool]) {
        let code = self.code;
        loop {
            self.reach_handlers();
            let next = self.label as usize + 1;
            self.instruction(&code.ops[next - 1], code.ops.get(next).filter(|_| !is_target[next]));
            if !code.ops[self.label as usize].falls_through() {
                return;
            }
            self.label += 1;
            let next = self.label;
            if is_target[next as usize] {
                self.label -= 1;
                self.settle(0);
                self.reach(next);
                if self.pending.first_key_value().is_none_or(|(&first, _)| first != next) {
                    self.jump(Opcode::GOTO as u8, 0, 0, next);
                }
                return;
            }
        }
    }

    /// Only the handlers of reachable instructions have been verified.
    fn reach_handlers(&mut self) {
        let caught = Operand { kind: Kind::Ref, place: Place::In(self.temporary(0)) };
        for catch in self.code.handlers.iter().filter(|catch| (catch.start..catch.end).contains(&self.label)) {
            if self.starts[catch.target as usize].is_none() {
                self.pending.entry(catch.target).or_insert_with(|| (vec![caught], 1)).1 |= self.used_for_references;
            }
        }
    }

    /// Notes that control gets to the label with the present stack, which has been settled.
    fn reach(&mut self, target: Label) {
        if self.starts[target as usize].is_none() {
            self.pending.entry(target).or_insert_with(|| (self.stack.clone(), 0)).1 |= self.used_for_references;
        }
    }

    fn local(&self, slot: u16) -> Register {
        self.arguments.get(usize::from(slot)).copied().unwrap_or(slot)
    }

    fn temporary(&self, depth: usize) -> Register {
        self.code.max_locals + depth as Register
    }

    fn word(&mut self, word: u64) {
        self.words.push(word);
        self.labels.push(self.label);
    }

    fn emit(&mut self, opcode: u8, a: Register, b: Register, c: i64) {
        self.word(u64::from(opcode) | u64::from(a) << 8 | u64::from(b) << 24 | (c as u64) << C_SHIFT);
        self.producer = None;
    }

    /// Makes the last word hold the start of `target`, at this shift.
    fn aim(&mut self, shift: u32, target: Label) {
        self.jumps.push((self.words.len() - 1, shift, target));
        self.reach(target);
    }

    fn jump(&mut self, opcode: u8, a: Register, b: Register, target: Label) {
        self.settle(0);
        self.emit(opcode, a, b, 0);
        self.aim(C_SHIFT, target);
    }

    fn note_value(&mut self, register: Register, kind: Kind) {
        self.reference_registers = self.reference_registers.max(if kind == Kind::Ref { register + 1 } else { 0 });
    }

    fn copy(&mut self, to: Register, operand: Operand) {
        self.note_value(to, operand.kind);
        match (operand.kind, operand.place) {
            (_, Place::In(from)) if from == to => {}
            (Kind::Ref, Place::In(from)) => self.emit(Opcode::MOVE_REF as u8, to, from, 0),
            (Kind::Ref, Place::Constant(_)) => self.emit(Opcode::NULL as u8, to, 0, 0),
            (_, Place::In(from)) => self.emit(Opcode::MOVE as u8, to, from, 0),
            (_, Place::Constant(bits)) if SMALL.contains(&bits) => self.emit(Opcode::CONST as u8, to, 0, bits),
            (_, Place::Constant(bits)) => {
                self.emit(Opcode::CONST_WIDE as u8, to, 0, 0);
                self.word(bits as u64);
            }
        }
    }

    /// Returns the operand that an instruction is about to leave at this depth.
    fn own(&mut self, depth: usize, kind: Kind) -> Operand {
        self.note_value(self.temporary(depth), kind);
        self.used_for_references |= u64::from(kind == Kind::Ref).unbounded_shl(depth as u32);
        Operand { kind, place: Place::In(self.temporary(depth)) }
    }

    /// Moves the operand at this depth to its own register.
    fn settle_one(&mut self, depth: usize) {
        self.copy(self.temporary(depth), self.stack[depth]);
        self.stack[depth] = self.own(depth, self.stack[depth].kind);
    }

    fn settle(&mut self, from: usize) {
        (from..self.stack.len()).for_each(|depth| self.settle_one(depth));
    }

    /// Saves the operands that are in a local variable which is about to change.
    fn release(&mut self, local: Register) {
        for depth in 0..self.stack.len() {
            if self.stack[depth].place == Place::In(local) {
                self.settle_one(depth);
            }
        }
    }

    fn pop_operand(&mut self) -> Operand {
        self.stack.pop().expect("the code is well typed")
    }

    fn pop(&mut self) -> Register {
        if let Some(Place::Constant(_)) = self.stack.last().map(|top| top.place) {
            self.settle_one(self.stack.len() - 1);
        }
        let Place::In(register) = self.pop_operand().place else { unreachable!("a settled operand has a register") };
        register
    }

    /// Pops the top operand if it is a constant in the range.
    fn pop_constant(&mut self, range: core::ops::Range<i64>) -> Option<i64> {
        let Place::Constant(bits) = self.stack.last()?.place else { return None };
        self.stack.pop_if(|_| range.contains(&bits)).map(|_| bits)
    }

    /// Emits an instruction whose `A` is a new operand.
    fn produce(&mut self, kind: Kind, opcode: u8, b: Register, c: i64) {
        self.emit(opcode, self.temporary(self.stack.len()), b, c);
        let operand = self.own(self.stack.len(), kind);
        self.stack.push(operand);
        self.producer = Some(self.words.len() - 1);
    }

    fn store(&mut self, local: Register) {
        let operand = self.pop_operand();
        self.release(local);
        self.note_value(local, operand.kind);
        let temporary = self.temporary(self.stack.len());
        let is_produced =
            |&word: &usize| operand.place == Place::In(temporary) && (self.words[word] >> 8) as Register == temporary;
        match self.producer.take().filter(is_produced) {
            Some(word) => self.words[word] ^= u64::from(temporary ^ local) << 8,
            None => self.copy(local, operand),
        }
    }

    fn clear_dead_references(&mut self) {
        for depth in (0..u64::BITS as usize - self.used_for_references.leading_zeros() as usize).rev() {
            let place = Place::In(self.temporary(depth));
            let is_live = self.stack.get(depth).is_some_and(|it| it.kind == Kind::Ref && it.place == place);
            if self.used_for_references >> depth & 1 != 0 && !is_live {
                self.emit(Opcode::NULL as u8, self.temporary(depth), 0, 0);
                self.used_for_references ^= 1 << depth;
            }
        }
    }
}
