//! Lowers pattern switches, as `SwitchBootstraps` specifies them. The call site returns the index of the first label,
//! from a restart index on, that matches the selector. It returns -1 for null, and the number of labels if none
//! matches.

use rimage_jdk::{class, descriptor};

use super::assembler::{Local, int};
use super::convert::widens;
use super::{Assembler, Bootstrapped};
use crate::classfile::{Constant, Dynamic};
use crate::error::Linked;
use crate::*;
use rimage_classfile::{Primitive, Signature};

struct Selector<'a> {
    ty: &'a Type,
    /// The local that holds the value, boxed if it is primitive.
    boxed: Local,
}

pub(super) fn lower(code: &mut Assembler, call: &Bootstrapped, signature: &Signature) -> Linked<()> {
    call.require(
        signature.params.len() == 2
            && signature.descriptor().ends_with("I)I")
            && signature.params[1].storage == Storage::Int,
    )?;
    let selector = Selector { ty: &signature.params[0], boxed: code.local(Kind::Ref) };
    code.load_argument(0);
    code.box_if_primitive(selector.ty)?;
    let count = call.arguments.len();
    let (null, tests): (_, Vec<_>) = (code.label(), (0..=count).map(|_| code.label()).collect());
    code.emit([selector.boxed.store(), selector.boxed.load(), Insn::IfZero(Kind::Ref, Cond::Eq, null)]);
    code.load_argument(1);
    code.emit([Insn::Switch { cases: (0..).zip(tests[..count].iter().copied()).collect(), default: tests[count] }]);
    for index in 0..count {
        code.bind(tests[index]);
        test_label(code, call, index, &selector, tests[index + 1])?;
        code.emit([int(index as i32), Insn::Return(Some(Kind::Int))]);
    }
    for (label, answer) in [(tests[count], count as i32), (null, -1)] {
        code.bind(label);
        code.emit([int(answer), Insn::Return(Some(Kind::Int))]);
    }
    Ok(())
}

/// Jumps to `next` unless the label matches.
fn test_label(code: &mut Assembler, call: &Bootstrapped, index: usize, selector: &Selector, next: Label) -> Linked<()> {
    let value = selector.boxed;
    let constant = call.argument(index);
    match constant {
        Constant::Class(name) => {
            let class = code.universe.resolve_class(call.site, name)?;
            code.test_class(value, class, next);
        }
        Constant::String(name) if &*call.method.name == "enumSwitch" => {
            code.test_enum(value, &selector.ty.name, &String::from_utf16_lossy(name), next)?;
        }
        Constant::Number(Number::Int(label)) => {
            code.push_as_int(value, next)?;
            code.emit([int(*label), Insn::If(Kind::Int, Cond::Ne, next)]);
        }
        Constant::Dynamic(dynamic) if &*dynamic.descriptor == descriptor!(EnumDesc) => {
            let (class, name) = enum_description(call, dynamic)?;
            code.test_enum(value, &class, &name, next)?;
        }
        Constant::Dynamic(dynamic) if &*dynamic.descriptor == descriptor!(Class) => {
            let label = Primitive::of(Type::parse(&dynamic.name)?.storage).ok_or_else(|| call.invalid())?;
            code.test_primitive(selector, label, next)?;
        }
        _ => {
            let ty = constant.ty().ok_or_else(|| call.invalid())?;
            let label = code.universe.link_constant(call.site, call.arguments[index], 0)?;
            code.emit([label]);
            let primitive = Primitive::of(ty.storage);
            code.box_if_primitive(&ty)?;
            call.require(primitive.is_some() || matches!(&*ty.name, class!(String) | class!(Boolean)))?;
            code.emit([value.load()]);
            code.call(
                primitive.map_or(&ty.name, |primitive| primitive.wrapper),
                "equals",
                descriptor!(fn(Object) -> boolean),
            )?;
            code.emit([Insn::IfZero(Kind::Int, Cond::Eq, next)]);
        }
    }
    Ok(())
}

/// Returns the class and the constant's name in javac's `EnumDesc.of(ClassDesc.of(class), name)`.
fn enum_description(call: &Bootstrapped, label: &Dynamic) -> Linked<(String, String)> {
    let label = Bootstrapped::new(call.site, label)?;
    let Constant::Dynamic(class) = label.argument(1) else { return Err(call.invalid()) };
    let class = String::from_utf16_lossy(Bootstrapped::new(call.site, class)?.string(1)?);
    Ok((class.replace('.', "/"), String::from_utf16_lossy(label.string(2)?)))
}

impl Assembler<'_> {
    fn test_class(&mut self, value: Local, class: ClassId, next: Label) {
        self.emit([value.load(), Insn::InstanceOf(class), Insn::IfZero(Kind::Int, Cond::Eq, next)]);
    }

    /// A constant that no longer exists matches nothing.
    fn test_enum(&mut self, value: Local, class: &str, name: &str, next: Label) -> Linked<()> {
        let class = self.universe.load_reference(class)?;
        // Only an instance is compared with the constant, so the test never starts the enum's initialization.
        self.test_class(value, class, next);
        match self.universe.enum_constant(class, name) {
            Some(field) => self.emit([value.load(), Insn::GetStatic(field), Insn::If(Kind::Ref, Cond::Ne, next)]),
            None => self.emit([Insn::Goto(next)]),
        }
        Ok(())
    }

    /// Pushes the value of an instance of `class` as the given primitive, or jumps to `next`.
    fn push_unboxed(&mut self, value: Local, class: &str, storage: Storage, next: Label) -> Linked<()> {
        let id = self.universe.load(class)?;
        self.test_class(value, id, next);
        self.emit([value.load(), Insn::CheckCast(id)]);
        self.unbox(class, &rimage_classfile::PRIMITIVES[storage as usize])
    }

    /// Pushes the value of a `Number` or `Character`, or jumps to `next`.
    fn push_as_int(&mut self, value: Local, next: Label) -> Linked<()> {
        let (not_number, done) = (self.label(), self.label());
        self.push_unboxed(value, class!(Number), Storage::Int, not_number)?;
        self.emit([Insn::Goto(done)]);
        self.bind(not_number);
        self.push_unboxed(value, class!(Character), Storage::Char, next)?;
        self.bind(done);
        Ok(())
    }

    /// A primitive type pattern matches if the conversion loses nothing (JLS 5.7, a preview feature).
    fn test_primitive(&mut self, selector: &Selector, label: &Primitive, next: Label) -> Linked<()> {
        let source = Primitive::of(selector.ty.storage).or(Primitive::wrapped_by(&selector.ty.name));
        let Some(source) = source.filter(|source| ![source.storage, label.storage].contains(&Storage::Boolean)) else {
            let wrapper = self.universe.load(label.wrapper)?;
            self.test_class(selector.boxed, wrapper, next);
            return Ok(());
        };
        use Storage::{Double, Float, Int, Long};
        let rounds = matches!((source.storage, label.storage), (Int | Long, Float) | (Long, Double));
        if widens(source.storage, label.storage) && !rounds {
            return Ok(());
        }
        self.push_unboxed(selector.boxed, source.wrapper, source.storage, next)?;
        let source = &rimage_classfile::PRIMITIVES[source.storage.max(Int) as usize];
        let name = format!("is{:?}To{:?}Exact", source.storage, label.storage);
        self.call(class!(ExactConversionsSupport), &name, &format!("({})Z", source.letter))?;
        self.emit([Insn::IfZero(Kind::Int, Cond::Eq, next)]);
        Ok(())
    }
}
