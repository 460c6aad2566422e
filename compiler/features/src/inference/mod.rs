//! Infers what the application's unresolved lookups can find, so that a program works without metadata.
//!
//! It starts with the first such lookup, so any other program gets nothing from it. `flow` finds the classes and texts
//! that reach each lookup, `names` the classes that texts name, `casts` the kinds of plug-in, and `grants` the members
//! that those classes need. `code` and `texts` gather the evidence for that, and `held` lets other classes answer
//! queries. `docs/reference/reflection.md` states the rules for users.

mod casts;
mod code;
mod cost;
mod evidence;
mod flow;
mod grants;
mod held;
mod names;
mod proxies;
mod resources;
mod roles;
mod texts;
mod uses;

use rimage_analysis::{Access, Reached};
use rimage_ir::Value;
use rimage_metadata::Pattern;
use rimage_rules::Part;
use rimage_universe::well_known::reflective::{Lookup, MemberKind, Search};
use rimage_universe::{ClassId, MethodId, Reflection, Shape};
use rustc_hash::FxHashSet;

use crate::events::Event;
use crate::registry::Registry;
use code::prefix_tested;
use evidence::Evidence;
pub use evidence::Why;
use flow::{Flow, Node, Source, is_application};
use grants::Grants;
pub use names::words;
pub use roles::Roles;
use uses::{Demand, Uses};

/// A call of the application whose arguments are not all constants.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Unresolved {
    /// The method whose body holds the call.
    pub caller: MethodId,
    pub lookup: Lookup,
    /// The argument that gives the class, if it can be other than a constant.
    pub class: Option<Value>,
    /// The argument that gives the class by its name, if the JDK looks the class up.
    pub class_name: Option<Value>,
    /// The constant classes that it can be.
    pub known_classes: Vec<ClassId>,
    /// The argument that gives the name, if it can be other than a constant.
    pub name: Option<Value>,
    /// The constant names that it can be. `None` stands for a call that takes no name.
    pub known_names: Vec<Option<String>>,
}

impl Unresolved {
    pub fn new(caller: MethodId, lookup: Lookup) -> Unresolved {
        Unresolved {
            caller,
            lookup,
            class: None,
            class_name: None,
            known_classes: Vec::new(),
            name: None,
            known_names: vec![None],
        }
    }
}

#[derive(Default)]
pub struct Inference {
    flow: Flow,
    casts: casts::Casts,
    grants: Grants,
    held: held::Held,
    names: names::Names,
    resources: resources::Resources,
    /// The application's classes whose code runs, at build time or at run time.
    used: FxHashSet<ClassId>,
    scans: SignsOfScans,
    /// How many unresolved calls make a proxy.
    proxy_calls: usize,
}

/// A program that shows both signs can scan the class path.
#[derive(Default)]
struct SignsOfScans {
    knows_jars: bool,
    asks_loaders: bool,
}

impl Inference {
    pub fn start(registry: &mut Registry, access: &mut Access) {
        let mut inference = Inference::default();
        inference.grants.roles = roles::Roles::new(access.universe(), &registry.files);
        inference.grants.is_sparing = access.universe().options.reflection == Reflection::Lenient;
        if inference.grants.is_sparing {
            inference.resources.only_entries = Some(inference.grants.roles.own_entries.clone());
        } else {
            registry.include(access, Part::MissReports);
        }
        registry.subscribe(move |registry, access, event| inference.handle(registry, access, event));
    }

