//! Generates a record's `toString`, `hashCode` and `equals`, as `ObjectMethods` specifies them.
//!
//! The code calls each component's methods directly. Going through `java.util.Objects` would make the analysis merge
//! the component types of all records.

use rimage_jdk::{class, descriptor};

use super::assembler::int;
use super::{Assembler, Bootstrapped};
use crate::classfile::{Behavior, FieldAccess};
use crate::error::Linked;
use crate::*;
use rimage_classfile::{Primitive, Signature};

/// The instruction that reads a component, and the component's type.
type Getter = (Insn, Type);

pub(super) fn lower(code: &mut Assembler, call: &Bootstrapped, signature: &Signature) -> Linked<()> {
    let name = call.class(0)?;
    let record = code.universe.resolve_class(call.site, name)?;
    let mut getters = Vec::new();
    for index in 2..call.arguments.len() {
        let (behavior, member) = call.handle(index)?;
        let access = FieldAccess { is_static: false, writes: false };
        call.require(behavior == Behavior::Field(access) && member.class == *name)?;
        getters.push((code.universe.link_field(call.site, access, member)?, Type::parse(&member.descriptor)?));
    }
    match (&*call.dynamic.name, signature.descriptor().strip_prefix(&format!("(L{name};"))) {
        ("toString", Some(concat!(")", descriptor!(String)))) => to_string(code, record, call.string(1)?, getters),
        ("hashCode", Some(")I")) => hash_code(code, getters),
        ("equals", Some(concat!(descriptor!(Object), ")Z"))) => equals(code, record, getters),
        _ => Err(call.invalid()),
    }
}

fn to_string(code: &mut Assembler, record: ClassId, names: &[u16], getters: Vec<Getter>) -> Linked<()> {
    let Class { name, nesting, .. } = &code.universe[record];
    let simple_name = match nesting {
        Some(nesting) => nesting.simple_name.as_deref(),
        None => name.rsplit('/').next(),
    };
    let mut text = format!("{}[", simple_name.unwrap_or_default());
    let mut operands = Vec::new();
    for (name, (getter, ty)) in String::from_utf16_lossy(names).split(';').zip(getters) {
        let separator = if operands.is_empty() { "" } else { ", " };
        let label = format!("{}{separator}{name}=", std::mem::take(&mut text));
        operands.push(code.text_operand(&label.encode_utf16().collect::<Vec<_>>()));
        operands.push((vec![code.argument(0).load(), getter], ty));
    }
    operands.push(code.text_operand(&(text + "]").encode_utf16().collect::<Vec<_>>()));
    code.return_concatenation(operands)
}

fn hash_code(code: &mut Assembler, getters: Vec<Getter>) -> Linked<()> {
    let (this, value) = (code.argument(0), code.local(Kind::Ref));
    code.emit([int(0)]);
    for (getter, ty) in getters {
        let next = code.label();
        code.emit([int(31), Insn::Arith(Kind::Int, Arith::Mul), this.load(), getter]);
        match Primitive::of(ty.storage) {
            Some(primitive) => code.call(primitive.wrapper, "hashCode", &format!("({})I", primitive.letter))?,
            None => {
                code.emit([value.store(), value.load(), Insn::IfZero(Kind::Ref, Cond::Eq, next), value.load()]);
                code.call(class!(Object), "hashCode", "()I")?;
            }
        }
        code.emit([Insn::Arith(Kind::Int, Arith::Add)]);
        code.bind(next);
    }
    code.emit([Insn::Return(Some(Kind::Int))]);
    Ok(())
}

fn equals(code: &mut Assembler, record: ClassId, getters: Vec<Getter>) -> Linked<()> {
    let (this, other, ours, theirs) =
        (code.argument(0), code.argument(1), code.local(Kind::Ref), code.local(Kind::Ref));
    let (equal, unequal) = (code.label(), code.label());
    code.emit([this.load(), other.load(), Insn::If(Kind::Ref, Cond::Eq, equal)]);
    code.emit([other.load(), Insn::InstanceOf(record), Insn::IfZero(Kind::Int, Cond::Eq, unequal)]);
    code.emit([other.load(), Insn::CheckCast(record), other.store()]);
    // The JDK starts with the last component, and a component's `equals` could observe the order.
    for (getter, ty) in getters.into_iter().rev() {
        let next = code.label();
        code.emit([this.load(), getter.clone(), other.load(), getter]);
        match Primitive::of(ty.storage) {
            Some(_) if ty.kind() == Kind::Int => code.emit([Insn::If(Kind::Int, Cond::Ne, unequal)]),
            Some(_) if ty.kind() == Kind::Long => {
                code.emit([Insn::ThreeWay { kind: Kind::Long, nan: 0 }, Insn::IfZero(Kind::Int, Cond::Ne, unequal)]);
            }
            Some(Primitive { wrapper, letter, .. }) => {
                code.call(wrapper, "compare", &format!("({letter}{letter})I"))?;
                code.emit([Insn::IfZero(Kind::Int, Cond::Ne, unequal)]);
            }
            None => {
                code.emit([
                    theirs.store(),
                    ours.store(),
                    ours.load(),
                    theirs.load(),
                    Insn::If(Kind::Ref, Cond::Eq, next),
                ]);
                code.emit([ours.load(), Insn::IfZero(Kind::Ref, Cond::Eq, unequal), ours.load(), theirs.load()]);
                code.call(class!(Object), "equals", descriptor!(fn(Object) -> boolean))?;
                code.emit([Insn::IfZero(Kind::Int, Cond::Eq, unequal)]);
            }
        }
        code.bind(next);
    }
    for (label, answer) in [(equal, 1), (unequal, 0)] {
        code.bind(label);
        code.emit([int(answer), Insn::Return(Some(Kind::Int))]);
    }
    Ok(())
}
