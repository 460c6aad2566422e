//! Links calls of a `VarHandle`'s access modes.
//!
//! A call site becomes a virtual call of a synthetic method of `VarHandle`, one for each mode and descriptor. The
//! method's override in a handle's class adapts the arguments, and calls the static method that implements the mode in
//! that class of the JDK. For a constant handle all of this inlines down to one `Unsafe` operation.

use rimage_jdk::{class, descriptor};

use super::Assembler;
use super::assembler::mirror;
use super::convert::Rules;
use crate::classfile::{Invoke, MemberRef};
use crate::error::Linked;
use crate::resolve::{Site, unsupported};
use crate::universe::Body;
use crate::*;
use rimage_classfile::Signature;

impl Universe {
    /// Links a call of a signature polymorphic method (JVMS 2.9.3). Returns `None` for any other method.
    pub(crate) fn link_polymorphic(
        &mut self,
        site: &Site,
        invoke: Invoke,
        named: ClassId,
        member: &MemberRef,
    ) -> Linked<Option<Insn>> {
        let is_polymorphic = |&method: &MethodId| {
            let Method { name, flags, .. } = &self[method];
            *name == member.name && flags.has(Flags::NATIVE) && flags.has(Flags::VARARGS)
        };
        let mut owners = self
            .superclasses(named)
            .filter(|&class| matches!(&*self[class].name, class!(VarHandle) | class!(MethodHandle)));
        let Some(owner) = owners.find(|&class| self[class].methods.iter().any(is_polymorphic)) else { return Ok(None) };
        if *self[owner].name == *class!(MethodHandle) {
            return match &*member.name {
                "invoke" | "invokeExact" | "invokeBasic" => self.link_handle_call(member).map(Some),
                other => Err(self.warn(site, unsupported(&format!("MethodHandle.{other}")))),
            };
        }
        if invoke != Invoke::Virtual {
            return Ok(None);
        }
        let key = (member.name.clone(), member.descriptor.clone());
        if !self.synthetics.access_modes.contains_key(&key) {
            let flags = Flags::PUBLIC | Flags::ABSTRACT | Flags::SYNTHETIC;
            let mode =
                self.new_method(owner, &member.name, Signature::parse(&member.descriptor)?, flags, Body::Abstract);
            self.synthetics.access_modes.insert(key.clone(), mode);
        }
        Ok(Some(Insn::InvokeVirtual(self.synthetics.access_modes[&key])))
    }

    pub fn is_access_mode(&self, method: MethodId) -> bool {
        let Method { owner, flags, .. } = &self[method];
        flags.has(Flags::SYNTHETIC) && flags.has(Flags::ABSTRACT) && *self[*owner].name == *class!(VarHandle)
    }

    pub(crate) fn adapt_access_mode(&mut self, handle: ClassId, mode: MethodId) -> Linked<MethodId> {
        let (name, signature) = (self[mode].name.clone(), self.signature(mode));
        let adapter = self.synthesize(handle, &name, signature.clone(), Flags::PUBLIC, |code| {
            match &*code.universe[handle].name {
                class!(LazyInitializingVarHandle) => forward_to_target(code, mode),
                class!(IndirectVarHandle) => code.access_through_handles(&name, &signature),
                class!(SegmentVarHandle) => dispatch_on_form(code, &name, &signature),
                _ => call_implementation(code, handle, &name, &signature),
            }
        })?;
        self.mark(adapter, Mark::Unfolded);
        if &*self[handle].name != class!(SegmentVarHandle) {
            self.mark(adapter, Mark::ForceInline);
        }
        Ok(adapter)
    }
}

/// Forwards to a lazy handle's target. It first initializes the field's class, with a call that folds if the handle is
/// constant.
fn forward_to_target(code: &mut Assembler, mode: MethodId) -> Linked<()> {
    code.call(class!(Unsafe), "getUnsafe", descriptor!(fn() -> Unsafe))?;
    code.own_field(class!(LazyInitializingVarHandle), "refc")?;
    code.call(class!(Unsafe), "ensureClassInitialized", descriptor!(fn(Class)))?;
    code.own_field(class!(LazyInitializingVarHandle), "target")?;
    code.load_arguments(1..);
    code.emit([Insn::InvokeVirtual(mode), Insn::Return(code.universe[mode].result_kind())]);
    Ok(())
}

