//! The JDK's methods through which a program finds things by name, and the facts that a call of each gives.
//!
//! A hook runs before its method, so a lookup that fails is recorded too.

use std::ffi::CStr;
use std::slice::from_ref;
use std::sync::LazyLock;

use rimage_jdk::well_known::reflective::{Api, Lookup, REFLECTIVE_API};
use rimage_recording::{Fact, Flag, Type, Use, literal_glob};

use crate::callers::Audience;
use crate::jvm::Object;
use crate::names::{self, Vm};

/// Two of the hooked method's arguments.
pub type Arguments<'a> = [Option<Object<'a>>; 2];

type Handler = for<'a> fn(Vm<'a>, Arguments<'a>) -> Option<Vec<Fact>>;

/// Some calls are too frequent to see each, unless it matters who makes them.
#[derive(Clone, Copy, PartialEq)]
pub enum Uses {
    First,
    Every,
}

#[derive(Clone, Copy)]
pub struct Hook {
    pub class: &'static str,
    /// Names, each with as much of a descriptor as tells its overloads apart.
    pub methods: &'static [&'static str],
    /// The local variables that become the handler's arguments.
    pub locals: &'static [u8],
    pub handler: Handler,
    pub audience: Audience,
    /// `None` if the hook is always there.
    pub only_for: Option<Uses>,
}

const fn hook(class: &'static str, methods: &'static [&str], locals: &'static [u8], handler: Handler) -> Hook {
    Hook { class, methods, locals, handler, audience: Audience::Usual, only_for: None }
}

impl Hook {
    const fn only_for(self, uses: Uses) -> Hook {
        Hook { only_for: Some(uses), ..self }
    }

    const fn audience(self, audience: Audience) -> Hook {
        Hook { audience, ..self }
    }

    pub fn matches(&self, name: &str, descriptor: &str) -> bool {
        let mut rests = self.methods.iter().filter_map(|method| method.strip_prefix(name));
        rests.any(|rest| rest.is_empty() || rest.starts_with('(') && descriptor.starts_with(rest))
    }
}

const CLASS: &str = "java/lang/Class";
const LOADER: &str = "java/lang/ClassLoader";
const LOOKUP: &str = "java/lang/invoke/MethodHandles$Lookup";
const METHOD: &str = "java/lang/reflect/Method";
const CONSTRUCTOR: &str = "java/lang/reflect/Constructor";
const FIELD: &str = "java/lang/reflect/Field";
const ARRAY: &str = "java/lang/reflect/Array";
const UNSAFE: &str = "jdk/internal/misc/Unsafe";
const STREAM_CLASS: &str = "java/io/ObjectStreamClass";

/// The hooks of the reflective API's traced methods, and then the others.
pub static HOOKS: LazyLock<Vec<Hook>> = LazyLock::new(|| {
    REFLECTIVE_API.iter().filter(|api| api.is_traced).map(hook_of).chain(INTERNAL_HOOKS.iter().copied()).collect()
});

fn hook_of(api: &'static Api) -> Hook {
    let (locals, handler): (&[u8], Handler) = match &api.lookup {
        Lookup::ClassByName(name) => (from_ref(name), class_by_name),
        Lookup::Members(.., class) | Lookup::Initialize(class) | Lookup::Service(class) => (from_ref(class), query),
        Lookup::RecordComponents | Lookup::RelatedClasses => (&[0], query),
        Lookup::EnclosingMember => (&[0], enclosing_class),
        Lookup::Allocate(class) => (from_ref(class), allocation),
        Lookup::Proxy(interfaces) => (from_ref(interfaces), proxy),
        Lookup::Resource(name) => (from_ref(name), loader_resource),
        Lookup::ClassResource => (&[0, 1], class_resource),
        Lookup::ModuleResource => (&[0, 1], module_resource),
        Lookup::Bundle => unreachable!("the hook of getBundleImpl also knows the caller's module"),
    };
    hook(api.class, api.methods, locals, handler)
}

