//! Registers what reflective calls look up, wherever their arguments are constants.

use std::collections::BTreeSet;

use rimage_analysis::{Access, View};
use rimage_ir::Value;
use rimage_metadata::Pattern;
use rimage_snapshot::{Described, MemberId, MemberKind};
use rimage_universe::{ClassId, Flags, MethodId, Origin, Universe};
use rustc_hash::FxHashSet;

use crate::arguments::{Arguments, Known};
use crate::registry::{ALL, NONE, Registry, hierarchy};

/// Where a lookup searches.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Search {
    Declared,
    /// Public members, inherited ones too.
    Public,
    /// As the JVM resolves a reference.
    Resolved,
    /// As `Resolved`, for a call that does not dispatch.
    Special,
}

/// What a method of the JDK looks up. Numbers are the indices of arguments, the receiver being 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Api {
    Class {
        name: usize,
    },
    Members {
        kind: MemberKind,
        search: Search,
        class: usize,
        name: Option<usize>,
        parameters: Option<usize>,
    },
    RecordComponents,
    RelatedClasses,
    EnclosingMember,
    Initialize(usize),
    Allocate(usize),
    Proxy(usize),
    Service(usize),
    /// The name is relative to the receiver's package.
    ClassResource,
    Resource {
        name: usize,
    },
    Bundle,
}

impl Api {
    pub fn of(universe: &Universe, method: MethodId) -> Option<Api> {
        use MemberKind::{Constructor, Field, Method};
        let method = &universe[method];
        let (owner, name) = (&*universe[method.owner].name, &*method.name);
        if !method.flags.has(Flags::PUBLIC) || universe[method.owner].origin == Origin::Application {
            return None;
        }
        let argument = |ty: &str| {
            Some(method.params.iter().position(|param| *param.name == *ty)? + usize::from(!method.is_static()))
        };
        let (text, class) = (argument("java/lang/String"), argument("java/lang/Class"));
        let members = |kind, search, class, name| Api::Members {
            kind,
            search,
            class,
            name,
            parameters: argument("[Ljava/lang/Class;"),
        };
        let search = if name.starts_with("getDeclared") { Search::Declared } else { Search::Public };
        Some(match (owner, name) {
            ("java/lang/Class", "forName") | ("java/lang/ClassLoader", "loadClass") => Api::Class { name: text? },
            ("java/lang/Class", "getField" | "getFields" | "getDeclaredField" | "getDeclaredFields") => {
                members(Field, search, 0, text)
            }
            ("java/lang/Class", "getMethod" | "getMethods" | "getDeclaredMethod" | "getDeclaredMethods") => {
                members(Method, search, 0, text)
            }
            (
                "java/lang/Class",
                "getConstructor" | "getConstructors" | "getDeclaredConstructor" | "getDeclaredConstructors",
            ) => members(Constructor, search, 0, None),
            ("java/lang/Class", "newInstance") => members(Constructor, Search::Declared, 0, None),
            ("java/lang/Class", "getRecordComponents") => Api::RecordComponents,
            ("java/lang/Class", "getClasses" | "getDeclaredClasses" | "getNestMembers" | "getPermittedSubclasses") => {
                Api::RelatedClasses
            }
            ("java/lang/Class", "getEnclosingMethod" | "getEnclosingConstructor") => Api::EnclosingMember,
            ("java/lang/Class", "getResource" | "getResourceAsStream") => Api::ClassResource,
            ("java/lang/invoke/MethodHandles$Lookup", _) => match name {
                "findClass" => Api::Class { name: 1 },
                "ensureInitialized" => Api::Initialize(1),
                "findStatic" | "findVirtual" => members(Method, Search::Resolved, 1, text),
                "findSpecial" => members(Method, Search::Special, 1, text),
                "findConstructor" => members(Constructor, Search::Declared, 1, None),
                "findGetter"
                | "findSetter"
                | "findStaticGetter"
                | "findStaticSetter"
                | "findVarHandle"
                | "findStaticVarHandle" => members(Field, Search::Resolved, 1, text),
                _ => return None,
            },
            ("rimage/rt/invoke/HandleConstants", _) => match name {
                "method" => members(Method, Search::Resolved, 2, text),
                "special" => members(Method, Search::Special, 2, text),
                "constructor" => members(Constructor, Search::Declared, 2, None),
                _ => members(Field, Search::Resolved, 2, text),
            },
            ("jdk/internal/misc/Unsafe", "objectFieldOffset") => members(Field, Search::Declared, class?, text),
            ("jdk/internal/misc/Unsafe", "ensureClassInitialized") => Api::Initialize(1),
            ("jdk/internal/misc/Unsafe" | "sun/misc/Unsafe", "allocateInstance") => Api::Allocate(1),
            ("java/lang/reflect/Proxy", "newProxyInstance" | "getProxyClass") => Api::Proxy(1),
            ("java/util/ServiceLoader", "load" | "loadInstalled") => Api::Service(class?),
            ("java/util/ResourceBundle", "getBundle") => Api::Bundle,
            (
                "java/lang/ClassLoader"
                | "jdk/internal/loader/BuiltinClassLoader"
                | "java/net/URLClassLoader"
                | "java/lang/Module",
                _,
            ) if name == "resources" || name.starts_with("getResource") || name.starts_with("getSystemResource") => {
                Api::Resource { name: text? }
            }
            _ => return None,
        })
    }
}

