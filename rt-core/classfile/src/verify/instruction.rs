//! The verifier's rule for each instruction: the types that it requires in a frame, and those that it leaves there.

use alloc::rc::Rc;

use super::types::{Checked, Frame, Slot};
use super::{Duty, Verifier};
use crate::prelude::*;
use crate::*;

const INT: Slot = Slot::Primitive(Kind::Int);

fn bad_type<T>() -> Checked<T> {
    Err("Bad type on operand stack".into())
}

impl Verifier<'_> {
    pub(super) fn step(&mut self, op: &Op, frame: &mut Frame) -> Checked {
        match op {
            Op::Plain(insn) => self.plain(insn, frame)?,
            Op::Ldc(_, ty) => frame.push(Slot::of(ty)),
            Op::Field(access, member) => self.field(*access, member, frame)?,
            Op::Invoke(invoke, member) => self.invoke(Some((*invoke, member)), &member.descriptor, frame)?,
            Op::InvokeDynamic(site) => self.invoke(None, &site.descriptor, frame)?,
            Op::New(_) => {
                // An object left from an earlier iteration of a loop must not share this object's constructor call.
                let created = Slot::Uninitialized(self.label);
                if frame.stack.contains(&created) {
                    return Err("Uninitialized object exists on backward branch".into());
                }
                frame.replace(&created, &Slot::Top);
                frame.push(created);
            }
            Op::NewArray(ty, dimensions) => {
                (0..*dimensions).try_for_each(|_| frame.pop(Kind::Int).map(drop))?;
                frame.push(Slot::of(ty));
            }
            Op::CheckCast(name) | Op::InstanceOf(name) => {
                self.pop_object(frame, OBJECT)?;
                frame.push(if matches!(op, Op::CheckCast(_)) { Slot::named(name) } else { INT });
            }
            Op::Jsr(_) | Op::Ret(_) => unreachable!("subroutines are inlined before types are checked"),
        }
        op.targets().into_iter().try_for_each(|target| self.flow_to(target, frame))
    }

    fn plain(&mut self, insn: &Plain, frame: &mut Frame) -> Checked {
        let mut operate = |operands: &[Kind], result: Option<Kind>| -> Checked {
            operands.iter().rev().try_for_each(|&kind| frame.pop(kind).map(drop))?;
            result.into_iter().for_each(|kind| frame.push(Slot::Primitive(kind)));
            Ok(())
        };
        match *insn {
            Plain::Nop | Plain::Goto(_) => {}
            Plain::Number(number) => operate(&[], Some(number.kind()))?,
            Plain::Null => frame.push(Slot::null()),
            Plain::Arith(kind, Arith::Shl | Arith::Shr | Arith::Ushr) => operate(&[kind, Kind::Int], Some(kind))?,
            Plain::Arith(kind, _) => operate(&[kind, kind], Some(kind))?,
            Plain::Negate(kind) => operate(&[kind], Some(kind))?,
            Plain::Convert { from, to } => operate(&[from], Some(to))?,
            Plain::Narrow(_) => operate(&[Kind::Int], Some(Kind::Int))?,
            Plain::ThreeWay { kind, .. } => operate(&[kind, kind], Some(Kind::Int))?,
            Plain::IfZero(kind, ..) => operate(&[kind], None)?,
            Plain::If(kind, ..) => operate(&[kind, kind], None)?,
            Plain::Switch { .. } => operate(&[Kind::Int], None)?,
            Plain::MonitorEnter | Plain::MonitorExit => operate(&[Kind::Ref], None)?,
            Plain::Load(kind, index) => frame.push(frame.load(kind, index)?),
            Plain::Store(kind, index) => frame.pop(kind).and_then(|slot| frame.store(index.into(), slot))?,
            Plain::Increment(index, _) => drop(frame.load(Kind::Int, index)?),
            Plain::Shuffle(shuffle) => rearrange(shuffle, frame)?,
            Plain::Return(kind) => self.leave(kind, frame)?,
            Plain::Throw => drop(self.pop_object(frame, THROWABLE)?),
            Plain::ArrayLength => {
                pop_array(frame, |_| true)?;
                frame.push(INT);
            }
            Plain::ArrayLoad(storage) => {
                frame.pop(Kind::Int)?;
                let element = pop_array(frame, |element| accesses(storage, element))?;
                frame.push(if storage == Storage::Ref { element } else { Slot::Primitive(storage.kind()) });
            }
            Plain::ArrayStore(storage) => {
                self.pop_value(frame, &Type { storage, name: OBJECT.into() })?;
                frame.pop(Kind::Int)?;
                pop_array(frame, |element| accesses(storage, element))?;
            }
        }
        Ok(())
    }

    fn leave(&mut self, kind: Option<Kind>, frame: &mut Frame) -> Checked {
        let result = self.signature.result.clone();
        if kind != result.as_ref().map(Type::kind) {
            return Err("Wrong return type in function".into());
        }
        if frame.this_is_uninitialized {
            return Err("Constructor must call super() or this() before return".into());
        }
        result.map_or(Ok(()), |result| self.pop_value(frame, &result))
    }

    fn field(&mut self, access: FieldAccess, member: &MemberRef, frame: &mut Frame) -> Checked {
        let ty = Type::parse(&member.descriptor).map_err(|cause| cause.to_string())?;
        if access.writes {
            self.pop_value(frame, &ty)?;
        }
        if !access.is_static {
            let is_it = |field: &Member| field.name == member.name && field.descriptor == member.descriptor;
            let is_own = member.class == *self.class_name() && self.file.fields.iter().any(is_it);
            if access.writes && is_own && frame.stack.last() == Some(&Slot::UninitializedThis) {
                frame.stack.pop();
            } else {
                let receivers = self.pop_object(frame, &member.class)?;
                self.note_protected(member, receivers.iter());
            }
        }
        if !access.writes {
            frame.push(Slot::of(&ty));
        }
        Ok(())
    }

    /// `target` is `None` for `invokedynamic`.
    fn invoke(&mut self, target: Option<(Invoke, &MemberRef)>, descriptor: &str, frame: &mut Frame) -> Checked {
        let signature = Signature::parse(descriptor).map_err(|cause| cause.to_string())?;
        signature.params.iter().rev().try_for_each(|param| self.pop_value(frame, param))?;
        match target {
            Some((Invoke::Special, member)) if &*member.name == "<init>" => self.construct(member, frame)?,
            Some((_, member)) if member.name.starts_with('<') => return Err("Illegal call to internal method".into()),
            None | Some((Invoke::Static, _)) => {}
            Some((Invoke::Interface, _)) => drop(self.pop_object(frame, OBJECT)?),
            Some((Invoke::Special, member)) => {
                let named = &member.class;
                if named != self.class_name()
                    && !self.superclasses.contains(named)
                    && !self.file.interfaces.contains(named)
                {
                    return Err(
                        "Bad invokespecial instruction: current class isn't assignable to reference class".into()
                    );
                }
                self.pop_object(frame, &self.class_name().clone())?;
            }
            Some((Invoke::Virtual, member)) => {
                let receivers = self.pop_object(frame, &member.class)?;
                // An array's `clone` is public.
                self.note_protected(
                    member,
                    receivers.iter().filter(|it| !(it.starts_with('[') && &*member.name == "clone")),
                );
            }
        }
        signature.result.iter().for_each(|result| frame.push(Slot::of(result)));
        Ok(())
    }

    fn construct(&mut self, constructor: &MemberRef, frame: &mut Frame) -> Checked {
        let receiver = frame.pop(Kind::Ref)?;
        let class = match receiver {
            Slot::UninitializedThis => {
                if constructor.class != *self.class_name() && Some(&constructor.class) != self.superclasses.first() {
                    return Err("Bad <init> method call".into());
                }
                frame.this_is_uninitialized = false;
                self.class_name().clone()
            }
            Slot::Uninitialized(label) => {
                if !matches!(&self.code.ops[label as usize], Op::New(class) if *class == constructor.class) {
                    return Err("Call to wrong <init> method".into());
                }
                self.note_protected(constructor, [&constructor.class].into_iter());
                constructor.class.clone()
            }
            _ => return Err("Bad operand type when invoking <init>".into()),
        };
        frame.replace(&receiver, &Slot::named(&class));
        Ok(())
    }

    fn note_protected<'n>(&mut self, member: &MemberRef, receivers: impl Iterator<Item = &'n Name>) {
        if self.superclasses.contains(&member.class) {
            for receiver in receivers.filter(|&receiver| *receiver != self.file.name) {
                self.duties
                    .insert((self.label, Duty::Protected { member: member.clone(), receiver: receiver.clone() }));
            }
        }
    }

    fn pop_value(&mut self, frame: &mut Frame, ty: &Type) -> Checked {
        match ty.kind() {
            Kind::Ref => self.pop_object(frame, &ty.name).map(drop),
            kind => frame.pop(kind).map(drop),
        }
    }

    /// Pops an initialized reference that is assignable to `class`, and returns the types that it may have.
    fn pop_object(&mut self, frame: &mut Frame, class: &str) -> Checked<Rc<[Name]>> {
        match frame.pop(Kind::Ref)? {
            Slot::Reference(types) if types.iter().all(|ty| self.is_assignable(ty, class)) => Ok(types),
            _ => bad_type(),
        }
    }
}

fn accesses(instruction: Storage, element: Storage) -> bool {
    instruction == element || (instruction, element) == (Storage::Byte, Storage::Boolean)
}

/// Pops an array whose element type satisfies `fit`. For an array of references, returns the elements' possible types.
fn pop_array(frame: &mut Frame, fit: impl Fn(Storage) -> bool) -> Checked<Slot> {
    let Slot::Reference(arrays) = frame.pop(Kind::Ref)? else { return bad_type() };
    let mut elements = Slot::null();
    for array in arrays.iter() {
        let Some(element) = Type::reference(array).component().filter(|element| fit(element.storage)) else {
            return bad_type();
        };
        elements.merge(&Slot::of(&element));
    }
    Ok(elements)
}

fn rearrange(shuffle: Shuffle, frame: &mut Frame) -> Checked {
    let (moved, skipped) = shuffle.slots();
    let (top, below) = (frame.take(moved)?, frame.take(skipped)?);
    match shuffle {
        Shuffle::Pop | Shuffle::Pop2 => {}
        Shuffle::Swap => frame.stack.extend([top, below].concat()),
        _ => frame.stack.extend([top.clone(), below, top].concat()),
    }
    Ok(())
}
