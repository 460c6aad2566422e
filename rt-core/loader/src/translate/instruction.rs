//! The translation of each of the JVM's instructions.

use alloc::vec::Vec;

use rimage_classfile::{
    Arith, Cond, Constant, FieldAccess, Invoke, Kind, Label, MemberRef, Op, Plain, Shuffle, Signature, Storage, Type,
};

use super::{Operand, Place, SMALL, Translator};
use crate::describe::bits;
use crate::opcodes::Opcode::{self, *};
use crate::sites;

const OBJECT_CONSTRUCTOR: [&str; 3] = ["java/lang/Object", "<init>", "()V"];

impl Translator<'_, '_> {
    /// `next` is the following instruction, unless a jump leads there. It may be translated too.
    pub(super) fn instruction(&mut self, op: &Op, next: Option<&Op>) {
        match (op, next) {
            (Op::Plain(Plain::ThreeWay { kind: Kind::Long, .. }), Some(&Op::Plain(Plain::IfZero(_, cond, target)))) => {
                self.label += 1;
                self.reach_handlers();
                self.compare(cond, target);
            }
            (Op::Plain(plain), _) => self.plain(plain),
            (Op::Ldc(index, ty), _) => match self.sites.pooled(*index) {
                &Constant::Number(number) => self.plain(&Plain::Number(number)),
                constant => {
                    let (opcode, site) =
                        (if let Constant::Dynamic(_) = constant { CALL } else { LINKED }, self.sites.constant(*index));
                    self.produce(ty.kind(), opcode as u8, 0, site.into());
                }
            },
            (Op::Field(access, member), _) => self.field(*access, member),
            // That constructor is empty, and the verifier has proved that its receiver is not null.
            (Op::Invoke(Invoke::Special, member), _)
                if [&*member.class, &member.name, &member.descriptor] == OBJECT_CONSTRUCTOR && !member.in_interface =>
            {
                _ = self.pop_operand()
            }
            (Op::Invoke(invoke, member), _) => {
                let site = self.sites.method(*invoke, member);
                self.invoke(if *invoke == Invoke::Static { CALL } else { CALL_ON }, &member.descriptor, site);
            }
            (Op::InvokeDynamic(dynamic), _) => {
                let site = self.sites.call_site(dynamic);
                self.invoke(CALL, &dynamic.descriptor, site);
            }
            (Op::New(name), _) => {
                self.clear_dead_references();
                let site = self.sites.class(sites::Kind::New, name);
                self.produce(Kind::Ref, NEW as u8, 0, site.into());
            }
            (Op::NewArray(ty, 1), _) => {
                self.clear_dead_references();
                let (length, site) = (self.pop(), self.sites.class(sites::Kind::Class, &ty.name));
                self.produce(Kind::Ref, NEW_ARRAY as u8, length, site.into());
            }
            (Op::NewArray(ty, dimensions), _) => {
                let site = self.sites.class(sites::Kind::NestedArrays, &ty.name);
                self.call(CALL, (*dimensions).into(), Some(Kind::Ref), site);
            }
            (Op::CheckCast(name), _) => {
                let (object, site) = (self.pop(), self.sites.class(sites::Kind::Class, name));
                self.emit(CHECK_CAST as u8, 0, object, site.into());
                self.stack.push(Operand { kind: Kind::Ref, place: Place::In(object) });
            }
            (Op::InstanceOf(name), _) => {
                let (object, site) = (self.pop(), self.sites.class(sites::Kind::Class, name));
                self.produce(Kind::Int, INSTANCE_OF as u8, object, site.into());
            }
            (Op::Jsr(_) | Op::Ret(_), _) => unreachable!("subroutines have been inlined"),
        }
    }

