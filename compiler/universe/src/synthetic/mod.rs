//! Generates methods and classes that no class file holds. They give `invokedynamic`, `VarHandle`s, class
//! initialization and the launch of `main` ordinary bodies, so that no later stage needs to know of those features.
//!
//! Every synthetic method is hidden from stack traces.

mod assembler;
mod bootstraps;
mod c_intrinsics;
mod c_members;
mod concat;
mod constants;
mod convert;
pub(crate) mod entry_points;
mod instructions;
mod invokers;
mod lambda;
mod launch;
mod method_handle;
mod native;
mod open;
mod records;
mod reflection;
mod switches;
mod var_handle;

use std::sync::Arc;

pub(crate) use assembler::Assembler;
pub use invokers::{INVOKER, Invocation};
pub use open::CALL_ENTRY;
use rimage_jdk::member;
use rustc_hash::FxHashMap;
pub use var_handle::segment_accessors;

use crate::classfile::{Behavior, Constant, Dynamic, MemberRef};
use crate::error::Linked;
use crate::resolve::Site;
use crate::universe::Body;
use crate::*;
use rimage_classfile::Signature;

/// The class that owns the static synthetic methods. It has no initializer, so calling one of them initializes nothing.
const HOLDER: &str = "rimage/rt/Synthetic";

#[derive(Default)]
pub(crate) struct Synthetics {
    initializers: FxHashMap<ClassId, MethodId>,
    /// The holder's methods that several sites share, by name.
    shared: FxHashMap<String, MethodId>,
    /// The field that holds a computed constant, by the name of its class.
    constants: FxHashMap<Name, Linked<FieldId>>,
    /// The copies of caller-sensitive methods, by original and caller.
    bound: FxHashMap<(MethodId, ClassId), MethodId>,
    /// The synthetic methods for the access modes of `VarHandle`, by name and call site descriptor.
    access_modes: FxHashMap<(Name, Name), MethodId>,
}

/// Identifies an instruction within its class file, independently of the order in which methods are linked.
#[derive(Clone, Copy)]
pub(crate) struct SiteId {
    pub method: u32,
    pub label: Label,
}

/// A dynamic call site or constant, with its bootstrap method looked up.
struct Bootstrapped<'a> {
    site: &'a Site,
    dynamic: &'a Dynamic,
    method: &'a MemberRef,
    /// The constant pool index of the bootstrap method's handle. `arguments` are pool indices too.
    handle_index: u16,
    arguments: &'a [u16],
}

impl<'a> Bootstrapped<'a> {
    fn new(site: &'a Site, dynamic: &'a Dynamic) -> Linked<Bootstrapped<'a>> {
        let entry = site.file.bootstraps.get(usize::from(dynamic.bootstrap));
        match entry.map(|entry| (site.file.pool.get(entry.method), entry)) {
            Some((Constant::MethodHandle(_, method), entry)) => {
                Ok(Bootstrapped { site, dynamic, method, handle_index: entry.method, arguments: &entry.arguments })
            }
            _ => Err(Failure::BootstrapMethod.because("the class file lacks the bootstrap method")),
        }
    }

    fn invalid(&self) -> LinkError {
        let MemberRef { class, name, .. } = self.method;
        Failure::BootstrapMethod.because(format!("invalid arguments for {}.{name}", class.replace('/', ".")))
    }

    fn require(&self, condition: bool) -> Linked<()> {
        if condition { Ok(()) } else { Err(self.invalid()) }
    }

    fn argument(&self, index: usize) -> &'a Constant {
        self.site.file.pool.get(self.arguments.get(index).copied().unwrap_or(0))
    }

    fn int(&self, index: usize) -> Linked<i32> {
        let Constant::Number(Number::Int(value)) = self.argument(index) else { return Err(self.invalid()) };
        Ok(*value)
    }

    fn string(&self, index: usize) -> Linked<&'a [u16]> {
        let Constant::String(text) = self.argument(index) else { return Err(self.invalid()) };
        Ok(text)
    }

    fn class(&self, index: usize) -> Linked<&'a Name> {
        let Constant::Class(name) = self.argument(index) else { return Err(self.invalid()) };
        Ok(name)
    }

    fn method_type(&self, index: usize) -> Linked<Signature> {
        let Constant::MethodType(descriptor) = self.argument(index) else { return Err(self.invalid()) };
        Ok(Signature::parse(descriptor)?)
    }

    fn handle(&self, index: usize) -> Linked<(Behavior, &'a MemberRef)> {
        let Constant::MethodHandle(behavior, member) = self.argument(index) else { return Err(self.invalid()) };
        Ok((*behavior, member))
    }
}