#[derive(Default)]
pub struct Calls {
    watched: Vec<(MethodId, Api)>,
    seen_methods: usize,
    /// Lookups that are already registered.
    done: FxHashSet<Lookup>,
    pub unresolved: BTreeSet<String>,
    /// The kinds of member that those look up.
    pub unresolved_kinds: BTreeSet<MemberKind>,
    /// The classes that the program's constants name, in the order of their finding.
    pub named_classes: Vec<ClassId>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Lookup {
    api: Api,
    class: Option<ClassId>,
    name: Option<String>,
    arity: Option<usize>,
    interfaces: Vec<ClassId>,
    is_from_application: bool,
}

impl Calls {
    pub fn resolve(&mut self, registry: &mut Registry, access: &mut Access) {
        let new = &access.methods()[std::mem::replace(&mut self.seen_methods, access.methods().len())..];
        self.watched.extend(new.iter().filter_map(|&method| Some((method, Api::of(access.universe(), method)?))));
        self.unresolved.clear();
        let mut arguments = Arguments::default();
        for &(method, api) in &self.watched {
            for (view, call) in arguments.calls(access, method) {
                let mut site = Site { arguments: &mut arguments, view: &view, call, is_open: false };
                let lookups = site.lookups(access, api);
                let (universe, position) = (access.universe(), view.function.positions[view.function[call].pos]);
                let caller = &universe[universe[position.method].owner];
                let is_from_application = caller.origin == Origin::Application;
                if site.is_open && is_from_application {
                    let (from, file) = (
                        universe.describe_method(position.method),
                        caller.source_file.as_deref().unwrap_or("unknown source"),
                    );
                    self.unresolved.insert(format!(
                        "{from} ({file}:{}) calls {}",
                        position.line,
                        universe.describe_method(method)
                    ));
                    if let Api::Members { kind, .. } = api {
                        self.unresolved_kinds.insert(kind);
                    }
                }
                for lookup in lookups.into_iter().map(|lookup| Lookup { is_from_application, ..lookup }) {
                    if self.done.insert(lookup.clone()) {
                        if let (Api::Class { .. }, Some(name), true) = (api, &lookup.name, is_from_application) {
                            self.named_classes.extend(load(access, name));
                        }
                        lookup.register(registry, access);
                    }
                }
            }
        }
    }
}

struct Site<'a> {
    arguments: &'a mut Arguments,
    view: &'a View,
    call: Value,
    is_open: bool,
}

impl Site<'_> {
    fn known(&mut self, access: &Access, index: usize) -> BTreeSet<Known> {
        let values = self.arguments.values(access, self.view, self.view.function[self.call].args[index]);
        self.is_open |= values.is_open;
        values.known
    }

    /// One `None` for an argument that the method does not have.
    fn names(&mut self, access: &Access, index: Option<usize>) -> Vec<Option<String>> {
        let Some(index) = index else { return vec![None] };
        self.known(access, index)
            .into_iter()
            .filter_map(|known| if let Known::Text(text) = known { Some(Some(text)) } else { None })
            .collect()
    }

    fn classes(&mut self, access: &mut Access, index: Option<usize>) -> Vec<Option<ClassId>> {
        let Some(index) = index else { return vec![None] };
        let known = self.known(access, index);
        let class = |known: Known| match known {
            Known::Class(class) => Some(class),
            Known::ClassNamed(name) => load(access, &name),
            _ => None,
        };
        known.into_iter().map(class).filter(Option::is_some).collect()
    }

    /// The number of parameter types, if it is always the same.
    fn arity(&mut self, access: &Access, index: usize) -> Option<usize> {
        let values = self.arguments.values(access, self.view, self.view.function[self.call].args[index]);
        let lengths: BTreeSet<usize> = values
            .known
            .iter()
            .filter_map(|known| if let Known::Array(length, _) = known { Some(*length) } else { None })
            .collect();
        lengths.first().copied().filter(|_| lengths.len() == 1 && !values.is_open)
    }

    /// Every combination of the arguments' constants.
    fn lookups(&mut self, access: &mut Access, api: Api) -> Vec<Lookup> {
        let blank =
            Lookup { api, class: None, name: None, arity: None, interfaces: Vec::new(), is_from_application: false };
        let (class, name, arity) = match api {
            Api::Class { name } | Api::Resource { name } => (None, Some(name), None),
            Api::Bundle => (None, Some(0), None),
            Api::Members { class, name, parameters, .. } => {
                (Some(class), name, parameters.and_then(|index| self.arity(access, index)))
            }
            Api::RecordComponents | Api::RelatedClasses | Api::EnclosingMember => (Some(0), None, None),
            Api::Initialize(class) | Api::Allocate(class) | Api::Service(class) => (Some(class), None, None),
            Api::ClassResource => (Some(0), Some(1), None),
            Api::Proxy(index) => {
                let lists: Vec<Option<Vec<ClassId>>> = self
                    .known(access, index)
                    .into_iter()
                    .map(|known| if let Known::Array(_, classes) = known { classes } else { None })
                    .collect();
                self.is_open |= lists.contains(&None);
                return lists.into_iter().flatten().map(|interfaces| Lookup { interfaces, ..blank.clone() }).collect();
            }
        };
        let names = self.names(access, name);
        let mut classes = self.classes(access, class);
        // An absolute name needs no class.
        classes.extend((api == Api::ClassResource).then_some(None));
        let pairs = classes.into_iter().flat_map(|class| names.iter().map(move |name| (class, name.clone())));
        pairs.map(|(class, name)| Lookup { class, name, arity, ..blank.clone() }).collect()
    }
}