/// Hooks of the JDK's internal methods, and hooks that need more than the reflective API's table says.
const INTERNAL_HOOKS: &[Hook] = &[
    hook(LOADER, &["loadClass(Ljava/lang/String;)"], &[1], class_by_name).audience(Audience::ExplicitLoad),
    hook(CLASS, &["getNestMembers"], &[0], nest_host),
    hook(METHOD, &["acquireMethodAccessor"], &[0], member).only_for(Uses::First),
    hook(METHOD, &["invoke"], &[0], member).only_for(Uses::Every),
    hook(CONSTRUCTOR, &["acquireConstructorAccessor"], &[0], member).only_for(Uses::First),
    hook(CONSTRUCTOR, &["newInstanceWithCaller"], &[0], member).only_for(Uses::Every),
    hook(FIELD, &["acquireFieldAccessor", "acquireOverrideFieldAccessor"], &[0], member).only_for(Uses::First),
    hook(FIELD, &["getFieldAccessor", "getOverrideFieldAccessor"], &[0], member).only_for(Uses::Every),
    hook(ARRAY, &["newInstance(Ljava/lang/Class;I"], &[0], array).audience(Audience::Application),
    hook(ARRAY, &["newInstance(Ljava/lang/Class;[I"], &[0, 1], array).audience(Audience::Application),
    hook(LOOKUP, &["resolveOrFail(BLjava/lang/Class;"], &[2], query),
    hook(LOOKUP, &["getDirectMethodCommon", "getDirectFieldCommon"], &[3], member),
    hook(LOOKUP, &["getDirectConstructorCommon"], &[2], member),
    hook(LOOKUP, &["getFieldVarHandleCommon"], &[4], member),
    hook(UNSAFE, &["objectFieldOffset(Ljava/lang/reflect/", "staticFieldOffset", "staticFieldBase"], &[1], member),
    hook(UNSAFE, &["objectFieldOffset(Ljava/lang/Class;"], &[1, 2], field_by_name),
    hook("jdk/internal/reflect/ReflectionFactory", &["generateConstructor"], &[1, 2], borrowed_constructor),
    hook(STREAM_CLASS, &["<init>(Ljava/lang/Class;)"], &[1], serialization)
        .only_for(Uses::First)
        .audience(Audience::Anyone),
    hook(STREAM_CLASS, &["lookup(Ljava/lang/Class;Z"], &[0], serialization)
        .only_for(Uses::Every)
        .audience(Audience::Anyone),
    hook("java/util/ServiceLoader", &["newLookupIterator"], &[0], service),
    hook("java/util/ServiceLoader", &["getConstructor"], &[0, 1], provider),
    hook("java/util/ResourceBundle", &["getBundleImpl(Ljava/lang/Module;Ljava/lang/Module;"], &[1, 2], bundle),
];

pub fn type_named(binary_name: &str) -> Option<Type> {
    Type::of_binary_name(binary_name).filter(|_| !names::is_proxy(binary_name))
}

fn class_by_name(vm: Vm, [name, _]: Arguments) -> Option<Vec<Fact>> {
    Some(vec![Fact::Type(type_named(&vm.jni.text(name?)?)?, Use::Query)])
}

fn query<'a>(vm: Vm<'a>, [class, _]: Arguments<'a>) -> Option<Vec<Fact>> {
    Some(vec![vm.fact(class?, Use::Query)?])
}

fn query_related<'a>(vm: Vm<'a>, class: Object<'a>, getter: &CStr) -> Option<Vec<Fact>> {
    query(vm, [vm.jni.get(class, getter, c"()Ljava/lang/Class;"), None])
}

/// Only a local class has a method around it.
fn enclosing_class<'a>(vm: Vm<'a>, [class, _]: Arguments<'a>) -> Option<Vec<Fact>> {
    vm.jni.get(class?, c"getEnclosingMethod0", c"()[Ljava/lang/Object;")?;
    query_related(vm, class?, c"getEnclosingClass")
}

fn nest_host<'a>(vm: Vm<'a>, [class, _]: Arguments<'a>) -> Option<Vec<Fact>> {
    query_related(vm, class?, c"getNestHost")
}

fn member<'a>(vm: Vm<'a>, [member, _]: Arguments<'a>) -> Option<Vec<Fact>> {
    Some(vec![vm.member(member?)?])
}

