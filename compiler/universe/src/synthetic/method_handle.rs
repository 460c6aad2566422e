//! Links calls of method handles. A call site boxes its arguments and passes them to `rimage.rt.invoke.Handles`.
//!
//! There, as inside the JDK, every integer type narrower than `long` is passed as an `Integer`.

use rimage_jdk::{class, descriptor};

use super::Assembler;
use super::assembler::{int, mirror};
use crate::classfile::{Behavior, Invoke, MemberRef};
use crate::error::Linked;
use crate::resolve::Site;
use crate::*;
use rimage_classfile::{Primitive, Signature};

const HANDLES: &str = "rimage/rt/invoke/Handles";

fn basic(ty: &Type) -> Type {
    Primitive::of(Storage::Int).filter(|_| ty.kind() == Kind::Int).map_or_else(|| ty.clone(), Primitive::ty)
}

impl Universe {
    /// Links `invoke`, `invokeExact` or the JDK's own `invokeBasic`.
    pub(super) fn link_handle_call(&mut self, member: &MemberRef) -> Linked<Insn> {
        let key = format!("{}{}", member.name, member.descriptor);
        let site = Signature::parse(&member.descriptor)?;
        let params = [Type::reference(class!(MethodHandle))].into_iter().chain(site.params.clone()).collect();
        let call = self.shared_call(&key, &member.name, Signature { params, ..site.clone() }, |code| {
            code.load_argument(0);
            if &*member.name == "invokeBasic" {
                return code.pass_to_handles(&member.name, descriptor!(MethodHandle), &site);
            }
            code.site_type(&site)?;
            code.pass_to_handles(&member.name, descriptor!(MethodHandle, MethodType), &site)
        })?;
        if let Insn::InvokeStatic(method) = call {
            self.mark(method, Mark::TakesReceiver);
        }
        Ok(call)
    }
}

impl Assembler<'_> {
    fn site_type(&mut self, site: &Signature) -> Linked<()> {
        let name = format!("rimage/rt/MethodType{}", site.descriptor());
        let ty = Type::reference(class!(MethodType));
        let load = self.universe.named_constant(name.into(), Origin::Runtime, ty, |code| code.method_type(site))?;
        self.emit([load]);
        Ok(())
    }

    /// Calls a method of `Handles` with the values on the stack and the boxed arguments after the first, and returns
    /// its result.
    fn pass_to_handles(&mut self, name: &str, on_stack: &str, site: &Signature) -> Linked<()> {
        self.boxed_arguments(1, &site.params.iter().map(basic).collect::<Vec<Type>>())?;
        self.call(HANDLES, name, &format!("({on_stack}[{object}){object}", object = descriptor!(Object)))?;
        self.return_unboxed(site.result.as_ref().map(basic).as_ref())
    }

    /// Writes the body of an access mode for a `VarHandle` that works through method handles.
    pub(super) fn access_through_handles(&mut self, mode: &str, site: &Signature) -> Linked<()> {
        self.load_argument(0);
        self.string(mode);
        self.site_type(site)?;
        self.pass_to_handles("access", descriptor!(VarHandle, String, MethodType), site)
    }

    /// Pushes a `MethodHandle` constant.
    pub(super) fn handle_constant(&mut self, site: &Site, behavior: Behavior, member: &MemberRef) -> Linked<()> {
        let owner = self.universe.resolve_class(site, &member.class)?;
        self.emit([mirror(site.class), int(behavior.reference_kind().into()), mirror(owner)]);
        self.string(&member.name);
        if let Behavior::Field(_) = behavior {
            let ty = self.universe.load_type(&Type::parse(&member.descriptor)?)?;
            self.emit([mirror(ty)]);
        } else {
            self.method_type(&Signature::parse(&member.descriptor)?)?;
        }
        let descriptor = descriptor!(fn(Class, int, Class, String, Object) -> MethodHandle);
        let kind = match behavior {
            Behavior::Field(_) => "field",
            Behavior::Invoke(Invoke::Special) => "special",
            Behavior::Invoke(_) => "method",
            Behavior::Construct => "constructor",
        };
        self.call("rimage/rt/invoke/HandleConstants", kind, descriptor)
    }
}
