//! Generates the subclasses of `rimage.rt.reflect.Invoker`, through which reflection and method handles call methods.
//!
//! Methods whose parameters and results have the same primitive types share a *shape*: a class that unpacks boxes and
//! frames, and calls its abstract method `call`. Each method has a subclass of its shape that implements `call`.

use rimage_classfile::Signature;
use rimage_jdk::{class, descriptor};

use super::Assembler;
use super::assembler::{DUP, int};
use crate::error::Linked;
use crate::universe::Body;
use crate::*;

pub const INVOKER: &str = "rimage/rt/reflect/Invoker";
const TYPED_INVOKER: &str = "rimage/rt/reflect/TypedInvoker";
const INVOKE: &str = descriptor!(fn(Object, [Object]) -> Object);
const STEP: &str = descriptor!(fn([Object], [long], long, int));

/// What an instance of `rimage.rt.reflect.Invoker` does with a receiver and boxed arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Invocation {
    /// Calls the method as `Method.invoke` or `Constructor.newInstance` does.
    Call(MethodId),
    /// Calls exactly this method or constructor on the receiver, without virtual dispatch.
    Special(MethodId),
    /// Makes an instance and runs no constructor.
    Allocate(ClassId),
    Initialize(ClassId),
}

/// The signature with `Object` for every reference type.
pub(super) fn erased(signature: &Signature) -> Signature {
    let erase = |ty: &Type| if ty.storage == Storage::Ref { Type::reference(class!(Object)) } else { ty.clone() };
    Signature { params: signature.params.iter().map(erase).collect(), result: signature.result.as_ref().map(erase) }
}

pub(super) fn letters(signature: &Signature) -> String {
    let letter = |ty: &Type| ty.descriptor().remove(0);
    signature.params.iter().map(letter).chain(['$']).chain(signature.result.iter().map(letter)).collect()
}

impl Universe {
    /// Generates a class without fields. Its arguments must already have the exact types.
    pub fn invoker(&mut self, invocation: Invocation) -> Result<ClassId, LinkError> {
        let (owner, what) = match invocation {
            Invocation::Call(method) | Invocation::Special(method) => {
                let owner = self[method].owner;
                let index = self[owner].methods.iter().position(|&other| other == method).unwrap_or_default();
                (owner, format!("{}{index}", if invocation == Invocation::Call(method) { "call" } else { "special" }))
            }
            Invocation::Allocate(class) => (class, "allocate".to_owned()),
            Invocation::Initialize(class) => (class, "initialize".to_owned()),
        };
        let name = format!("{}$$Invoker+{what}", self[owner].name);
        let action = match invocation {
            _ if self.loaded(&name).is_some() => return self.load(&name),
            Invocation::Call(method) => return self.method_invoker(&name, method, false),
            Invocation::Special(method) => return self.method_invoker(&name, method, true),
            Invocation::Allocate(class) => vec![Insn::New(class)],
            Invocation::Initialize(class) => vec![Insn::Initialize(class), Insn::Const(Literal::Null)],
        };
        let class = self.define_subclass(&name, INVOKER, self[owner].origin.clone(), Vec::new())?;
        self.synthesize_member(class, "invoke", Signature::parse(INVOKE)?, Flags::PUBLIC, |code| {
            code.emit(action.into_iter().chain([Insn::Return(Some(Kind::Ref))]));
            Ok(())
        })?;
        Ok(class)
    }

    /// Whether the class extends `Invoker`.
    pub fn is_invoker(&self, class: ClassId) -> bool {
        self[class].superclass.is_some_and(|superclass| self.extends(superclass, INVOKER))
    }

    fn method_invoker(&mut self, name: &str, method: MethodId, is_special: bool) -> Linked<ClassId> {
        let (owner, flags, mut signature) = (self[method].owner, self[method].flags, self.signature(method));
        let constructs = &*self[method].name == "<init>" && !is_special;
        let (own_type, has_receiver) = (Type::reference(&self[owner].name), !constructs && !flags.has(Flags::STATIC));
        let casts =
            signature.params.iter().map(|ty| (ty.storage == Storage::Ref).then(|| self.load_type(ty)).transpose());
        let mut casts: Vec<Option<ClassId>> = casts.collect::<Linked<_>>()?;
        if constructs {
            signature.result = Some(own_type);
        } else if has_receiver {
            signature.params.insert(0, own_type);
            casts.insert(0, Some(owner));
        }
        let signature = erased(&signature);
        let shape = if has_receiver { self.shape_with_receiver(&signature)? } else { self.shape_class(&signature)?.0 };
        let class = self.define_subclass(name, &self[shape].name.clone(), self[owner].origin.clone(), Vec::new())?;
        let call = self.synthesize_member(class, "call", signature.clone(), Flags::PUBLIC, |code| {
            if constructs {
                code.emit([Insn::New(owner), DUP]);
            }
            for (index, cast) in (1..).zip(casts) {
                code.load_argument(index);
                code.emit(cast.map(Insn::CheckCast));
            }
            code.emit([match flags.has(Flags::STATIC) {
                true => Insn::InvokeStatic(method),
                false if constructs || is_special || flags.has(Flags::PRIVATE) => Insn::InvokeDirect(method),
                false => Insn::InvokeVirtual(method),
            }]);
            code.emit([Insn::Return(signature.result.as_ref().map(Type::kind))]);
            Ok(())
        })?;
        self.mark(call, Mark::Unfolded);
        Ok(class)
    }

    fn define_shape(&mut self, name: &str, superclass: &str) -> Linked<ClassId> {
        let class = self.define_subclass(name, superclass, Origin::Runtime, Vec::new())?;
        self.classes[class].class.flags = Flags::PUBLIC | Flags::ABSTRACT;
        Ok(class)
    }