/// Returns the classes that implement the access modes of memory segments' handles. A handle's form names one of them.
pub fn segment_accessors() -> impl Iterator<Item = String> {
    let wide = ["Ints", "Longs", "Doubles", "Floats", "Shorts", "Chars"].into_iter();
    let names =
        wide.flat_map(|name| [format!("{name}Aligned"), name.into()]).chain(["Bytes".into(), "Booleans".into()]);
    names.map(|name| format!("{}SegmentAs{name}", class!(VarHandle)))
}

fn dispatch_on_form(code: &mut Assembler, mode: &str, site: &Signature) -> Linked<()> {
    let form = code.universe.load(class!(VarForm))?;
    let field =
        code.universe.declared_field(form, "implClass").ok_or_else(|| Failure::NoSuchField.because("implClass"))?;
    for name in segment_accessors() {
        let (class, next) = (code.universe.load(&name)?, code.label());
        code.own_field(class!(VarHandle), "vform")?;
        code.emit([Insn::GetField(field), mirror(class), Insn::If(Kind::Ref, Cond::Ne, next)]);
        // The call site may be ill-typed for this class and right for the handle's actual class, so fail only this
        // branch.
        if let Err(error) = code.all_or_nothing(|code| call_implementation(code, class, mode, site)) {
            code.fail(&error);
        }
        code.bind(next);
    }
    code.fail(&unsupported("this VarHandle of a memory segment"));
    Ok(())
}

fn call_implementation(code: &mut Assembler, handle: ClassId, mode: &str, site: &Signature) -> Linked<()> {
    let universe = &*code.universe;
    let methods = universe.superclasses(handle).flat_map(|class| &universe[class].methods).copied();
    let overloads = methods.filter(|&method| universe[method].is_static() && *universe[method].name == *mode);
    // Take the shortest overload. Only the JDK's adapters call the one that takes a segment's second offset.
    let implementation = overloads.min_by_key(|&method| universe[method].params.len());
    let implementation = implementation.ok_or_else(|| Failure::UnsupportedOperation.because(mode))?;
    let Signature { params, result } = universe.signature(implementation);
    if params.len() != 1 + site.params.len() {
        let (wanted, given) = (params.len() - 1, site.params.len());
        return Err(Failure::WrongMethodType.because(format!("{mode} takes {wanted} arguments here, not {given}")));
    }
    code.universe.mark(implementation, Mark::Unfolded);
    check_exact_type(code, mode, site)?;
    code.load_argument(0);
    for (index, given) in (1..).zip(&site.params) {
        code.load_argument(index);
        code.convert(given, &params[index], Rules::Handle)?;
    }
    code.emit([Insn::InvokeStatic(implementation)]);
    code.return_as(result.as_ref(), site.result.as_ref(), Rules::Handle)
}

/// Emits the check that a handle made by `withInvokeExactBehavior` is called with exactly its own type.
fn check_exact_type(code: &mut Assembler, mode: &str, site: &Signature) -> Linked<()> {
    let fine = code.label();
    code.own_field(class!(VarHandle), "exact")?;
    code.emit([Insn::IfZero(Kind::Int, Cond::Eq, fine), code.argument(0).load()]);
    code.string(mode);
    code.string(&site.descriptor());
    let descriptor = descriptor!(fn(VarHandle, String, String) -> boolean);
    code.call("rimage/rt/invoke/ExactHandles", "hasType", descriptor)?;
    code.emit([Insn::IfZero(Kind::Int, Cond::Ne, fine)]);
    code.fail(
        &Failure::WrongMethodType
            .because(format!("the handle's method type is not that of {}", site.external_name(mode))),
    );
    code.bind(fine);
    Ok(())
}
