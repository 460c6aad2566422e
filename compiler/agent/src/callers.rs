//! Walks the stack to find the code that is responsible for a reflective lookup.

use std::collections::HashMap;
use std::sync::{Arc, RwLock};

use rimage_classfile::layout::{Pool, Reader};

use crate::jdk::Jdk;
use crate::jvm::{Frame, MethodId};
use crate::names::{self, Vm};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Any code that is not the JDK's.
    Application,
    /// JDK code that looks up what its caller passes to it. The lookup is attributed to that caller.
    Broker,
    /// JDK code that no image runs, or whose lookups the build finds without metadata.
    Machinery,
    /// The rest of the JDK. Its lookups are recorded only if they name the program's classes or resources.
    Library,
}

/// Selects the callers for which the calls of a hooked method are recorded.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    /// The caller's [`Role`] decides.
    Usual,
    /// As `Usual`, but calls that the JVM makes on a class loader to link a class are ignored.
    ExplicitLoad,
    /// Only the application's calls count. This suits array creation, since the JDK only creates arrays of types that
    /// it is given.
    Application,
    /// The JDK's calls count too. This suits serialization, which needs metadata even for the JDK's own classes.
    Anyone,
    /// The method is a JNI function. Calls from the JDK's own native code are ignored.
    NativeCode,
}

/// The roles of the JDK's methods. A method has the role of the first row that is a prefix of `class#method`.
const ROLES: &[(&str, Role)] = &[
    ("java.lang.Class#getEnumConstantsShared", Role::Machinery),
    ("java.lang.Class#", Role::Broker),
    ("java.lang.ClassLoader#", Role::Broker),
    ("java.lang.Module#getResourceAsStream", Role::Broker),
    ("java.lang.Module#", Role::Machinery),
    ("java.lang.constant.", Role::Broker),
    ("java.lang.invoke.MethodHandles$Lookup#", Role::Broker),
    ("java.lang.invoke.MethodHandles#reflectAs", Role::Broker),
    ("java.lang.invoke.MethodHandle#invokeWithArguments", Role::Broker),
    ("java.lang.invoke.MethodType#fromMethodDescriptorString", Role::Broker),
    ("java.lang.invoke.MethodType#fromDescriptor", Role::Broker),
    ("java.lang.invoke.ConstantBootstraps#", Role::Broker),
    ("java.lang.invoke.LambdaForm$", Role::Broker),
    ("java.lang.invoke.DirectMethodHandle$Holder#", Role::Broker),
    ("java.lang.invoke.DelegatingMethodHandle$Holder#", Role::Broker),
    ("java.lang.invoke.Invokers$Holder#", Role::Broker),
    ("java.lang.invoke.SerializedLambda", Role::Library),
    ("java.lang.invoke.", Role::Machinery),
    ("java.lang.reflect.Proxy", Role::Machinery),
    ("java.lang.reflect.", Role::Broker),
    ("java.lang.runtime.", Role::Machinery),
    ("java.io.ObjectInputStream#", Role::Broker),
    ("java.io.ObjectOutputStream#", Role::Broker),
    ("java.io.ObjectStream", Role::Machinery),
    ("java.net.URLClassLoader#", Role::Broker),
    ("java.util.ResourceBundle", Role::Broker),
    ("java.util.ServiceLoader", Role::Broker),
    ("java.util.concurrent.atomic.AtomicIntegerFieldUpdater", Role::Broker),
    ("java.util.concurrent.atomic.AtomicLongFieldUpdater", Role::Broker),
    ("java.util.concurrent.atomic.AtomicReferenceFieldUpdater", Role::Broker),
    ("java.beans.", Role::Broker),
    ("javax.management.", Role::Broker),
    ("com.sun.beans.", Role::Broker),
    ("com.sun.jmx.", Role::Broker),
    ("com.sun.tools.javac.launcher.MemoryClassLoader#", Role::Broker),
    ("com.sun.tools.", Role::Machinery),
    ("jdk.internal.constant.", Role::Broker),
    ("jdk.internal.misc.MethodFinder#", Role::Machinery),
    ("jdk.internal.reflect.", Role::Broker),
    ("sun.instrument.", Role::Machinery),
    ("sun.invoke.util.BytecodeDescriptor#", Role::Broker),
    ("sun.invoke.", Role::Machinery),
    ("sun.launcher.", Role::Machinery),
    ("sun.misc.Unsafe#", Role::Broker),
    ("sun.reflect.annotation.", Role::Machinery),
    ("sun.reflect.generics.factory.", Role::Machinery),
    ("sun.reflect.generics.", Role::Library),
    ("sun.reflect.", Role::Broker),
];

/// The classes of the frames between the caller of `System.loadLibrary` and a library's `JNI_OnLoad`.
const LIBRARY_LOADING: [&str; 4] =
    ["jdk.internal.loader.NativeLibraries", "java.lang.ClassLoader", "java.lang.Runtime", "java.lang.System"];

pub struct Method {
    /// The declaring class or, for a lambda, the class that contains the lambda.
    pub class: String,
    name: String,
    /// The method's name in a call tree, or `None` if its class is generated at run time.
    pub label: Option<String>,
    pub role: Role,
}

pub struct Caller {
    /// The responsible method, or `None` if the thread has no relevant Java frame.
    pub method: Option<(MethodId, Arc<Method>)>,
    pub is_loading_bundle: bool,
}

