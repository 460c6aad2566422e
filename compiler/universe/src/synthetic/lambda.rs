//! Generates the class of a lambda or method reference, as `LambdaMetafactory` specifies it.
//!
//! Each call site has its own class. A lambda that captures nothing has a single instance, in a static final field.

use rimage_jdk::{class, descriptor};

use super::assembler::{DUP, int, mirror};
use super::convert::Rules;
use super::{Assembler, Bootstrapped, NO_ARGUMENTS, SiteId};
use crate::classfile::{Behavior, Invoke, MemberRef};
use crate::error::Linked;
use crate::resolve::Site;
use crate::*;
use rimage_classfile::Signature;

// The flags of `altMetafactory`.
const SERIALIZABLE: i32 = 1;
const MARKERS: i32 = 2;
const BRIDGES: i32 = 4;

/// A linked method handle constant that calls a method or a constructor.
pub(super) struct Callee {
    /// The instructions that precede the arguments, which allocate the object for a constructor.
    pub prologue: Vec<Insn>,
    pub call: Insn,
    /// The signature, with the receiver as its first parameter, or with the new object as its result.
    pub signature: Signature,
}

impl Callee {
    pub fn link(universe: &mut Universe, site: &Site, (behavior, member): (Behavior, &MemberRef)) -> Linked<Callee> {
        let mut signature = Signature::parse(&member.descriptor)?;
        let mut prologue = Vec::new();
        let invoke = match behavior {
            Behavior::Construct => {
                prologue = vec![universe.link_new(site, &member.class)?, DUP];
                signature.result = Some(Type::reference(&member.class));
                Invoke::Special
            }
            Behavior::Invoke(Invoke::Static) => Invoke::Static,
            Behavior::Invoke(invoke) => {
                let receiver = if invoke == Invoke::Special { &universe[site.class].name } else { &member.class };
                signature.params.insert(0, Type::reference(receiver));
                invoke
            }
            Behavior::Field(_) => return Err(Failure::BootstrapMethod.because("a field where a method is expected")),
        };
        Ok(Callee { prologue, call: universe.link_invoke(site, invoke, member)?, signature })
    }
}

struct Lambda {
    interfaces: Vec<ClassId>,
    /// The interface method and its bridges.
    methods: Vec<Signature>,
    is_serializable: bool,
}

impl Lambda {
    fn read(universe: &mut Universe, call: &Bootstrapped, interface: &Type) -> Linked<Lambda> {
        let flags = if &*call.method.name == "altMetafactory" { call.int(3)? } else { 0 };
        let mut next = 4;
        let mut counted = |flag: i32| -> Linked<_> {
            if flags & flag == 0 {
                return Ok(0..0);
            }
            let start = next + 1;
            next = start + usize::try_from(call.int(next)?).map_err(|_| call.invalid())?;
            Ok(start..next)
        };
        let (markers, bridges) = (counted(MARKERS)?, counted(BRIDGES)?);
        let mut interfaces = vec![universe.load_type(interface)?];
        for marker in markers {
            let marker = universe.resolve_class(call.site, call.class(marker)?)?;
            interfaces.extend(Some(marker).filter(|marker| !interfaces.contains(marker)));
        }
        call.require(interfaces.iter().all(|&interface| universe.is_interface(interface)))?;
        let (is_serializable, serializable) = (flags & SERIALIZABLE != 0, universe.known().serializable);
        if is_serializable && !interfaces.iter().any(|&interface| universe.is_subtype(interface, serializable)) {
            interfaces.push(serializable);
        }
        let methods = [0].into_iter().chain(bridges).map(|index| call.method_type(index)).collect::<Linked<_>>()?;
        Ok(Lambda { interfaces, methods, is_serializable })
    }
}

/// Links a lambda's call site. Its signature, `factory`, takes the captured values and returns the interface.
pub(super) fn link(universe: &mut Universe, call: &Bootstrapped, factory: Signature, id: SiteId) -> Linked<Insn> {
    let lambda = Lambda::read(universe, call, factory.result.as_ref().ok_or_else(|| call.invalid())?)?;
    let callee = Callee::link(universe, call.site, call.handle(1)?)?;
    let instantiated = call.method_type(2)?;
    let arity = instantiated.params.len();
    call.require(factory.params.len() + arity == callee.signature.params.len())?;
    call.require(lambda.methods.iter().all(|method| method.params.len() == arity))?;

    let name = format!("{}$$Lambda+0x{:08x}{:08x}", call.site.file.name, id.method, id.label);
    let class = universe.define_hidden(&name, call.site.class, lambda.interfaces);
    let captured: Vec<_> = (1..)
        .zip(&factory.params)
        .map(|(n, ty)| universe.add_field(class, format!("arg${n}").into(), ty.clone(), Flags::PRIVATE | Flags::FINAL))
        .collect();
    universe.lay_out(class);
    for method in lambda.methods {
        let proxy = universe.synthesize_member(class, &call.dynamic.name, method.clone(), Flags::PUBLIC, |code| {
            forward(code, &captured, &method, &instantiated, &callee)
        })?;
        universe.mark(proxy, Mark::ForceInline);
    }
    if lambda.is_serializable {
        let signature = Signature { params: Vec::new(), result: Some(Type::reference(class!(Object))) };
        universe.synthesize_member(class, "writeReplace", signature, Flags::PRIVATE | Flags::FINAL, |code| {
            describe(code, call, &factory, &captured)
        })?;
    }
    instantiate(universe, class, &captured, factory)
}

