//! Links the call sites and constants whose bootstrap method the compiler does not know. The method runs on their first
//! use at run time, and a `rimage.rt.invoke.Linkage` keeps the outcome.

use rimage_jdk::{class, descriptor};

use super::assembler::{DUP, mirror};
use super::convert::Rules;
use super::{Assembler, Bootstrapped, SiteId};
use crate::classfile::MemberRef;
use crate::error::Linked;
use crate::*;
use rimage_classfile::Signature;

const LINKAGE: &str = "rimage/rt/invoke/Linkage";

impl Universe {
    pub(super) fn link_unknown_call_site(&mut self, call: &Bootstrapped, id: SiteId) -> Linked<Insn> {
        let signature = Signature::parse(&call.dynamic.descriptor)?;
        let name = format!("{}$$CallSite${}${}", call.site.file.name, id.method, id.label);
        self.shared_call(&name, &name.replace('/', "_"), signature.clone(), |code| {
            code.linkage(call, &name, 0, |code| code.method_type(&signature))?;
            code.call(LINKAGE, "target", descriptor!(fn() -> MethodHandle))?;
            code.load_arguments(..);
            let invoke = MemberRef {
                name: "invokeExact".into(),
                descriptor: signature.descriptor().into(),
                ..call.method.clone()
            };
            let invoke = code.universe.link_handle_call(&invoke)?;
            code.emit([invoke, Insn::Return(signature.result.as_ref().map(Type::kind))]);
            Ok(())
        })
    }

    pub(super) fn link_unknown_constant(&mut self, call: &Bootstrapped, index: u16, depth: u32) -> Linked<Insn> {
        let ty = Type::parse(&call.dynamic.descriptor)?;
        let name = format!("{}$$Constant${index}", call.site.file.name);
        let signature = Signature { params: Vec::new(), result: Some(ty.clone()) };
        self.shared_call(&name, &name.replace('/', "_"), signature, |code| {
            code.linkage(call, &name, depth, |code| code.universe.load_type(&ty).map(|it| code.emit([mirror(it)])))?;
            code.call(LINKAGE, "value", descriptor!(fn() -> Object))?;
            code.return_unboxed(Some(&ty))
        })
    }
}

impl Assembler<'_> {
    /// Pushes the named `Linkage`, after running its bootstrap method if needed. `push_type` pushes a `MethodType` or a
    /// `Class`.
    fn linkage(
        &mut self,
        call: &Bootstrapped,
        name: &str,
        depth: u32,
        push_type: impl FnOnce(&mut Self) -> Linked<()>,
    ) -> Linked<()> {
        let (site, linked) = (call.site, self.label());
        let origin = self.universe[site.class].origin.clone();
        let linkage = self.universe.named_constant(name.into(), origin, Type::reference(LINKAGE), |code| {
            code.allocate(LINKAGE)?;
            code.call(LINKAGE, "<init>", "()V")
        })?;
        self.emit([linkage, DUP]);
        self.call(LINKAGE, "isPending", "()Z")?;
        self.emit([Insn::IfZero(Kind::Int, Cond::Eq, linked), DUP]);
        let bootstrap = self.universe.link_constant(site, call.handle_index, depth)?;
        self.emit([bootstrap, mirror(site.class)]);
        self.string(&call.dynamic.name);
        push_type(self)?;
        self.array(descriptor!([Object]), call.arguments, |code, &argument| {
            let push = code.universe.link_constant(site, argument, depth + 1)?;
            code.emit([push]);
            let ty = site.file.pool.get(argument).ty().ok_or_else(|| call.invalid())?;
            code.convert(&ty, &Type::reference(class!(Object)), Rules::Handle)
        })?;
        self.call(LINKAGE, "link", descriptor!(fn(MethodHandle, Class, String, Object, [Object])))?;
        self.bind(linked);
        Ok(())
    }
}