    /// Returns the shape of an erased signature, and its method `call`.
    pub(super) fn shape_class(&mut self, signature: &Signature) -> Linked<(ClassId, MethodId)> {
        let name = format!("{TYPED_INVOKER}${}", letters(signature));
        if let Some(class) = self.loaded(&name) {
            return Ok((class, self[class].methods[0]));
        }
        let class = self.define_shape(&name, TYPED_INVOKER)?;
        let call = self.new_method(class, "call", signature.clone(), Flags::PUBLIC | Flags::ABSTRACT, Body::Abstract);
        self.classes[class].class.methods.push(call);
        self.synthesize_member(class, "invoke", Signature::parse(INVOKE)?, Flags::PUBLIC, |code| {
            invoke(code, call, 0)
        })?;
        let step =
            self.synthesize_member(class, "step", Signature::parse(STEP)?, Flags::PUBLIC, |code| step(code, call))?;
        self.mark(step, Mark::Unfolded);
        Ok((class, call))
    }

    /// The subclass of a shape that takes its first argument from the receiver.
    fn shape_with_receiver(&mut self, signature: &Signature) -> Linked<ClassId> {
        let (shape, call) = self.shape_class(signature)?;
        let (parent, name) = (self[shape].name.clone(), format!("{}$OnReceiver", self[shape].name));
        if let Some(class) = self.loaded(&name) {
            return Ok(class);
        }
        let class = self.define_shape(&name, &parent)?;
        self.synthesize_member(class, "invoke", Signature::parse(INVOKE)?, Flags::PUBLIC, |code| {
            invoke(code, call, 1)
        })?;
        Ok(class)
    }
}

fn invoke(code: &mut Assembler, call: MethodId, receivers: usize) -> Linked<()> {
    let Signature { params, result } = code.universe.signature(call);
    code.load_arguments(..=receivers);
    for (index, param) in (0..).zip(&params[receivers..]) {
        code.emit([code.argument(2).load(), int(index), Insn::ArrayLoad(Storage::Ref)]);
        code.unbox_exactly(param)?;
    }
    code.emit([Insn::InvokeVirtual(call)]);
    match result {
        Some(result) => code.box_if_primitive(&result)?,
        None => code.emit([Insn::Const(Literal::Null)]),
    }
    code.emit([Insn::Return(Some(Kind::Ref))]);
    Ok(())
}

fn step(code: &mut Assembler, call: MethodId) -> Linked<()> {
    let Signature { params, result } = code.universe.signature(call);
    let (frame, operands) = ([code.argument(1), code.argument(2)], code.argument(3));
    code.emit(result.iter().flat_map(|ty| [array_of(frame, ty).load(), code.argument(4).load()]).collect::<Vec<_>>());
    code.load_argument(0);
    for (index, param) in (0..).zip(&params) {
        code.emit([
            array_of(frame, param).load(),
            operands.load(),
            int(8 * index),
            Insn::Arith(Kind::Long, Arith::Ushr),
        ]);
        code.emit([Insn::Convert { from: Kind::Long, to: Kind::Int }, int(0xff), Insn::Arith(Kind::Int, Arith::And)]);
        code.load_slot(param)?;
    }
    code.emit([Insn::InvokeVirtual(call)]);
    result.iter().try_for_each(|ty| code.store_slot(ty))?;
    code.emit([Insn::Return(None)]);
    Ok(())
}

/// Of a frame's references and numbers, the array that holds a value of this type.
pub(super) fn array_of<T: Copy>(frame: [T; 2], ty: &Type) -> T {
    frame[usize::from(ty.storage != Storage::Ref)]
}

impl Assembler<'_> {
    /// Takes a frame's array and an index.
    pub(super) fn load_slot(&mut self, ty: &Type) -> Linked<()> {
        self.emit([Insn::ArrayLoad(array_of([Storage::Ref, Storage::Long], ty))]);
        self.bits_to_value(ty)
    }

    /// Takes a frame's array, an index and a value.
    pub(super) fn store_slot(&mut self, ty: &Type) -> Linked<()> {
        self.value_to_bits(ty)?;
        self.emit([Insn::ArrayStore(array_of([Storage::Ref, Storage::Long], ty))]);
        Ok(())
    }

    /// Turns a `long` into a primitive, as `rimage.rt.Kinds` describes. A reference stays as it is.
    pub(super) fn bits_to_value(&mut self, ty: &Type) -> Linked<()> {
        self.emit(
            matches!(ty.kind(), Kind::Int | Kind::Float).then_some(Insn::Convert { from: Kind::Long, to: Kind::Int }),
        );
        self.emit((ty.storage.size() < 4).then_some(Insn::Narrow(ty.storage)));
        match ty.kind() {
            Kind::Float => self.call(class!(Float), "intBitsToFloat", "(I)F"),
            Kind::Double => self.call(class!(Double), "longBitsToDouble", "(J)D"),
            _ => Ok(()),
        }
    }

    pub(super) fn value_to_bits(&mut self, ty: &Type) -> Linked<()> {
        match ty.kind() {
            Kind::Float => self.call(class!(Float), "floatToRawIntBits", "(F)I")?,
            Kind::Double => self.call(class!(Double), "doubleToRawLongBits", "(D)J")?,
            _ => {}
        }
        self.emit(
            matches!(ty.kind(), Kind::Int | Kind::Float).then_some(Insn::Convert { from: Kind::Int, to: Kind::Long }),
        );
        Ok(())
    }
}