impl Universe {
    /// Links `invokedynamic`. For the bootstrap methods that javac uses, it generates here what they would at run time.
    pub(crate) fn link_call_site(&mut self, site: &Site, id: SiteId, dynamic: &Dynamic) -> Linked<Insn> {
        let call = Bootstrapped::new(site, dynamic)?;
        let signature = Signature::parse(&dynamic.descriptor)?;
        let lower = match (&*call.method.class, &*call.method.name) {
            member!(LambdaMetafactory.{metafactory, altMetafactory}) => {
                return lambda::link(self, &call, signature, id);
            }
            member!(StringConcatFactory.{makeConcat, makeConcatWithConstants}) => concat::lower,
            member!(ObjectMethods.bootstrap) => records::lower,
            member!(SwitchBootstraps.{typeSwitch, enumSwitch}) => switches::lower,
            _ => return self.link_unknown_call_site(&call, id),
        };
        let name = format!("{}${}${}${}", dynamic.name, site.file.name.replace('/', "_"), id.method, id.label);
        let holder = self.holder();
        let method =
            self.synthesize(holder, &name, signature.clone(), Flags::STATIC, |code| lower(code, &call, &signature))?;
        // Each such method has a single caller. A concatenation is too much code to copy wherever that caller is
        // inlined.
        if !call.method.name.starts_with("makeConcat") {
            self.mark(method, Mark::ForceInline);
        }
        Ok(Insn::InvokeStatic(method))
    }

    /// Returns a call of a static synthetic method, which `write` generates once for each key.
    fn shared_call(
        &mut self,
        key: &str,
        name: &str,
        signature: Signature,
        write: impl FnOnce(&mut Assembler) -> Linked<()>,
    ) -> Linked<Insn> {
        if !self.synthetics.shared.contains_key(key) {
            let holder = self.holder();
            let method = self.synthesize(holder, name, signature, Flags::STATIC, write)?;
            self.synthetics.shared.insert(key.into(), method);
        }
        Ok(Insn::InvokeStatic(self.synthetics.shared[key]))
    }

    fn holder(&mut self) -> ClassId {
        self.loaded(HOLDER).unwrap_or_else(|| {
            let holder = self.define_synthetic(HOLDER, Origin::Runtime, Vec::new());
            self.lay_out(holder);
            holder
        })
    }

    fn define_synthetic(&mut self, name: &str, origin: Origin, interfaces: Vec<ClassId>) -> ClassId {
        let class = Class::bare(name, Shape::Instance, Flags::FINAL | Flags::SYNTHETIC, origin);
        self.define(Class { superclass: Some(self.known().object), interfaces, ..class }, None)
    }

    fn mark(&mut self, method: MethodId, mark: Mark) {
        self.methods[method].method.marks.add(mark);
    }

    /// Makes a method that `owner` does not list, so that no lookup finds it.
    fn synthesize(
        &mut self,
        owner: ClassId,
        name: &str,
        signature: Signature,
        flags: Flags,
        write: impl FnOnce(&mut Assembler) -> Linked<()>,
    ) -> Linked<MethodId> {
        let method = self.new_method(owner, name, signature, flags | Flags::SYNTHETIC, Body::Abstract);
        self.write_body(method, write).map(|()| method)
    }

    fn write_body(&mut self, method: MethodId, write: impl FnOnce(&mut Assembler) -> Linked<()>) -> Linked<()> {
        let mut code = Assembler::for_method(self, method);
        write(&mut code)?;
        let code = code.finish();
        self.set_body(method, code);
        Ok(())
    }

    fn set_body(&mut self, method: MethodId, code: Code) {
        self.methods[method].body = Body::Synthetic(Arc::new(code));
        self.mark(method, Mark::Hidden);
    }

    /// Makes a method that lookups in `owner` find.
    fn synthesize_member(
        &mut self,
        owner: ClassId,
        name: &str,
        signature: Signature,
        flags: Flags,
        write: impl FnOnce(&mut Assembler) -> Linked<()>,
    ) -> Linked<MethodId> {
        let method = self.synthesize(owner, name, signature, flags, write)?;
        self.classes[owner].class.methods.push(method);
        Ok(method)
    }
}

const NO_ARGUMENTS: Signature = Signature { params: Vec::new(), result: None };