    fn plain(&mut self, plain: &Plain) {
        match *plain {
            Plain::Nop => {}
            Plain::Null => self.stack.push(Operand { kind: Kind::Ref, place: Place::Constant(0) }),
            Plain::Number(number) => {
                self.stack.push(Operand { kind: number.kind(), place: Place::Constant(bits(number)) })
            }
            Plain::Load(kind, slot) => self.stack.push(Operand { kind, place: Place::In(self.local(slot)) }),
            Plain::Store(_, slot) => self.store(self.local(slot)),
            Plain::Increment(slot, step) => {
                let local = self.local(slot);
                self.release(local);
                self.emit(IADD_K as u8, local, local, step.into());
            }
            Plain::Shuffle(shuffle) => self.shuffle(shuffle),
            Plain::Arith(kind, arith) => self.arithmetic(kind, arith),
            Plain::Negate(kind) => self.unary(kind, [INEG, LNEG, FNEG, DNEG][kind as usize]),
            Plain::Convert { from: Kind::Int, to: Kind::Long } => {
                let operand = self.pop_operand();
                self.stack.push(Operand { kind: Kind::Long, ..operand });
            }
            Plain::Convert { from, to } => {
                let conversions = [[L2I, MOVE, L2F, L2D], [F2I, F2L, MOVE, F2D], [D2I, D2L, D2F, MOVE]];
                self.unary(to, conversions[(from as usize).saturating_sub(1)][to as usize]);
            }
            Plain::Narrow(storage) => self.narrow(storage),
            Plain::ThreeWay { kind: Kind::Long, .. } => self.binary(Kind::Int, LCMP as u8),
            Plain::ThreeWay { kind, nan } => {
                self.binary(Kind::Int, if kind == Kind::Float { FCMPL } else { DCMPL } as u8 + u8::from(nan > 0));
            }
            Plain::IfZero(Kind::Ref, cond, target) => {
                let object = self.pop();
                self.jump(IF_NULL as u8 + cond as u8, object, 0, target);
            }
            Plain::IfZero(_, cond, target) => {
                let number = self.pop();
                self.jump(IF_EQ_K as u8 + cond as u8, number, 0, target);
            }
            Plain::If(Kind::Ref, cond, target) => {
                let (right, left) = (self.pop(), self.pop());
                self.jump(IF_SAME as u8 + cond as u8, left, right, target);
            }
            Plain::If(_, cond, target) => self.compare(cond, target),
            Plain::Goto(target) => self.jump(GOTO as u8, 0, 0, target),
            Plain::Switch { ref cases, default } => self.switch(cases, default),
            Plain::Return(None) => self.emit(RETURN_VOID as u8, 0, 0, 0),
            Plain::Return(Some(Kind::Ref)) => self.consume(RETURN_REF),
            Plain::Return(_) => {
                self.result.clone().into_iter().for_each(|result| self.narrow(result.storage));
                self.consume(RETURN);
            }
            Plain::Throw => self.consume(THROW),
            Plain::MonitorEnter => self.consume(MONITOR_ENTER),
            Plain::MonitorExit => self.consume(MONITOR_EXIT),
            Plain::ArrayLength => self.unary(Kind::Int, ARRAY_LENGTH),
            Plain::ArrayLoad(storage) => {
                let loads =
                    [LOAD_BYTE, LOAD_BYTE, LOAD_CHAR, LOAD_SHORT, LOAD_INT, LOAD_LONG, LOAD_INT, LOAD_LONG, LOAD_REF];
                self.binary(storage.kind(), loads[storage as usize] as u8);
            }
            Plain::ArrayStore(storage) => {
                let (value, index, array) = (self.pop(), self.pop(), self.pop());
                let opcode = if storage == Storage::Ref {
                    STORE_REF as u8
                } else {
                    STORE_BYTE as u8 + storage.size().ilog2() as u8
                };
                self.emit(opcode, value, array, index.into());
            }
        }
    }

    fn consume(&mut self, opcode: Opcode) {
        let operand = self.pop();
        self.emit(opcode as u8, operand, 0, 0);
    }

    fn unary(&mut self, kind: Kind, opcode: Opcode) {
        let operand = self.pop();
        self.produce(kind, opcode as u8, operand, 0);
    }

    fn binary(&mut self, kind: Kind, opcode: u8) {
        let (right, left) = (self.pop(), self.pop());
        self.produce(kind, opcode, left, right.into());
    }

    fn narrow(&mut self, storage: Storage) {
        match storage {
            Storage::Boolean if self.stack.last().is_some_and(|it| matches!(it.place, Place::Constant(0 | 1))) => {}
            Storage::Boolean => {
                let operand = self.pop();
                self.produce(Kind::Int, IAND_K as u8, operand, 1);
            }
            Storage::Byte | Storage::Char | Storage::Short => {
                self.unary(Kind::Int, [I2B, I2C, I2S][storage as usize - 1])
            }
            _ => {}
        }
    }

    fn arithmetic(&mut self, kind: Kind, arith: Arith) {
        // A division by a constant needs no check.
        let allowed = if matches!(arith, Arith::Div | Arith::Rem) { 1..SMALL.end } else { SMALL };
        match matches!(kind, Kind::Int | Kind::Long).then(|| self.pop_constant(allowed)).flatten() {
            Some(constant) => {
                let left = self.pop();
                self.produce(kind, [IADD_K, LADD_K][kind as usize] as u8 + arith as u8, left, constant);
            }
            None => self.binary(kind, [IADD, LADD, FADD, DADD][kind as usize] as u8 + arith as u8),
        }
    }

