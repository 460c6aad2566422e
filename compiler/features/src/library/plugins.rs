//! Registers the program's classes and bundles that the JDK finds by a name in its settings: a log handler, a provider's
//! algorithm, a login module. They are those whose mirror the image holds, or whose name is in a string or text file.

use std::collections::BTreeSet;

use rimage_analysis::Access;
use rimage_snapshot::MemberKind;
use rimage_universe::{ClassId, MethodId, Origin, Universe};

use super::parts::text_of;
use crate::registry::{ALL, Registry, hierarchy};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Logging,
    Algorithm,
    Login,
    XmlFactory,
    Driver,
    Bundle,
}

fn kind(universe: &Universe, method: MethodId) -> Option<Kind> {
    let method = &universe[method];
    Some(match (&*universe[method.owner].name, &*method.name) {
        ("java/util/logging/LogManager", "getLogManager") => Kind::Logging,
        ("java/security/Provider$Service", "getImplClass") => Kind::Algorithm,
        ("javax/security/auth/login/LoginContext", "<init>") => Kind::Login,
        ("java/sql/DriverManager", "ensureDriversInitialized") => Kind::Driver,
        ("java/util/ResourceBundle$Control", "newBundle0") => Kind::Bundle,
        (owner, "newInstance") if owner.starts_with("javax/xml/") && owner.ends_with("FactoryFinder") => {
            Kind::XmlFactory
        }
        _ => return None,
    })
}

pub fn is_trigger(universe: &Universe, method: MethodId) -> bool {
    kind(universe, method).is_some()
}

impl Kind {
    /// Whether the JDK makes instances of this type's subtypes.
    fn includes(self, name: &str) -> bool {
        match self {
            Kind::Logging => {
                matches!(
                    name.strip_prefix("java/util/logging/"),
                    Some("Handler" | "Formatter" | "Filter" | "LogManager")
                )
            }
            Kind::Algorithm => name.starts_with("java") && name.ends_with("Spi"),
            Kind::Login => matches!(
                name.strip_prefix("javax/security/auth/"),
                Some("spi/LoginModule" | "callback/CallbackHandler" | "login/Configuration")
            ),
            Kind::XmlFactory => name.starts_with("javax/xml/") && name.ends_with("Factory"),
            Kind::Driver => name == "java/sql/Driver",
            Kind::Bundle => name == "java/util/ResourceBundle",
        }
    }
}

#[derive(Default)]
pub struct Plugins {
    kinds: BTreeSet<Kind>,
    seen_methods: usize,
    seen_objects: usize,
}

impl Plugins {
    pub fn apply(&mut self, registry: &mut Registry, access: &mut Access) {
        for &method in &access.methods()[std::mem::replace(&mut self.seen_methods, access.methods().len())..] {
            if kind(access.universe(), method).is_some_and(|kind| self.kinds.insert(kind)) {
                self.seen_objects = 0;
            }
        }
        if self.kinds.is_empty() {
            return;
        }
        let (mut classes, mut names) = (Vec::new(), BTreeSet::new());
        for &object in &access.objects()[std::mem::replace(&mut self.seen_objects, access.objects().len())..] {
            classes.extend(access.snapshot().mirrored(object));
            let Some(text) = text_of(access, object) else { continue };
            let words = text.split(|c: char| !c.is_alphanumeric() && !"_$.".contains(c));
            names.extend(words.map(|word| word.replace('.', "/")).filter(|name| has_file(registry, name, ".class")));
            let path = text.replace('.', "/");
            names.extend(has_file(registry, &path, ".properties").then_some(path));
        }
        for name in &names {
            if self.kinds.contains(&Kind::Bundle) && has_file(registry, name, ".properties") {
                registry.bundle(access, name, None);
            }
            classes.extend(access.parts().0.load(name));
        }
        classes.into_iter().for_each(|class| self.register(registry, access, class));
    }

    fn register(&self, registry: &mut Registry, access: &mut Access, class: ClassId) {
        let universe = access.universe();
        if universe[class].origin != Origin::Application {
            return;
        }
        let supertypes = hierarchy(universe, class);
        match self.kinds.iter().find(|kind| supertypes.iter().any(|&base| kind.includes(&universe[base].name))) {
            Some(Kind::Bundle) => registry.bundle(access, &universe[class].name.clone(), None),
            Some(_) => {
                registry.class(access, class);
                registry.members(access, class, MemberKind::Constructor, None, ALL);
            }
            None => {}
        }
    }
}

fn has_file(registry: &Registry, name: &str, extension: &str) -> bool {
    registry.files.names.contains(&[name, extension].concat())
}
