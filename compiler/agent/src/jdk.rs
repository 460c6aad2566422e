//! Distinguishes the JDK's classes and resources from the program's.

use std::collections::HashSet;

use rimage_recording::Fact;

use crate::names::Vm;

/// A name with one of these prefixes counts as the JDK's even if no such package exists, because the JDK probes there
/// for optional classes.
const RESERVED: [&str; 3] = ["java.", "jdk.", "sun."];
const PRIMITIVES: [&str; 8] = ["boolean", "byte", "char", "short", "int", "long", "float", "double"];

#[derive(Default)]
pub struct Jdk {
    modules: HashSet<String>,
    /// The JDK's packages that have no reserved prefix.
    packages: HashSet<String>,
}

impl Jdk {
    pub fn find(vm: Vm) -> Option<Jdk> {
        let (mut jdk, jni) = (Jdk::default(), vm.jni);
        for module in vm.jvmti.modules(jni)? {
            let Some(name) = vm.own_name(module) else { continue };
            let loader = jni.field(module, c"loader", c"Ljava/lang/ClassLoader;");
            let loader = loader.and_then(|loader| vm.name_of(*jni.class_of(loader)));
            // The application class loader also defines the modules of the JDK's tools.
            if loader.is_none_or(|loader| loader.ends_with("$PlatformClassLoader")) || name.starts_with("jdk.") {
                let packages = jni.get(module, c"getPackages", c"()Ljava/util/Set;")?;
                let packages = jni.elements(jni.get(packages, c"toArray", c"()[Ljava/lang/Object;")?)?;
                jdk.packages
                    .extend(packages.into_iter().filter_map(|name| jni.text(name)).filter(|name| !is_reserved(name)));
                jdk.modules.insert(name);
            }
        }
        Some(jdk)
    }

    pub fn has_class(&self, name: &str) -> bool {
        match name.rsplit_once('.') {
            Some((package, _)) => is_reserved(name) || self.packages.contains(package),
            None => PRIMITIVES.contains(&name),
        }
    }

    /// Returns whether the fact is about a class or a resource of the JDK.
    pub fn owns(&self, fact: &Fact) -> bool {
        match fact {
            Fact::Type(ty, _) => ty.classes().all(|class| self.has_class(class)),
            Fact::Resource { module: Some(module), .. } | Fact::Bundle { module: Some(module), .. } => {
                self.modules.contains(module)
            }
            Fact::Resource { glob, .. } => match glob.strip_prefix("META-INF/services/") {
                Some(service) => self.has_class(service),
                None => {
                    glob.rsplit_once('/').is_some_and(|(folder, _)| self.has_class(&(folder.replace('/', ".") + ".")))
                }
            },
            Fact::Bundle { name, .. } => self.has_class(name),
            Fact::Pattern { .. } | Fact::Foreign { .. } => false,
        }
    }
}

fn is_reserved(name: &str) -> bool {
    RESERVED.iter().any(|prefix| name.starts_with(prefix))
}