fn load(access: &mut Access, binary_name: &str) -> Option<ClassId> {
    access.parts().0.load(&binary_name.replace('.', "/")).ok().filter(|_| !binary_name.contains('/'))
}

impl Lookup {
    fn register(self, registry: &mut Registry, access: &mut Access) {
        match (self.api, self.class, self.name.as_deref()) {
            (Api::Class { .. }, _, Some(name)) => {
                load(access, name).into_iter().for_each(|class| registry.class(access, class))
            }
            (Api::Members { kind, search, .. }, Some(class), name) => {
                self.register_members(registry, access, class, kind, search, name)
            }
            (Api::RecordComponents, Some(class), _) => {
                let (universe, snapshot) = access.parts();
                for component in &snapshot.declaration(universe, class).record_components {
                    registry.members(access, class, MemberKind::Method, Some(&component.name), ALL);
                }
            }
            (Api::RelatedClasses, Some(class), _) => {
                hierarchy(access.universe(), class)
                    .into_iter()
                    .for_each(|class| registry.related_classes(access, class));
            }
            (Api::EnclosingMember, Some(class), _) => {
                let enclosing = access.universe()[class].nesting.as_ref().and_then(|nesting| nesting.enclosing.clone());
                if let Some(enclosing) = enclosing.and_then(|name| access.parts().0.load(&name).ok()) {
                    registry.members(access, enclosing, MemberKind::Method, None, NONE);
                    registry.members(access, enclosing, MemberKind::Constructor, None, NONE);
                }
            }
            (Api::Initialize(_), Some(class), _) => registry.initializer(access, class),
            (Api::Allocate(_), Some(class), _) => registry.allocator(access, class),
            (Api::Service(_), Some(class), _) => registry.service(access, class),
            (Api::Proxy(_), ..) => {
                for class in registry.proxies(access, &self.interfaces) {
                    registry.proxy_members(access, class);
                }
            }
            (Api::Resource { .. }, _, Some(name)) => {
                registry.resources(access, &Pattern::Exact(name.trim_start_matches('/').to_owned()), None);
            }
            (Api::ClassResource, class, Some(name)) => {
                let class = class.map(|class| &access.universe()[class]);
                let path = match (name.strip_prefix('/'), class.map(|class| class.name.rsplit_once('/'))) {
                    (Some(absolute), _) => absolute.to_owned(),
                    (_, Some(Some((package, _)))) => format!("{package}/{name}"),
                    (_, Some(None)) => name.to_owned(),
                    (_, None) => return,
                };
                let module = class.and_then(|class| {
                    if let Origin::Jdk { module } = &class.origin { Some(module.clone()) } else { None }
                });
                registry.resources(access, &Pattern::Exact(path), module.as_deref());
            }
            (Api::Bundle, _, Some(name)) => registry.bundle(access, name, None),
            _ => {}
        }
    }

    fn register_members(
        &self,
        registry: &mut Registry,
        access: &mut Access,
        class: ClassId,
        kind: MemberKind,
        search: Search,
        name: Option<&str>,
    ) {
        // The JDK lists members far more often than it uses them.
        let is_used = name.is_some() || kind == MemberKind::Constructor || self.is_from_application;
        let usable = |universe: &Universe, member: &Described| {
            let has_arity =
                |arity: usize| matches!(member.id, MemberId::Method(method) if universe[method].params.len() == arity);
            is_used && self.arity.is_none_or(has_arity) && (search != Search::Public || member.flags.has(Flags::PUBLIC))
        };
        if search == Search::Declared {
            return registry.members(access, class, kind, name, &usable);
        }
        registry.inherited_members(access, class, kind, name, &usable);
        if search == Search::Special {
            let (universe, snapshot) = access.parts();
            let methods = hierarchy(universe, class).into_iter().flat_map(|class| universe[class].methods.clone());
            for method in methods.filter(|&method| Some(&*universe[method].name) == name).collect::<Vec<MethodId>>() {
                snapshot.grant_special(universe, method);
            }
        }
    }
}
