//! The verifier's rule for each instruction: the types that it requires in a frame, and those that it leaves there.

use rimage_jdk::class;

use super::Verifier;
use super::types::{Checked, Frame, Slot};
use crate::classfile::{FieldAccess, Invoke, MemberRef, Op};
use crate::descriptor::Signature;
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
                self.pop_object(frame, class!(Object))?;
                frame.push(if matches!(op, Op::CheckCast(_)) { Slot::named(name) } else { INT });
            }
            Op::Jsr(_) | Op::Ret(_) => unreachable!("subroutines are inlined before types are checked"),
        }
        Ok(())
    }

    fn plain(&mut self, insn: &Insn, frame: &mut Frame) -> Checked {
        let mut operate = |operands: &[Kind], result: Option<Kind>| -> Checked {
            operands.iter().rev().try_for_each(|&kind| frame.pop(kind).map(drop))?;
            result.into_iter().for_each(|kind| frame.push(Slot::Primitive(kind)));
            Ok(())
        };
        match *insn {
            Insn::Nop | Insn::Goto(_) => {}
            Insn::Const(Literal::Int(_)) => operate(&[], Some(Kind::Int))?,
            Insn::Const(Literal::Long(_)) => operate(&[], Some(Kind::Long))?,
            Insn::Const(Literal::Float(_)) => operate(&[], Some(Kind::Float))?,
            Insn::Const(Literal::Double(_)) => operate(&[], Some(Kind::Double))?,
            Insn::Const(Literal::Null) => frame.push(Slot::null()),
            Insn::Arith(kind, Arith::Shl | Arith::Shr | Arith::Ushr) => operate(&[kind, Kind::Int], Some(kind))?,
            Insn::Arith(kind, _) => operate(&[kind, kind], Some(kind))?,
            Insn::Negate(kind) => operate(&[kind], Some(kind))?,
            Insn::Convert { from, to } => operate(&[from], Some(to))?,
            Insn::Narrow(_) => operate(&[Kind::Int], Some(Kind::Int))?,
            Insn::ThreeWay { kind, .. } => operate(&[kind, kind], Some(Kind::Int))?,
            Insn::IfZero(kind, ..) => operate(&[kind], None)?,
            Insn::If(kind, ..) => operate(&[kind, kind], None)?,
            Insn::Switch { .. } => operate(&[Kind::Int], None)?,
            Insn::MonitorEnter | Insn::MonitorExit => operate(&[Kind::Ref], None)?,
            Insn::Load(kind, index) => frame.push(frame.load(kind, index)?),
            Insn::Store(kind, index) => frame.pop(kind).and_then(|slot| frame.store(index.into(), slot))?,
            Insn::Increment(index, _) => drop(frame.load(Kind::Int, index)?),
            Insn::Shuffle(shuffle) => rearrange(shuffle, frame)?,
            Insn::Return(kind) => self.leave(kind, frame)?,
            Insn::Throw => drop(self.pop_object(frame, class!(Throwable))?),
            Insn::ArrayLength => {
                pop_array(frame, |_| true)?;
                frame.push(INT);
            }
            Insn::ArrayLoad(storage) => {
                frame.pop(Kind::Int)?;
                let element = pop_array(frame, |element| accesses(storage, element))?;
                frame.push(if storage == Storage::Ref { element } else { Slot::Primitive(storage.kind()) });
            }
            Insn::ArrayStore(storage) => {
                self.pop_value(frame, &Type { storage, name: class!(Object).into() })?;
                frame.pop(Kind::Int)?;
                pop_array(frame, |element| accesses(storage, element))?;
            }
            _ => unreachable!("the decoder gives {insn:?} as a symbolic instruction"),
        }
        let mut targets = Vec::new();
        insn.clone().for_each_label(|label| targets.push(*label));
        targets.into_iter().try_for_each(|target| self.flow_to(target, frame))
    }

    fn leave(&mut self, kind: Option<Kind>, frame: &mut Frame) -> Checked {
        let result = self.universe[self.method].result.clone();
        if kind != result.as_ref().map(Type::kind) {
            return Err("Wrong return type in function".into());
        }
        if frame.this_is_uninitialized {
            return Err("Constructor must call super() or this() before return".into());
        }
        result.map_or(Ok(()), |result| self.pop_value(frame, &result))
    }

    fn field(&mut self, access: FieldAccess, member: &MemberRef, frame: &mut Frame) -> Checked {
        let ty = Type::parse(&member.descriptor).map_err(|error| error.message)?;
        if access.writes {
            self.pop_value(frame, &ty)?;
        }
        if !access.is_static {
            let field = self.universe.find_field(self.class, &member.name, &ty).map(|field| &self.universe[field]);
            let is_own = member.class == *self.class_name() && field.is_some_and(|field| field.owner == self.class);
            if access.writes && is_own && frame.stack.last() == Some(&Slot::UninitializedThis) {
                frame.stack.pop();
            } else {
                let receivers = self.pop_object(frame, &member.class)?;
                let named = self.superclass_called(&member.class);
                if let Some(field) = named.and_then(|named| self.universe.find_field(named, &member.name, &ty)) {
                    self.check_protected(self.universe[field].owner, self.universe[field].flags, &receivers)?;
                }
            }
        }
        if !access.writes {
            frame.push(Slot::of(&ty));
        }
        Ok(())
    }

    /// `target` is `None` for `invokedynamic`.
    fn invoke(&mut self, target: Option<(Invoke, &MemberRef)>, descriptor: &str, frame: &mut Frame) -> Checked {
        let signature = Signature::parse(descriptor).map_err(|error| error.message)?;
        signature.params.iter().rev().try_for_each(|param| self.pop_value(frame, param))?;
        match target {
            Some((Invoke::Special, member)) if &*member.name == "<init>" => self.construct(member, frame)?,
            Some((_, member)) if member.name.starts_with('<') => return Err("Illegal call to internal method".into()),
            None | Some((Invoke::Static, _)) => {}
            Some((Invoke::Interface, _)) => drop(self.pop_object(frame, class!(Object))?),
            Some((Invoke::Special, member)) => {
                let class = &self.universe[self.class];
                let mut supertypes = self.universe.superclasses(self.class).chain(class.interfaces.iter().copied());
                if !supertypes.any(|supertype| self.universe[supertype].name == member.class) {
                    return Err(
                        "Bad invokespecial instruction: current class isn't assignable to reference class".into()
                    );
                }
                self.pop_object(frame, &self.class_name().clone())?;
            }
            Some((Invoke::Virtual, member)) => {
                let mut receivers = self.pop_object(frame, &member.class)?;
                // An array's `clone` is public.
                receivers.retain(|receiver| !(receiver.starts_with('[') && &*member.name == "clone"));
                self.check_protected_method(member, &receivers)?;
            }
        }
        signature.result.iter().for_each(|result| frame.push(Slot::of(result)));
        Ok(())
    }

    fn construct(&mut self, constructor: &MemberRef, frame: &mut Frame) -> Checked {
        let receiver = frame.pop(Kind::Ref)?;
        let class = match receiver {
            Slot::UninitializedThis => {
                let mut own_and_super = self.universe.superclasses(self.class).take(2);
                if !own_and_super.any(|class| self.universe[class].name == constructor.class) {
                    return Err("Bad <init> method call".into());
                }
                frame.this_is_uninitialized = false;
                self.class_name().clone()
            }
            Slot::Uninitialized(label) => {
                if !matches!(&self.code.ops[label as usize], Op::New(class) if *class == constructor.class) {
                    return Err("Call to wrong <init> method".into());
                }
                self.check_protected_method(constructor, std::slice::from_ref(&constructor.class))?;
                constructor.class.clone()
            }
            _ => return Err("Bad operand type when invoking <init>".into()),
        };
        frame.replace(&receiver, &Slot::named(&class));
        Ok(())
    }

    fn superclass_called(&self, name: &Name) -> Option<ClassId> {
        self.universe.superclasses(self.class).skip(1).find(|&class| self.universe[class].name == *name)
    }

    fn check_protected_method(&mut self, member: &MemberRef, receivers: &[Name]) -> Checked {
        let named = self.superclass_called(&member.class);
        match named.and_then(|named| self.universe.find_method(named, &member.name, &member.descriptor)) {
            Some(method) => self.check_protected(self.universe[method].owner, self.universe[method].flags, receivers),
            None => Ok(()),
        }
    }

    /// A protected member from another package may be used only on instances of the current class (JVMS 4.10.1.8).
    fn check_protected(&mut self, owner: ClassId, flags: Flags, receivers: &[Name]) -> Checked {
        let own_name = self.class_name().clone();
        let is_restricted = flags.has(Flags::PROTECTED) && !self.universe.in_same_package(self.class, owner);
        if is_restricted && !receivers.iter().all(|receiver| self.is_assignable(receiver, &own_name)) {
            return Err("Bad access to protected data".into());
        }
        Ok(())
    }

    fn pop_value(&mut self, frame: &mut Frame, ty: &Type) -> Checked {
        match ty.kind() {
            Kind::Ref => self.pop_object(frame, &ty.name).map(drop),
            kind => frame.pop(kind).map(drop),
        }
    }

    /// Pops an initialized reference that is assignable to `class`, and returns the types that it may have.
    fn pop_object(&mut self, frame: &mut Frame, class: &str) -> Checked<Vec<Name>> {
        match frame.pop(Kind::Ref)? {
            Slot::Reference(types) if types.iter().all(|ty| self.is_assignable(ty, class)) => Ok(types.into_vec()),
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
    for array in &arrays {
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