fn forward(
    code: &mut Assembler,
    captured: &[FieldId],
    own: &Signature,
    instantiated: &Signature,
    callee: &Callee,
) -> Linked<()> {
    code.emit(callee.prologue.clone());
    let (for_captured, for_own) = callee.signature.params.split_at(captured.len());
    for (&field, wanted) in captured.iter().zip(for_captured) {
        code.load_argument(0);
        code.emit([Insn::GetField(field)]);
        code.convert(&code.universe[field].ty.clone(), wanted, Rules::Lambda)?;
    }
    for (index, wanted) in for_own.iter().enumerate() {
        code.load_argument(1 + index);
        code.convert(&own.params[index], &instantiated.params[index], Rules::Lambda)?;
        code.convert(&instantiated.params[index], wanted, Rules::Lambda)?;
    }
    code.emit([callee.call.clone()]);
    code.return_as(callee.signature.result.as_ref(), own.result.as_ref(), Rules::Lambda)
}

/// Returns the instruction that replaces the call site, and pushes an instance of the lambda's class.
fn instantiate(universe: &mut Universe, class: ClassId, captured: &[FieldId], factory: Signature) -> Linked<Insn> {
    let own_type = Type::reference(&universe[class].name);
    if captured.is_empty() {
        let instance = universe.add_field(class, "INSTANCE".into(), own_type, Flags::STATIC | Flags::FINAL);
        universe.synthesize_member(class, "<clinit>", NO_ARGUMENTS, Flags::STATIC, |code| {
            code.emit([Insn::New(class), Insn::PutStatic(instance), Insn::Return(None)]);
            Ok(())
        })?;
        return Ok(Insn::GetStatic(instance));
    }
    let signature = Signature { params: factory.params.clone(), result: None };
    let constructor = universe.synthesize_member(class, "<init>", signature, Flags::PRIVATE, |code| {
        for (index, &field) in (1..).zip(captured) {
            code.emit([code.argument(0).load(), code.argument(index).load(), Insn::PutField(field)]);
        }
        code.emit([Insn::Return(None)]);
        Ok(())
    })?;
    let create = universe.synthesize(
        class,
        "create",
        Signature { result: Some(own_type), ..factory },
        Flags::STATIC,
        |code| {
            code.emit([Insn::New(class), DUP]);
            code.load_arguments(..);
            code.emit([Insn::InvokeDirect(constructor), Insn::Return(Some(Kind::Ref))]);
            Ok(())
        },
    )?;
    universe.mark(constructor, Mark::ForceInline);
    universe.mark(create, Mark::ForceInline);
    Ok(Insn::InvokeStatic(create))
}

/// Writes the body of `writeReplace`, which returns the `SerializedLambda` that `$deserializeLambda$` reads back.
fn describe(code: &mut Assembler, call: &Bootstrapped, factory: &Signature, captured: &[FieldId]) -> Linked<()> {
    let (behavior, member) = call.handle(1)?;
    code.allocate(class!(SerializedLambda))?;
    code.emit([mirror(call.site.class)]);
    code.string(factory.result.as_ref().map_or("", |interface| &interface.name));
    code.string(&call.dynamic.name);
    code.string(&call.method_type(0)?.descriptor());
    code.emit([int(behavior.reference_kind().into())]);
    for text in [&*member.class, &member.name, &member.descriptor, &call.method_type(2)?.descriptor()] {
        code.string(text);
    }
    code.array(descriptor!([Object]), captured, |code, &field| {
        code.emit([code.argument(0).load(), Insn::GetField(field)]);
        code.box_if_primitive(&code.universe[field].ty.clone())
    })?;
    code.call(
        class!(SerializedLambda),
        "<init>",
        descriptor!(fn(Class, String, String, String, int, String, String, String, String, [Object])),
    )?;
    code.emit([Insn::Return(Some(Kind::Ref))]);
    Ok(())
}

impl Universe {
    fn define_hidden(&mut self, name: &str, host: ClassId, interfaces: Vec<ClassId>) -> ClassId {
        let nest_host = self[host].nest_host.as_ref().unwrap_or(&self[host].name).clone();
        let id = self.define_synthetic(name, self[host].origin.clone(), interfaces);
        let class = &mut self.classes[id].class;
        (class.is_hidden, class.nest_host) = (true, Some(nest_host));
        id
    }

    /// Makes a class without fields or initializer that implements `java.util.function.Supplier` by calling `method`.
    /// The method must be static and take no arguments. If it returns nothing, the supplier returns null.
    pub fn supplier(&mut self, method: MethodId) -> ClassId {
        let owner = self[method].owner;
        let is_void = self[method].result.is_none();
        let name = format!("{}$$Supplier+{}", self[owner].name, self[method].name);
        self.loaded(&name).unwrap_or_else(|| {
            let interfaces = self.load(class!(Supplier)).into_iter().collect();
            let class = self.define_hidden(&name, owner, interfaces);
            self.lay_out(class);
            let signature = Signature { params: Vec::new(), result: Some(Type::reference(class!(Object))) };
            let get = self.infallible(class, "get", signature, Flags::PUBLIC, |code| {
                code.emit([Insn::InvokeStatic(method)]);
                code.emit(is_void.then_some(Insn::Const(crate::Literal::Null)));
                code.emit([Insn::Return(Some(Kind::Ref))]);
            });
            self.classes[class].class.methods.push(get);
            class
        })
    }
}