    fn handle(&mut self, registry: &mut Registry, access: &mut Access, event: &Event) {
        match *event {
            Event::Reached(Reached::Loaded(class)) if access.snapshot().is_committed(class) => {
                self.class_used(registry, access, class)
            }
            Event::Reached(Reached::Method(method)) => self.method_reached(registry, access, method),
            Event::Reached(Reached::Instantiated(class)) => {
                self.grants.class_instantiated(access.universe(), class);
                self.held.instantiated(&mut self.grants, registry, access, class);
            }
            Event::Reached(Reached::Object(object)) => self.object_reached(registry, access, object),
            Event::Unresolved(ref call) => self.lookup_unresolved(registry, access, call),
            // The search cannot follow a provider through the JDK's `ServiceLoader`.
            Event::ServiceProvided(service) if !self.grants.is_sparing => {
                for name in registry.providers_of(access.universe(), service).unwrap_or_default() {
                    if let Ok(provider) = access.parts().0.load(&name)
                        && is_application(access.universe(), provider)
                    {
                        self.grants.want_always(access.universe(), provider, Uses::NAMED, Why::Named);
                    }
                }
            }
            // The program may go on to look up members of the result.
            Event::Granted(method) => {
                let universe = access.universe();
                let result = universe[method].result.as_ref().and_then(|result| universe.loaded(&result.name));
                if let Some(class) = result.filter(|&class| !is_application(universe, class)) {
                    self.grants.want(universe, class, self.grants.active & Uses::NAMED_MEMBERS, Why::MemberType);
                }
            }
            Event::LookedUp(class) if !self.grants.is_sparing => {
                self.names.add_candidate(&mut self.grants, access, access.universe()[class].name.to_string())
            }
            Event::Included(part) => {
                self.grants.add_evidence(Evidence::Part(part));
                if [Part::FolderCopies, Part::FileCopies].contains(&part) {
                    self.add_sign_of_scans(registry, access, |signs| &mut signs.knows_jars);
                }
            }
            Event::Described(class) if is_application(access.universe(), class) => {
                self.grants.class_described(access.universe(), class)
            }
            Event::BeansIntrospected => self.held.introspect_beans(&mut self.grants, access.universe()),
            Event::Allocation => self.grants.allow_allocation(access.universe()),
            _ => return,
        }
        self.flow.solve(access);
        for (source, demand) in std::mem::take(&mut self.flow.found) {
            self.source_found(registry, access, source, demand);
        }
        self.names.pieces.joined.drain(..).for_each(|class| self.resources.text_flows(registry, access, &class));
        self.flow.found_by_name.drain(..).for_each(|node| self.casts.is_by_name(node));
        for base in self.casts.found.drain(..) {
            self.names.add_plugins(&mut self.grants, &registry.files, access, base);
        }
        self.grants.solve(registry, access);
        self.grants.proxies.register(registry, access);
    }

    fn lookup_unresolved(&mut self, registry: &mut Registry, access: &mut Access, call: &Unresolved) {
        let owner = access.universe()[call.caller].owner;
        let (mut uses, mut name_uses) = (Uses::empty(), Uses::empty());
        match call.lookup {
            Lookup::Members(kind, search, _) => {
                if call.name.is_some() || call.known_names.contains(&None) {
                    (uses, name_uses) = (Uses::of_kind(kind), Uses::MEMBER_NAME);
                    if kind == MemberKind::Method {
                        uses.set(Uses::PUBLIC_METHODS, search == Search::Public);
                        let function = access.body(call.caller);
                        let prefixes = function.insts.values().filter_map(|inst| prefix_tested(access, function, inst));
                        prefixes.for_each(|it| self.grants.add_evidence(Evidence::Prefix(it)));
                    }
                }
                for name in call.known_names.iter().flatten().filter(|_| call.class.is_some()) {
                    uses |= Uses::NAMED_MEMBERS;
                    if self.grants.add_member_name(kind, name) {
                        self.held.list_named_members(&mut self.grants, registry, access);
                    }
                }
            }
            Lookup::RecordComponents | Lookup::EnclosingMember => uses = Uses::METHODS,
            Lookup::RelatedClasses => uses = Uses::RELATED,
            Lookup::Initialize(_) => uses = Uses::INITIALIZATION,
            Lookup::Allocate(_) => uses = Uses::ALLOCATION,
            Lookup::Proxy(_) => {
                uses = Uses::of_proxy_call(self.proxy_calls);
                self.proxy_calls += 1;
            }
            Lookup::Service(_) => {}
            Lookup::ClassByName(_) => {
                name_uses = Uses::INITIALIZATION;
                self.names.add_uses(&mut self.grants, access, Uses::INITIALIZATION);
                self.names.add_finder(&mut self.grants, access, owner);
                if self.grants.roles.is_own(access.universe(), owner) || self.grants.roles.is_small() {
                    self.names.add_own_classes(&mut self.grants, access, call.caller);
                }
            }
            Lookup::Resource(_) | Lookup::ClassResource | Lookup::ModuleResource | Lookup::Bundle => {
                name_uses = Uses::RESOURCE_NAME;
                self.resources.activate(registry, access);
                if matches!(call.lookup, Lookup::Resource(_)) {
                    self.add_sign_of_scans(registry, access, |signs| &mut signs.asks_loaders);
                }
            }
        }
        let universe = access.universe();
        if uses.intersects(Uses::FIELDS | Uses::METHODS) {
            uses |= self.grants.roles.reflector(universe, owner);
        }
        self.grants.activate(universe, uses);
        // The search may lose its way between finding a class and the commonest things to do with it.
        self.names.add_uses(&mut self.grants, access, uses & (Uses::CONSTRUCTORS | Uses::NAMED_MEMBERS));
        let universe = access.universe();
        if let Some(name) = call.name {
            call.known_classes
                .iter()
                .for_each(|&class| self.grants.want(universe, class, uses | Uses::NAMED, Why::Literal));
            self.flow.demand(Node::Value(call.caller, name), Demand::name(name_uses));
        }
        if uses.contains(Uses::PROXY) {
            self.names.want_scriptable(&mut self.grants, access);
        }
        if let Some(name) = call.class_name {
            self.flow.demand(Node::Value(call.caller, name), Demand::name(uses));
        }
        if let Some(class) = call.class {
            self.flow.demand(Node::Value(call.caller, class), Demand::class(uses));
        }
    }