fn field_by_name<'a>(vm: Vm<'a>, [class, name]: Arguments<'a>) -> Option<Vec<Fact>> {
    Some(vec![vm.fact(class?, Use::Field(vm.jni.text(name?)?))?])
}

pub fn array<'a>(vm: Vm<'a>, [component, lengths]: Arguments<'a>) -> Option<Vec<Fact>> {
    let Type::Named(component) = vm.type_of(component?)? else { return None };
    let dimensions = lengths.map_or(Some(1), |lengths| vm.jni.count_ints(lengths)).filter(|&count| count <= 255)?;
    Some(vec![Fact::Type(Type::Named(component + &"[]".repeat(dimensions)), Use::Query)])
}

pub fn allocation<'a>(vm: Vm<'a>, [class, _]: Arguments<'a>) -> Option<Vec<Fact>> {
    Some(vec![vm.fact(class?, Use::Flag(Flag::UnsafeAllocated))?])
}

/// `sun.reflect.ReflectionFactory` makes an instance with the constructor of a superclass.
fn borrowed_constructor<'a>(vm: Vm<'a>, [class, constructor]: Arguments<'a>) -> Option<Vec<Fact>> {
    Some(vec![vm.fact(class?, Use::Flag(Flag::UnsafeAllocated))?, vm.member(constructor?)?])
}

fn proxy<'a>(vm: Vm<'a>, [interfaces, _]: Arguments<'a>) -> Option<Vec<Fact>> {
    Some(vec![Fact::Type(Type::Proxy(vm.names_of(interfaces?)?), Use::Query)])
}

/// A stream also describes the classes that it only names.
fn serialization<'a>(vm: Vm<'a>, [class, _]: Arguments<'a>) -> Option<Vec<Fact>> {
    let marker = vm.jni.find_class(c"java/io/Serializable")?;
    vm.jni.is_subtype(vm.jni.as_class(class?)?, marker).then_some(())?;
    Some(vec![vm.fact(class?, Use::Flag(Flag::Serializable))?])
}

fn service<'a>(vm: Vm<'a>, [loader, _]: Arguments<'a>) -> Option<Vec<Fact>> {
    query(vm, [vm.jni.field(loader?, c"service", c"Ljava/lang/Class;"), None])
}

/// A provider of the program's makes its service matter, even if only the JDK asks for that.
fn provider<'a>(vm: Vm<'a>, [loader, provider]: Arguments<'a>) -> Option<Vec<Fact>> {
    Some([service(vm, [loader, None])?, query(vm, [provider, None])?].concat())
}

fn resource(module: Option<String>, path: &str) -> Option<Vec<Fact>> {
    let mut levels = Vec::new();
    for level in path.split('/').filter(|level| !["", "."].contains(level)) {
        if level == ".." {
            levels.pop()?;
        } else {
            levels.push(level);
        }
    }
    Some(vec![Fact::Resource { module, glob: literal_glob(&levels.join("/")) }])
}

/// No loader finds a name that starts with a slash.
fn loader_resource(vm: Vm, [name, _]: Arguments) -> Option<Vec<Fact>> {
    resource(None, &vm.jni.text(name?).filter(|name| !name.starts_with('/'))?)
}

fn class_resource<'a>(vm: Vm<'a>, [class, name]: Arguments<'a>) -> Option<Vec<Fact>> {
    let module = vm.own_name(vm.jni.field(class?, c"module", c"Ljava/lang/Module;")?);
    let (class, name) = (vm.name_of(class?)?, vm.jni.text(name?)?);
    let package = class.rsplit_once('.').filter(|_| !name.starts_with('/')).map_or("", |(package, _)| package);
    resource(module, &format!("{}/{name}", package.replace('.', "/")))
}

fn module_resource(vm: Vm, [module, name]: Arguments) -> Option<Vec<Fact>> {
    resource(vm.own_name(module?), &vm.jni.text(name?)?)
}

fn bundle(vm: Vm, [module, name]: Arguments) -> Option<Vec<Fact>> {
    Some(vec![Fact::Bundle { module: vm.own_name(module?), name: vm.jni.text(name?)? }])
}
