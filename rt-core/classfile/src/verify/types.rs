//! The verifier's types, and how they merge.

use alloc::rc::Rc;

use crate::prelude::*;
use crate::{Kind, Label, Name, Type};

/// What one local variable or stack slot holds.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Slot {
    /// Nothing usable.
    Top,
    Primitive(Kind),
    /// The second slot of a `long` or `double`.
    Upper,
    /// Null, or an instance of one of these types, in name order. The JVMS merges types to a common superclass, but
    /// keeping the set means that a merge loads no class.
    Reference(Rc<[Name]>),
    /// The result of the `new` at this label, before its constructor is called.
    Uninitialized(Label),
    UninitializedThis,
}

impl Slot {
    pub fn null() -> Slot {
        Slot::Reference([].into())
    }

    pub fn named(name: &str) -> Slot {
        Slot::Reference([name.into()].into())
    }

    pub fn of(ty: &Type) -> Slot {
        match ty.kind() {
            Kind::Ref => Slot::Reference([ty.name.clone()].into()),
            kind => Slot::Primitive(kind),
        }
    }

    pub fn kind(&self) -> Option<Kind> {
        match self {
            Slot::Top | Slot::Upper => None,
            Slot::Primitive(kind) => Some(*kind),
            Slot::Reference(_) | Slot::Uninitialized(_) | Slot::UninitializedThis => Some(Kind::Ref),
        }
    }

    pub fn is_wide(&self) -> bool {
        self.kind().is_some_and(Kind::is_wide)
    }

    /// Widens this slot to hold `other` too, and returns whether it changed.
    pub fn merge(&mut self, other: &Slot) -> bool {
        match (&mut *self, other) {
            (Slot::Top, _) => false,
            (Slot::Reference(ours), Slot::Reference(theirs)) => {
                if Rc::ptr_eq(ours, theirs) || theirs.iter().all(|name| ours.binary_search(name).is_ok()) {
                    return false;
                }
                let mut both = [&**ours, theirs].concat();
                both.sort_unstable();
                both.dedup();
                *ours = both.into();
                true
            }
            (ours, theirs) if ours == theirs => false,
            _ => {
                *self = Slot::Top;
                true
            }
        }
    }
}

pub(super) type Checked<T = ()> = Result<T, String>;

/// The state before an instruction.
#[derive(Clone)]
pub(super) struct Frame {
    pub locals: Vec<Slot>,
    pub stack: Vec<Slot>,
    /// In a constructor, whether some path to this point has not called another constructor on `this`.
    pub this_is_uninitialized: bool,
}

impl Frame {
    pub fn merge(&mut self, other: &Frame) -> Checked<bool> {
        if self.stack.len() != other.stack.len() {
            return Err("Inconsistent stack height".into());
        }
        let mut changed = other.this_is_uninitialized && !self.this_is_uninitialized;
        self.this_is_uninitialized |= other.this_is_uninitialized;
        for (ours, theirs) in self.locals.iter_mut().zip(&other.locals).chain(self.stack.iter_mut().zip(&other.stack)) {
            changed |= ours.merge(theirs);
        }
        if self.stack.contains(&Slot::Top) { Err("Mismatched stack types".into()) } else { Ok(changed) }
    }

    pub fn push(&mut self, slot: Slot) {
        let upper = slot.is_wide().then_some(Slot::Upper);
        self.stack.extend([slot].into_iter().chain(upper));
    }

    pub fn pop(&mut self, kind: Kind) -> Checked<Slot> {
        if kind.is_wide() && self.stack.last() == Some(&Slot::Upper) {
            self.stack.pop();
        }
        let slot = self.stack.pop().ok_or("Operand stack underflow")?;
        if slot.kind() == Some(kind) { Ok(slot) } else { Err("Bad type on operand stack".into()) }
    }

    /// Takes `count` slots off the stack, which must not split a `long` or `double`.
    pub fn take(&mut self, count: usize) -> Checked<Vec<Slot>> {
        let start = self.stack.len().checked_sub(count).ok_or("Operand stack underflow")?;
        match self.stack.get(start) {
            Some(Slot::Upper) => Err("Bad type on operand stack".into()),
            _ => Ok(self.stack.split_off(start)),
        }
    }

    pub fn load(&self, kind: Kind, index: u16) -> Checked<Slot> {
        let slot = self.locals.get(usize::from(index)).ok_or("Illegal local variable number")?;
        if slot.kind() == Some(kind) { Ok(slot.clone()) } else { Err("Bad local variable type".into()) }
    }

    pub fn store(&mut self, index: usize, slot: Slot) -> Checked {
        let last = index + usize::from(slot.is_wide());
        *self.locals.get_mut(last).ok_or("Illegal local variable number")? = Slot::Upper;
        self.locals[index] = slot;
        if let Some(below) = self.locals[..index].last_mut().filter(|below| below.is_wide()) {
            *below = Slot::Top;
        }
        Ok(())
    }

    pub fn replace(&mut self, old: &Slot, new: &Slot) {
        self.locals.iter_mut().chain(&mut self.stack).filter(|slot| *slot == old).for_each(|slot| *slot = new.clone());
    }
}