    /// A scan finds the files of the program's own classes, and then loads them by name.
    fn add_sign_of_scans(
        &mut self,
        registry: &mut Registry,
        access: &mut Access,
        sign: fn(&mut SignsOfScans) -> &mut bool,
    ) {
        if !std::mem::replace(sign(&mut self.scans), true) && self.scans.knows_jars && self.scans.asks_loaders {
            for name in self.grants.roles.own_classes.clone() {
                registry.resources(access, &Pattern::Exact(format!("{name}.class")), None);
                self.names.add_candidate(&mut self.grants, access, name);
            }
        }
    }

    fn source_found(&mut self, registry: &mut Registry, access: &mut Access, source: Source, demand: Demand) {
        let (universe, of_class, of_name) = (access.universe(), demand.of_class - Uses::ORIGIN, demand.of_name);
        if (of_class | of_name).is_empty() {
            return;
        }
        let of_class_name = of_name - Uses::MEMBER_NAME - Uses::RESOURCE_NAME - Uses::PIECE;
        match source {
            Source::Literal(class) | Source::Instance(class) => {
                let is_named = matches!(source, Source::Literal(_)) && !of_class.is_empty();
                let (uses, why) =
                    if is_named { (of_class | Uses::NAMED, Why::Literal) } else { (of_class, Why::Instance) };
                self.grants.want(universe, class, uses, why);
                let is_proxied = uses.intersects(Uses::PROXY_CALLS) && universe[class].shape == Shape::Interface;
                if is_named && is_proxied && !self.grants.is_sparing {
                    self.grants.proxies.add_literal(class, uses);
                }
                if is_application(universe, class) {
                    if of_name.contains(Uses::RESOURCE_NAME) {
                        self.resources.text_flows(registry, access, &universe[class].name.clone());
                    }
                    self.names.pieces.class_flows(&mut self.grants, &registry.files, access, class, of_class_name);
                }
            }
            Source::Subtypes(class) if is_application(universe, class) => {
                self.grants.want_subtypes(access, class, of_class, false)
            }
            Source::Subtypes(class) => {
                self.grants.want(universe, class, of_class - Uses::PROXY - Uses::PROXY_CALLS, Why::Instance)
            }
            // A lenient image has lists of its own, and its libraries' metadata names their proxies.
            Source::AnyInstance | Source::Proxied(..) | Source::AnnotationType if self.grants.is_sparing => {}
            Source::Proxied(method, value, elements) => {
                self.grants.proxies.add_value(access, method, value, &elements, of_class)
            }
            Source::AnyInstance => self.held.add_uses(&mut self.grants, registry, access, of_class),
            Source::AnnotationType => self.grants.proxies.add_any_annotation(of_class),
            Source::FoundByName => self.names.add_uses(&mut self.grants, access, of_class | Uses::INITIALIZATION),
            Source::Text(text) => {
                if of_name.contains(Uses::RESOURCE_NAME) {
                    self.resources.text_flows(registry, access, &text);
                    // The run may name any of the program's own classes, or scan for them.
                    if text.ends_with(".class") {
                        self.grants
                            .roles
                            .own_classes
                            .iter()
                            .for_each(|name| self.resources.text_flows(registry, access, name));
                    }
                }
                if self.grants.is_sparing && !of_class_name.is_empty() {
                    registry.looked_up(access, &text);
                }
                self.names.text_flows(&mut self.grants, &registry.files, access, &text, of_class_name);
                self.names.pieces.note_piece(&mut self.grants, &registry.files, access, &text, of_name);
                if of_name.contains(Uses::MEMBER_NAME) {
                    self.grants.add_evidence(Evidence::Name(text));
                }
            }
        }
    }
}