    fn compare(&mut self, cond: Cond, target: Label) {
        let (first, right) = match self.pop_constant(-1 << 15..1 << 15) {
            Some(constant) => (IF_EQ_K, constant as u16),
            None => (IF_EQ, self.pop()),
        };
        let left = self.pop();
        self.jump(first as u8 + cond as u8, left, right, target);
    }

    fn switch(&mut self, cases: &[(i32, Label)], default: Label) {
        let key = self.pop();
        self.settle(0);
        let is_dense = !cases.is_empty() && cases.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0);
        self.emit(if is_dense { TABLE_SWITCH } else { LOOKUP_SWITCH } as u8, key, 0, cases.len() as i64);
        for &(key, target) in cases.iter().chain(&[(0, default)]) {
            self.word(u64::from(key as u32) << 32);
            self.aim(0, target);
        }
    }

    /// How many of the operands below the topmost `skipped` take this many slots.
    fn operands_in(&self, mut slots: usize, skipped: usize) -> usize {
        let takes_slots = |operand: &&Operand| {
            core::mem::replace(&mut slots, 0)
                .checked_sub(1 + usize::from(operand.kind.is_wide()))
                .map(|rest| slots = rest)
                .is_some()
        };
        self.stack.iter().rev().skip(skipped).take_while(takes_slots).count()
    }

    fn shuffle(&mut self, shuffle: Shuffle) {
        let moved = self.operands_in(shuffle.slots().0, 0);
        let (top, skipped) = (self.stack.len() - moved, self.operands_in(shuffle.slots().1, moved));
        match shuffle {
            Shuffle::Pop | Shuffle::Pop2 => self.stack.truncate(top),
            // A copy may stay in its original's register, since it is popped first.
            Shuffle::Dup | Shuffle::Dup2 => self.stack.extend_from_within(top..),
            _ => {
                let bottom = top - skipped;
                self.settle(bottom);
                let mut old = self.stack.split_off(bottom);
                self.stack.extend(old[skipped..].iter().chain(&old));
                (bottom + moved..self.stack.len()).rev().for_each(|depth| self.settle_one(depth));
                old = self.stack[top + moved..].to_vec();
                self.stack[bottom..bottom + moved].copy_from_slice(&old);
                (bottom..bottom + moved).for_each(|depth| self.settle_one(depth));
                self.stack.truncate(self.stack.len() - usize::from(shuffle == Shuffle::Swap));
            }
        }
        self.producer = None;
    }

    fn field(&mut self, access: FieldAccess, member: &MemberRef) {
        let kind = Type::parse(&member.descriptor).expect("the format has been checked").kind();
        let site = self.sites.field(access, member, &self.method.name).into();
        // The holder of a static field lies above the value.
        let holder = self.temporary(self.stack.len());
        let value = access.writes.then(|| self.pop());
        if access.is_static {
            self.note_value(holder, Kind::Ref);
            self.emit(LINKED as u8, holder, 0, site);
        }
        let holder = if access.is_static { holder } else { self.pop() };
        match value {
            Some(value) => self.emit(FIELD as u8, value, holder, site),
            None => self.produce(kind, FIELD as u8, holder, site),
        }
    }

    fn invoke(&mut self, opcode: Opcode, descriptor: &str, site: u32) {
        let Signature { params, result } = Signature::parse(descriptor).expect("the format has been checked");
        self.call(opcode, params.len() + usize::from(opcode == CALL_ON), result.as_ref().map(Type::kind), site);
    }

    fn call(&mut self, opcode: Opcode, count: usize, result: Option<Kind>, site: u32) {
        self.clear_dead_references();
        let mut arguments = Vec::with_capacity(count);
        for _ in 0..count {
            let is_reference = self.stack.last().is_some_and(|operand| operand.kind == Kind::Ref);
            let register = u64::from(self.pop());
            arguments.push(if is_reference { !register } else { register });
        }
        match result {
            Some(kind) => self.produce(kind, opcode as u8, count as u16, site.into()),
            None => self.emit(opcode as u8, self.temporary(self.stack.len()), count as u16, site.into()),
        }
        arguments.into_iter().rev().for_each(|argument| self.word(argument));
    }
}
