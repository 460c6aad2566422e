//! Registers what reflective calls look up, wherever their arguments are constants.

use std::collections::BTreeSet;

use rimage_analysis::{Access, View};
use rimage_ir::Value;
use rimage_metadata::Pattern;
use rimage_rules::Meaning;
use rimage_snapshot::{Described, MemberId, MemberKind};
use rimage_universe::well_known::reflective::{Lookup, Search};
use rimage_universe::well_known::{class, descriptor};
use rimage_universe::{ClassId, Flags, MethodId, Origin, Universe};
use rustc_hash::FxHashSet;

use crate::arguments::{Arguments, Known, Values};
use crate::events::Event;
use crate::inference::Unresolved;
use crate::registry::{ALL, NONE, Registry};

#[derive(Default)]
pub struct Calls {
    watched: Vec<(MethodId, Lookup)>,
    /// The queries that are already registered.
    done: FxHashSet<Query>,
    pub unresolved: BTreeSet<String>,
    /// The kinds of member that the unresolved calls look up.
    pub unresolved_kinds: BTreeSet<MemberKind>,
}

/// A lookup, with one combination of constants for its arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Query {
    lookup: Lookup,
    class: Option<ClassId>,
    name: Option<String>,
    arity: Option<usize>,
    interfaces: Vec<ClassId>,
    is_from_application: bool,
}

impl Calls {
    pub fn method_reached(&mut self, universe: &Universe, method: MethodId) {
        for meaning in universe.about_method(method) {
            if let Meaning::Reflective(api) = meaning {
                self.watched.push((method, api.lookup));
            }
        }
    }

