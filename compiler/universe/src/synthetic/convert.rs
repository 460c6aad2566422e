//! Converts the value on top of the stack from one type to another: casts, boxing and widening.

use rimage_jdk::{class, descriptor};

use super::Assembler;
use crate::error::Linked;
use crate::*;
use rimage_classfile::Primitive;

/// Whether identity or widening (JLS 5.1.2) leads from one primitive type to another.
pub(super) fn widens(from: Storage, to: Storage) -> bool {
    from == to
        || (from != Storage::Boolean
            && to != Storage::Char
            && from < to
            && (from, to) != (Storage::Char, Storage::Short))
}

/// Whose conversion rules apply. They differ in how they unbox a value of unknown class, and in what they throw.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rules {
    /// The rules of `LambdaMetafactory`.
    Lambda,
    /// The rules of `MethodHandle.asType`.
    Handle,
}

impl Rules {
    fn mismatch(self, from: &dyn std::fmt::Display, to: &Type) -> LinkError {
        let failure = if self == Rules::Lambda { Failure::BootstrapMethod } else { Failure::WrongMethodType };
        failure.because(format!("cannot convert {from} to {to}"))
    }
}

impl Assembler<'_> {
    pub(super) fn convert(&mut self, from: &Type, to: &Type, rules: Rules) -> Linked<()> {
        let mismatch = || rules.mismatch(from, to);
        match (Primitive::of(from.storage), Primitive::of(to.storage)) {
            (None, None) => self.cast(from, to),
            (Some(_), Some(_)) => self.widen(from.storage, to.storage).ok_or_else(mismatch),
            (Some(source), None) => {
                let boxed = Primitive::wrapped_by(&to.name).filter(|_| rules == Rules::Lambda).unwrap_or(source);
                let (wrapper, target) = (self.universe.load(boxed.wrapper)?, self.universe.load_type(to)?);
                let fits = self.universe.is_subtype(wrapper, target);
                self.widen(source.storage, boxed.storage).filter(|()| fits).ok_or_else(mismatch)?;
                self.box_value(boxed)
            }
            (None, Some(target)) => match Primitive::wrapped_by(&from.name) {
                Some(source) => {
                    self.unbox(source.wrapper, source)?;
                    self.widen(source.storage, target.storage).ok_or_else(mismatch)
                }
                None if rules == Rules::Lambda => {
                    let is_number = !matches!(target.storage, Storage::Boolean | Storage::Char);
                    let class = if is_number { class!(Number) } else { target.wrapper };
                    self.cast(from, &Type::reference(class))?;
                    self.unbox(class, target)
                }
                None => {
                    let (source, any_number) = (self.universe.load_type(from)?, self.universe.load(class!(Number))?);
                    let wrapper = self.universe.load(target.wrapper)?;
                    if !self.universe.is_subtype(wrapper, source) && source != any_number {
                        return Err(mismatch());
                    }
                    let name = target.wrapper.replace("java/lang/", "unbox");
                    self.emit([Insn::Const(Literal::Int(0))]);
                    self.call(class!(ValueConversions), &name, &format!("({}Z){}", descriptor!(Object), target.letter))
                }
            },
        }
    }

    /// Converts a result and returns it. A result that the caller does not want is dropped.
    pub(super) fn return_as(&mut self, from: Option<&Type>, to: Option<&Type>, rules: Rules) -> Linked<()> {
        match (from, to) {
            (Some(from), Some(to)) => self.convert(from, to, rules)?,
            (Some(from), None) => self.pop(from.kind()),
            (None, Some(to)) => return Err(rules.mismatch(&"void", to)),
            (None, None) => {}
        }
        self.emit([Insn::Return(to.map(Type::kind))]);
        Ok(())
    }

    pub(super) fn box_value(&mut self, primitive: &Primitive) -> Linked<()> {
        self.call(primitive.wrapper, "valueOf", &format!("({})L{};", primitive.letter, primitive.wrapper))
    }

    /// Unboxes a value, which must be an instance of `class`.
    pub(super) fn unbox(&mut self, class: &str, primitive: &Primitive) -> Linked<()> {
        self.call(class, &format!("{}Value", primitive.name), &format!("(){}", primitive.letter))
    }

    fn cast(&mut self, from: &Type, to: &Type) -> Linked<()> {
        if from != to && *to.name != *class!(Object) {
            let (source, target) = (self.universe.load_type(from)?, self.universe.load_type(to)?);
            if !self.universe.is_subtype(source, target) {
                self.emit([Insn::CheckCast(target)]);
            }
        }
        Ok(())
    }

    fn widen(&mut self, from: Storage, to: Storage) -> Option<()> {
        if from.kind() != to.kind() {
            self.emit([Insn::Convert { from: from.kind(), to: to.kind() }]);
        }
        widens(from, to).then_some(())
    }
}
