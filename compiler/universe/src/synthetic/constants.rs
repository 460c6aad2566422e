//! Links `ldc` of any constant, including the dynamic constants of `ConstantBootstraps`.

use rimage_jdk::{class, descriptor};

use super::assembler::mirror;
use super::convert::Rules;
use super::lambda::Callee;
use super::{Assembler, Bootstrapped, NO_ARGUMENTS};
use crate::classfile::{Constant, FieldAccess, MemberRef};
use crate::error::Linked;
use crate::resolve::Site;
use crate::*;
use rimage_classfile::{Primitive, Signature};

/// Dynamic constants may take each other as arguments, and a damaged file could do so in a cycle.
const DEEPEST_NESTING: u32 = 64;

impl Universe {
    /// Returns the instruction that pushes the constant at `index`. `depth` counts the enclosing dynamic constants.
    pub(crate) fn link_constant(&mut self, site: &Site, index: u16, depth: u32) -> Linked<Insn> {
        match site.file.pool.get(index) {
            Constant::Number(number) => Ok(Insn::Const((*number).into())),
            Constant::String(text) => Ok(Insn::Const(Literal::String(self.intern(text)))),
            Constant::Class(name) => self.resolve_class(site, name).map(mirror),
            Constant::MethodType(descriptor) => {
                let signature = Signature::parse(descriptor)?;
                let ty = Type::reference(class!(MethodType));
                self.computed_once(site, index, ty, |code| code.method_type(&signature))
            }
            Constant::Dynamic(dynamic) if depth < DEEPEST_NESTING => {
                self.link_dynamic_constant(&Bootstrapped::new(site, dynamic)?, index, depth)
            }
            Constant::MethodHandle(behavior, member) => {
                let ty = Type::reference(class!(MethodHandle));
                self.computed_once(site, index, ty, |code| code.handle_constant(site, *behavior, member))
            }
            _ => Err(Failure::BootstrapMethod.because("a constant is circular or cannot be loaded")),
        }
    }

    fn link_dynamic_constant(&mut self, call: &Bootstrapped, index: u16, depth: u32) -> Linked<Insn> {
        let (site, name, ty) = (call.site, &call.dynamic.name, Type::parse(&call.dynamic.descriptor)?);
        match (&*call.method.class == class!(ConstantBootstraps)).then_some(&*call.method.name) {
            Some("nullConstant") => call.require(ty.storage == Storage::Ref).map(|()| Insn::Const(Literal::Null)),
            Some("primitiveClass") => {
                call.require(&*ty.name == class!(Class) && name.len() == 1)?;
                if &**name == "V" { self.load("void") } else { self.load_type(&Type::parse(name)?) }.map(mirror)
            }
            Some("enumConstant") => {
                let class = self.resolve_class(site, &ty.name)?;
                self.enum_constant(class, name).map(Insn::GetStatic).ok_or_else(|| call.invalid())
            }
            Some("getStaticFinal") => {
                let own_class = Primitive::of(ty.storage).map_or(ty.name.clone(), |primitive| primitive.wrapper.into());
                let class = if call.arguments.is_empty() { own_class } else { call.class(0)?.clone() };
                let field = MemberRef {
                    class,
                    name: name.clone(),
                    descriptor: call.dynamic.descriptor.clone(),
                    in_interface: false,
                };
                self.link_field(site, FieldAccess { is_static: true, writes: false }, &field)
            }
            Some("invoke") => self.computed_once(site, index, ty.clone(), |code| {
                let Callee { prologue, call: invoke, signature } = Callee::link(code.universe, site, call.handle(0)?)?;
                call.require(signature.params.len() == call.arguments.len() - 1)?;
                code.emit(prologue);
                for (&argument, wanted) in call.arguments[1..].iter().zip(&signature.params) {
                    let push = code.universe.link_constant(site, argument, depth + 1)?;
                    code.emit([push]);
                    code.convert(
                        &site.file.pool.get(argument).ty().ok_or_else(|| call.invalid())?,
                        wanted,
                        Rules::Handle,
                    )?;
                }
                code.emit([invoke]);
                code.convert(signature.result.as_ref().ok_or_else(|| call.invalid())?, &ty, Rules::Handle)
            }),
            _ => self.link_unknown_constant(call, index, depth),
        }
    }

    /// Gives a constant a class of its own, whose initializer computes it on first use.
    fn computed_once(
        &mut self,
        site: &Site,
        index: u16,
        ty: Type,
        push: impl FnOnce(&mut Assembler) -> Linked<()>,
    ) -> Linked<Insn> {
        let name = Name::from(format!("{}$$Constant${index}", site.file.name));
        self.named_constant(name, self[site.class].origin.clone(), ty, push)
    }

    pub(super) fn named_constant(
        &mut self,
        name: Name,
        origin: Origin,
        ty: Type,
        push: impl FnOnce(&mut Assembler) -> Linked<()>,
    ) -> Linked<Insn> {
        if !self.synthetics.constants.contains_key(&name) {
            let class = self.define_synthetic(&name, origin, Vec::new());
            let field = self.add_field(class, "VALUE".into(), ty, Flags::STATIC | Flags::FINAL);
            self.lay_out(class);
            self.synthetics
                .constants
                .insert(name.clone(), Err(Failure::BootstrapMethod.because("a constant is circular")));
            let written = self.synthesize_member(class, "<clinit>", NO_ARGUMENTS, Flags::STATIC, |code| {
                push(code)?;
                code.emit([Insn::PutStatic(field), Insn::Return(None)]);
                Ok(())
            });
            self.synthetics.constants.insert(name.clone(), written.map(|_| field));
        }
        self.synthetics.constants[&name].clone().map(Insn::GetStatic)
    }

    pub(super) fn enum_constant(&self, class: ClassId, name: &str) -> Option<FieldId> {
        let field = self.find_field(class, name, &Type::reference(&self[class].name))?;
        (self[field].flags.has(Flags::ENUM) && self[field].flags.has(Flags::STATIC)).then_some(field)
    }
}

impl Assembler<'_> {
    /// Pushes the `MethodType` of a signature.
    pub(super) fn method_type(&mut self, signature: &Signature) -> Linked<()> {
        let push_mirror =
            |code: &mut Self, ty: &Type| code.universe.load_type(ty).map(|class| code.emit([mirror(class)]));
        match &signature.result {
            Some(result) => push_mirror(self, result)?,
            None => self.universe.load("void").map(|void| self.emit([mirror(void)]))?,
        }
        self.array(descriptor!([Class]), &signature.params, push_mirror)?;
        self.call(class!(MethodType), "methodType", descriptor!(fn(Class, [Class]) -> MethodType))
    }
}
