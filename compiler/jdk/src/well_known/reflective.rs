//! The reflective API: the public methods through which a program finds things by name.
//!
//! The analysis registers what their constant arguments name, the simplifier evaluates the `folded` ones at build time,
//! and the agent records calls of the `traced` ones. A method that is not traced calls one that is, or one of the JDK's
//! internal methods that the agent hooks.

use Lookup::*;
use MemberKind::{Constructor, Field, Method};
use Search::{Bound, Declared, Public, Resolved, Special};

/// Numbered as in `rimage.rt.reflect.Member`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MemberKind {
    Field,
    Method,
    Constructor,
}

/// Where a lookup of members searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Search {
    Declared,
    /// Among the public members, including inherited ones.
    Public,
    /// As the JVM resolves a symbolic reference.
    Resolved,
    /// As `Resolved`, for a call that does not dispatch.
    Special,
    /// As `Special`, where the argument is an instance of the class.
    Bound,
}

/// What a method looks up. A number is the index of an argument, where a receiver counts as argument 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lookup {
    ClassByName(u8),
    /// Members of the class in that argument. The method's `String` and `Class[]` parameters, if any, narrow them.
    Members(MemberKind, Search, u8),
    RecordComponents,
    RelatedClasses,
    EnclosingMember,
    Initialize(u8),
    Allocate(u8),
    Proxy(u8),
    Service(u8),
    Resource(u8),
    /// A resource whose name is relative to the receiver's package.
    ClassResource,
    ModuleResource,
    Bundle,
}

#[derive(Debug)]
pub struct Api {
    pub class: &'static str,
    /// Names, each with as much of a descriptor as tells its overloads apart.
    pub methods: &'static [&'static str],
    pub lookup: Lookup,
    pub is_folded: bool,
    pub is_traced: bool,
}

const fn api(class: &'static str, methods: &'static [&'static str], lookup: Lookup) -> Api {
    Api { class, methods, lookup, is_folded: false, is_traced: false }
}

impl Api {
    const fn folded(self) -> Api {
        Api { is_folded: true, ..self }
    }

    const fn traced(self) -> Api {
        Api { is_traced: true, ..self }
    }
}

const CLASS: &str = "java/lang/Class";
const LOADER: &str = "java/lang/ClassLoader";
const LOOKUP: &str = "java/lang/invoke/MethodHandles$Lookup";
const SERVICES: &str = "java/util/ServiceLoader";
const UNSAFE: &str = "jdk/internal/misc/Unsafe";
/// A class file's method handle constants become calls of this class.
const CONSTANTS: &str = "rimage/rt/invoke/HandleConstants";

pub const REFLECTIVE_API: &[Api] = &[
    api(CLASS, &["forName(Ljava/lang/String;"], ClassByName(0)).folded().traced(),
    api(CLASS, &["forName(Ljava/lang/Module;"], ClassByName(1)).traced(),
    api(LOADER, &["loadClass(Ljava/lang/String;)"], ClassByName(1)),
    api(LOOKUP, &["findClass"], ClassByName(1)),
    api(CLASS, &["getField", "getFields"], Members(Field, Public, 0)).traced(),
    api(CLASS, &["getDeclaredField", "getDeclaredFields"], Members(Field, Declared, 0)).traced(),
    api(CLASS, &["getMethod", "getMethods"], Members(Method, Public, 0)).traced(),
    api(CLASS, &["getDeclaredMethod", "getDeclaredMethods"], Members(Method, Declared, 0)).traced(),
    api(CLASS, &["getConstructor", "getConstructors"], Members(Constructor, Public, 0)).traced(),
    api(CLASS, &["getDeclaredConstructor", "getDeclaredConstructors"], Members(Constructor, Declared, 0)).traced(),
    api(CLASS, &["newInstance"], Members(Constructor, Declared, 0)),
    api(CLASS, &["getRecordComponents"], RecordComponents).traced(),
    api(CLASS, &["getDeclaredClasses", "getPermittedSubclasses"], RelatedClasses).traced(),
    api(CLASS, &["getClasses", "getNestMembers"], RelatedClasses),
    api(CLASS, &["getEnclosingMethod", "getEnclosingConstructor"], EnclosingMember).traced(),
    api(LOOKUP, &["findStatic", "findVirtual"], Members(Method, Resolved, 1)),
    api(LOOKUP, &["findSpecial"], Members(Method, Special, 1)),
    api(LOOKUP, &["bind"], Members(Method, Bound, 1)),
    api(LOOKUP, &["findConstructor"], Members(Constructor, Declared, 1)),
    api(LOOKUP, &["findGetter", "findSetter", "findStaticGetter", "findStaticSetter"], Members(Field, Resolved, 1)),
    api(LOOKUP, &["findVarHandle", "findStaticVarHandle"], Members(Field, Resolved, 1)).folded(),
    api(CONSTANTS, &["method"], Members(Method, Resolved, 2)),
    api(CONSTANTS, &["special"], Members(Method, Special, 2)),
    api(CONSTANTS, &["constructor"], Members(Constructor, Declared, 2)),
    api(CONSTANTS, &["field"], Members(Field, Resolved, 2)),
    api(UNSAFE, &["objectFieldOffset(Ljava/lang/Class;"], Members(Field, Declared, 1)).folded(),
    api(LOOKUP, &["ensureInitialized"], Initialize(1)).folded().traced(),
    api(UNSAFE, &["ensureClassInitialized"], Initialize(1)).folded(),
    api(UNSAFE, &["allocateInstance"], Allocate(1)),
    api("sun/misc/Unsafe", &["allocateInstance"], Allocate(1)).traced(),
    api("java/lang/reflect/Proxy", &["newProxyInstance(Ljava/lang/ClassLoader;", "getProxyClass"], Proxy(1)).traced(),
    api(SERVICES, &["load(Ljava/lang/Class;", "loadInstalled"], Service(0)),
    api(SERVICES, &["load(Ljava/lang/ModuleLayer;"], Service(1)),
    api(LOADER, &["getResource", "getResources"], Resource(1)).traced(),
    api(LOADER, &["getResourceAsStream", "resources"], Resource(1)),
    api(LOADER, &["getSystemResource", "getSystemResources", "getSystemResourceAsStream"], Resource(0)),
    // A substitution adds these overrides.
    api("jdk/internal/loader/BuiltinClassLoader", &["getResource", "getResources", "getResourceAsStream"], Resource(1)),
    api("java/net/URLClassLoader", &["getResourceAsStream"], Resource(1)),
    api(CLASS, &["getResource", "getResourceAsStream"], ClassResource).traced(),
    api("java/lang/Module", &["getResourceAsStream"], ModuleResource).traced(),
    api("java/util/ResourceBundle", &["getBundle"], Bundle),
];