    /// Looks at every call again, since its arguments may have gained values since the last fixed point.
    pub fn resolve(&mut self, registry: &mut Registry, access: &mut Access) {
        self.unresolved.clear();
        let mut arguments = Arguments::default();
        for &(method, lookup) in &self.watched {
            for (view, call) in arguments.calls(access, method) {
                let mut site = Site {
                    arguments: &mut arguments,
                    view: &view,
                    call,
                    found: Unresolved::new(view.function.method, lookup),
                };
                let queries = site.queries(access, method, lookup);
                let (universe, position) = (access.universe(), view.function.positions[view.function[call].pos]);
                let caller = &universe[universe[position.method].owner];
                let is_from_application = caller.origin == Origin::Application;
                if (site.found.class.is_some() || site.found.name.is_some()) && is_from_application {
                    let (from, file) = (
                        universe.describe_method(position.method),
                        caller.source_file.as_deref().unwrap_or("unknown source"),
                    );
                    self.unresolved.insert(format!(
                        "{from} ({file}:{}) calls {}",
                        position.line,
                        universe.describe_method(method)
                    ));
                    if let Lookup::Members(kind, ..) = lookup {
                        self.unresolved_kinds.insert(kind);
                    }
                    registry.unresolved(access, site.found);
                }
                for query in queries.into_iter().map(|query| Query { is_from_application, ..query }) {
                    if self.done.insert(query.clone()) {
                        if let (Lookup::ClassByName(_), Some(name), true) = (lookup, &query.name, is_from_application) {
                            registry.looked_up(access, name);
                        }
                        query.register(registry, access);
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
    /// What the search has found out about the arguments.
    found: Unresolved,
}

impl Site<'_> {
    /// The constants that an argument can be, and the argument itself if it can also be something else.
    fn known(&mut self, access: &Access, index: u8) -> (BTreeSet<Known>, Option<Value>) {
        let argument = self.view.function[self.call].args[usize::from(index)];
        let values = match self.found.lookup {
            Lookup::Members(_, Search::Bound, object) if object == index => {
                Values::classes_of(access, self.view, argument)
            }
            _ => self.arguments.values(access, self.view, argument),
        };
        (values.known, values.is_open.then_some(argument))
    }

    /// Returns the constant names, or a single `None` if the method takes no name.
    fn names(&mut self, access: &Access, index: Option<u8>) -> Vec<Option<String>> {
        self.found.known_names = index.map_or(vec![None], |index| {
            let known;
            (known, self.found.name) = self.known(access, index);
            known.iter().filter_map(Known::text).map(|text| Some(text.to_owned())).collect()
        });
        self.found.known_names.clone()
    }

    fn classes(&mut self, access: &mut Access, index: Option<u8>) -> Vec<Option<ClassId>> {
        let Some(index) = index else { return vec![None] };
        let known;
        (known, self.found.class) = self.known(access, index);
        let class = |known: Known| match known {
            Known::Class(class) => Some(class),
            Known::ClassNamed(name) => load(access, &name),
            _ => None,
        };
        self.found.known_classes = known.into_iter().filter_map(class).collect();
        self.found.known_classes.iter().copied().map(Some).collect()
    }

    /// The number of parameter types, if it is always the same.
    fn arity(&mut self, access: &Access, index: u8) -> Option<usize> {
        let values = self.arguments.values(access, self.view, self.view.function[self.call].args[usize::from(index)]);
        let lengths: BTreeSet<usize> = values
            .known
            .iter()
            .filter_map(|known| if let Known::Array(length, _) = known { Some(*length) } else { None })
            .collect();
        lengths.first().copied().filter(|_| lengths.len() == 1 && !values.is_open)
    }

    /// Every combination of the arguments' constants.
    fn queries(&mut self, access: &mut Access, method: MethodId, lookup: Lookup) -> Vec<Query> {
        let blank =
            Query { lookup, class: None, name: None, arity: None, interfaces: Vec::new(), is_from_application: false };
        let (class, name, arity) = match lookup {
            Lookup::ClassByName(name) | Lookup::Resource(name) => (None, Some(name), None),
            Lookup::ModuleResource => (None, Some(1), None),
            Lookup::Bundle => (None, Some(0), None),
            Lookup::Members(kind, _, class) => {
                let method = &access.universe()[method];
                let argument = |ty: &str| {
                    let position = method.params.iter().position(|param| *param.name == *ty)?;
                    Some(position as u8 + u8::from(!method.is_static()))
                };
                let name = argument(class!(String)).filter(|_| kind != MemberKind::Constructor);
                (Some(class), name, argument(descriptor!([Class])).and_then(|index| self.arity(access, index)))
            }
            Lookup::RecordComponents | Lookup::RelatedClasses | Lookup::EnclosingMember => (Some(0), None, None),
            Lookup::Initialize(class) | Lookup::Allocate(class) | Lookup::Service(class) => (Some(class), None, None),
            Lookup::ClassResource => (Some(0), Some(1), None),
            Lookup::Proxy(index) => {
                let (known, open) = self.known(access, index);
                let interfaces = |known: Known| if let Known::Array(_, classes) = known { classes } else { None };
                let lists: Vec<Option<Vec<ClassId>>> = known.into_iter().map(interfaces).collect();
                let argument = self.view.function[self.call].args[usize::from(index)];
                self.found.class = open.or(lists.contains(&None).then_some(argument));
                return lists.into_iter().flatten().map(|interfaces| Query { interfaces, ..blank.clone() }).collect();
            }
        };
        let names = self.names(access, name);
        let mut classes = self.classes(access, class);
        // An absolute name needs no class.
        classes.extend((lookup == Lookup::ClassResource).then_some(None));
        let pairs = classes.into_iter().flat_map(|class| names.iter().map(move |name| (class, name.clone())));
        pairs.map(|(class, name)| Query { class, name, arity, ..blank.clone() }).collect()
    }
}

fn load(access: &mut Access, binary_name: &str) -> Option<ClassId> {
    access.parts().0.load(&binary_name.replace('.', "/")).ok().filter(|_| !binary_name.contains('/'))
}

impl Registry {
    /// The application looks a class up by this binary name.
    pub fn looked_up(&mut self, access: &mut Access, name: &str) {
        if let Some(class) = load(access, name) {
            self.class(access, class);
            self.announce(Event::LookedUp(class));
        }
    }
}

impl Query {
    fn register(self, registry: &mut Registry, access: &mut Access) {
        match (self.lookup, self.class, self.name.as_deref()) {
            (Lookup::ClassByName(_), _, Some(name)) => {
                load(access, name).into_iter().for_each(|class| registry.class(access, class))
            }
            (Lookup::Members(kind, search, _), Some(class), name) => {
                self.register_members(registry, access, class, kind, search, name)
            }
            (Lookup::RecordComponents, Some(class), _) => {
                let (universe, snapshot) = access.parts();
                for component in &snapshot.declaration(universe, class).record_components {
                    registry.members(access, class, MemberKind::Method, Some(&component.name), ALL);
                }
            }
            (Lookup::RelatedClasses, Some(class), _) => {
                access
                    .universe()
                    .hierarchy(class)
                    .into_iter()
                    .for_each(|class| registry.related_classes(access, class));
            }
            (Lookup::EnclosingMember, Some(class), _) => {
                let enclosing = access.universe()[class].nesting.as_ref().and_then(|nesting| nesting.enclosing.clone());
                if let Some(enclosing) = enclosing.and_then(|name| access.parts().0.load(&name).ok()) {
                    registry.members(access, enclosing, MemberKind::Method, None, NONE);
                    registry.members(access, enclosing, MemberKind::Constructor, None, NONE);
                }
            }
            (Lookup::Initialize(_), Some(class), _) => registry.initializer(access, class),
            (Lookup::Allocate(_), Some(class), _) => registry.allocator(access, class),
            (Lookup::Service(_), Some(class), _) => registry.service(access, class),
            (Lookup::Proxy(_), ..) => {
                for class in registry.proxies(access, &self.interfaces) {
                    registry.proxy_members(access, class);
                }
            }
            (Lookup::Resource(_) | Lookup::ModuleResource, _, Some(name)) => {
                registry.resources(access, &Pattern::Exact(name.trim_start_matches('/').to_owned()), None);
            }
            (Lookup::ClassResource, class, Some(name)) => {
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
            (Lookup::Bundle, _, Some(name)) => registry.bundle(access, name, None),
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
            registry.members(access, class, kind, name, &usable);
            return;
        }
        registry.inherited_members(access, class, kind, name, &usable);
        if matches!(search, Search::Special | Search::Bound) {
            let universe = access.universe();
            let methods = universe.hierarchy(class).into_iter().flat_map(|class| universe[class].methods.clone());
            for method in methods.filter(|&method| Some(&*universe[method].name) == name).collect::<Vec<MethodId>>() {
                registry.grant_special(access, method);
            }
        }
    }
}