/// A cache of what is known about methods. Its locks are never held during a call into the JVM.
pub struct Callers {
    pub jdk: Jdk,
    methods: RwLock<HashMap<MethodId, Arc<Method>>>,
    /// Maps each call site from which a class loader was entered to the class that the instruction names. The value is
    /// `None` unless the instruction calls `loadClass`.
    load_sites: RwLock<HashMap<Frame, Option<String>>>,
}

impl Callers {
    pub fn new(jdk: Jdk) -> Callers {
        Callers { jdk, methods: RwLock::default(), load_sites: RwLock::default() }
    }

    pub fn known_method(&self, id: MethodId) -> Option<Arc<Method>> {
        self.methods.read().ok()?.get(&id).cloned()
    }

    pub fn method(&self, vm: Vm, id: MethodId) -> Option<Arc<Method>> {
        self.known_method(id).or_else(|| {
            let method = Arc::new(self.describe(vm, id)?);
            self.methods.write().ok()?.insert(id, method.clone());
            Some(method)
        })
    }

    fn describe(&self, vm: Vm, id: MethodId) -> Option<Method> {
        let owner = vm.jvmti.descriptor(vm.jvmti.owner(vm.jni, id)?)?;
        let (class, (name, descriptor)) = (names::java_name(&owner)?, vm.jvmti.name_and_descriptor(id)?);
        let (is_hidden, is_proxy) = (names::is_hidden(&owner), names::is_proxy(&class));
        let class = names::lambda_host(&class).filter(|_| is_hidden).unwrap_or(&class).to_owned();
        let member = format!("{class}#{name}");
        let role = match ROLES.iter().find(|(start, _)| member.starts_with(start)) {
            _ if is_proxy => Role::Machinery,
            _ if !self.jdk.has_class(&class) => Role::Application,
            Some((_, Role::Broker)) if name == "<clinit>" => Role::Library,
            found => found.map_or(Role::Library, |line| line.1),
        };
        let label = format!("{member}({})", names::parameters(&descriptor)?.join(","));
        Some(Method { class, name, label: (!is_hidden && !is_proxy).then_some(label), role })
    }

    /// Finds the caller that is responsible for the call in the first frame. Returns `None` if the call is to be
    /// ignored.
    pub fn find(&self, vm: Vm, frames: impl Iterator<Item = Frame>, audience: Audience) -> Option<Caller> {
        let mut caller = Caller { method: None, is_loading_bundle: false };
        for (depth, frame) in frames.enumerate() {
            let method = self.method(vm, frame.method)?;
            let is_passed_over = match audience {
                Audience::NativeCode if depth == 0 && method.role != Role::Application => {
                    (method.class == LIBRARY_LOADING[0] && method.name == "load").then_some(true)?
                }
                Audience::NativeCode => LIBRARY_LOADING.iter().any(|class| method.class.starts_with(class)),
                Audience::Anyone => matches!(method.role, Role::Broker | Role::Machinery),
                _ => method.role == Role::Broker,
            };
            if !is_passed_over {
                caller.method = Some((frame.method, method));
                break;
            }
            caller.is_loading_bundle |= method.class.starts_with("java.util.ResourceBundle");
        }
        Some(caller)
    }

    /// Returns whether the code in this frame calls `loadClass` itself. The alternative is that the JVM called the
    /// loader in order to link that code.
    pub fn asks_for_class(&self, vm: Vm, frame: Frame, name: impl FnOnce() -> Option<String>) -> Option<bool> {
        let method = self.method(vm, frame.method)?;
        // One of the JDK's loaders is delegating a request, which was already examined at the first loader.
        if method.role != Role::Application && method.name.starts_with("loadClass") {
            return Some(false);
        }
        let known = self.load_sites.read().ok()?.get(&frame).cloned();
        let site = known.unwrap_or_else(|| load_site(vm, frame, &method));
        self.load_sites.write().ok()?.insert(frame, site.clone());
        // If the requested class is the one that the instruction names, the JVM is only linking the instruction.
        Some(site.is_some_and(|named| Some(named) != name()))
    }
}

fn load_site(vm: Vm, frame: Frame, method: &Method) -> Option<String> {
    const INVOKEVIRTUAL: u8 = 0xb6;
    const INVOKESPECIAL: u8 = 0xb7;
    const INVOKESTATIC: u8 = 0xb8;
    let code = vm.jvmti.bytecode(frame.method)?;
    let mut instruction = Reader::new(code.get(usize::try_from(frame.location).ok()?..)?);
    let opcode = instruction.u8()?;
    let may_be_handle = opcode == INVOKESTATIC && method.class.starts_with("java.lang.invoke.");
    (matches!(opcode, INVOKEVIRTUAL | INVOKESPECIAL) || may_be_handle).then_some(())?;
    let (count, entries) = vm.jvmti.constant_pool(vm.jvmti.owner(vm.jni, frame.method)?)?;
    let pool = Pool::read(&mut Reader::new(&entries), count)?;
    let [class, name, _] = pool.member(instruction.u16()?)?;
    let (class, name) = (pool.text(class)?, pool.text(name)?);
    (name == "loadClass" || may_be_handle && name.starts_with("linkTo")).then(|| class.replace('/', "."))
}
