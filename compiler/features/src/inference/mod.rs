//! Infers what the application's unresolved lookups can find, so that a program works without metadata.
//!
//! It starts with the first such lookup, so any other program gets nothing from it. `flow` finds the classes and texts that
//! reach each lookup, `names` the classes that texts name, and `grants` the members that those classes need.
//! `docs/reference/reflection.md` states the rules for users.

mod flow;
mod grants;
mod names;
mod resources;
mod roles;
mod uses;

use std::collections::BTreeSet;

use rimage_analysis::{Access, Reached};
use rimage_ir::{Check, Const, ObjId, Op, Value};
use rimage_metadata::Pattern;
use rimage_universe::well_known::class;
use rimage_universe::well_known::reflective::Lookup;
use rimage_universe::{ClassId, Flags, MethodId, Shape, outermost};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::events::Event;
use crate::registry::{NONE, Registry, hierarchy};
use crate::resources::{RESOURCE, text_of};
use flow::{Flow, Node, Source, is_application};
use grants::Evidence;
use uses::Demand;
pub use uses::Uses;

const INVOKER: &str = "rimage/rt/reflect/Invoker";

/// A call of the application whose arguments are not all constants.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Unresolved {
    /// The method whose body holds the call.
    pub caller: MethodId,
    pub lookup: Lookup,
    /// The argument that gives the class, if it can be other than a constant.
    pub class: Option<Value>,
    /// The constant classes that it can be.
    pub known_classes: Vec<ClassId>,
    /// The argument that gives the name, if it can be other than a constant.
    pub name: Option<Value>,
    /// The constant names that it can be. `None` stands for a call that takes no name.
    pub known_names: Vec<Option<String>>,
}

impl Unresolved {
    pub fn new(caller: MethodId, lookup: Lookup) -> Unresolved {
        Unresolved { caller, lookup, class: None, known_classes: Vec::new(), name: None, known_names: vec![None] }
    }
}

#[derive(Default)]
pub struct Inference {
    flow: Flow,
    grants: grants::Grants,
    resources: Option<resources::Resources>,
    /// The uses of the classes that the program finds by a name that is not constant.
    by_name: Uses,
    /// The uses that can meet the class of any object.
    of_any_instance: Uses,
    /// The application's classes whose code runs, at build time or at run time.
    used: Vec<ClassId>,
    is_used: FxHashSet<ClassId>,
    /// The instantiated classes whose objects the application can hold.
    instantiated: Vec<ClassId>,
    is_held: FxHashSet<ClassId>,
    /// The types of the JDK that the application makes, tests for, or gets from the JDK.
    held_types: FxHashSet<ClassId>,
    /// The classes that a string constant or a resource names.
    named: BTreeSet<String>,
    /// The classes whose names the program extends to find other classes, and the texts that it appends.
    stems: FxHashMap<ClassId, Uses>,
    suffixes: BTreeSet<String>,
    /// The classes whose names become part of a resource's name, until the program is seen to ask for class files.
    class_files: Vec<String>,
    reads_class_files: bool,
}

impl Inference {
    pub fn start(registry: &mut Registry, access: &Access) {
        let mut inference = Inference::default();
        inference.grants.roles = roles::Roles::new(access.universe(), &registry.files);
        registry.subscribe(move |registry, access, event| inference.handle(registry, access, event));
    }

    fn handle(&mut self, registry: &mut Registry, access: &mut Access, event: &Event) {
        match *event {
            Event::Reached(Reached::Loaded(class)) if access.snapshot().is_committed(class) => {
                self.class_used(registry, access, class)
            }
            Event::Reached(Reached::Method(method)) => self.method_reached(registry, access, method),
            Event::Reached(Reached::Instantiated(class)) => self.class_instantiated(registry, access, class),
            Event::Reached(Reached::Object(object)) => self.object_reached(registry, access, object),
            Event::Unresolved(ref call) => self.lookup_unresolved(registry, access, call),
            _ => return,
        }
        self.flow.solve(access);
        for (source, demand) in std::mem::take(&mut self.flow.found) {
            self.source_found(registry, access, source, demand);
        }
        self.grants.solve(registry, access);
    }

    fn lookup_unresolved(&mut self, registry: &mut Registry, access: &mut Access, call: &Unresolved) {
        if std::env::var_os("INFER").is_some() {
            eprintln!(
                "site {} {:?} {:?} {:?} {:?}",
                access.universe().describe_method(call.caller),
                call.lookup,
                call.class,
                call.name,
                call.known_names
            );
        }
        let (mut uses, mut name_uses) = (Uses::empty(), Uses::empty());
        match call.lookup {
            Lookup::Members(kind, ..) => {
                if call.name.is_some() || call.known_names.contains(&None) {
                    (uses, name_uses) = (Uses::of_kind(kind), Uses::MEMBER_NAME);
                }
                for name in call.known_names.iter().flatten().filter(|_| call.class.is_some()) {
                    uses |= Uses::NAMED_MEMBERS;
                    if self.grants.add_member_name(kind, name) {
                        self.list_instances(registry, access, 0, Uses::NAMED_MEMBERS & self.of_any_instance);
                    }
                }
            }
            Lookup::RecordComponents | Lookup::EnclosingMember => uses = Uses::METHODS,
            Lookup::RelatedClasses => uses = Uses::RELATED,
            Lookup::Initialize(_) => uses = Uses::INITIALIZATION,
            Lookup::Allocate(_) => uses = Uses::ALLOCATION,
            Lookup::Proxy(_) => uses = Uses::PROXY,
            Lookup::Service(_) => {}
            Lookup::ClassByName(_) => {
                name_uses = Uses::INITIALIZATION;
                self.find_by_name(access, Uses::INITIALIZATION);
                if self.grants.roles.is_own(access.universe(), access.universe()[call.caller].owner) {
                    self.grants.roles.own_classes.clone().into_iter().for_each(|name| self.class_named(access, name));
                }
            }
            Lookup::Resource(_) | Lookup::ClassResource | Lookup::ModuleResource | Lookup::Bundle => {
                name_uses = Uses::RESOURCE_NAME;
                self.include_resources(registry, access);
            }
        }
        if uses.intersects(Uses::FIELDS | Uses::METHODS) {
            self.grants.add_reflector(access.universe(), access.universe()[call.caller].owner);
        }
        let new = uses - self.grants.active;
        self.grants.activate(access.universe(), uses);
        for &class in self.used.iter().chain(&self.instantiated).filter(|_| !new.is_empty()) {
            if self.grants.roles.is_own(access.universe(), class) {
                self.grants.want(access.universe(), class, new & Uses::TRANSITIVE);
            }
        }
        call.known_classes
            .iter()
            .filter(|_| call.name.is_some())
            .for_each(|&it| self.grants.want(access.universe(), it, uses | Uses::NAMED));
        call.class.into_iter().for_each(|it| self.flow.demand(Node::Value(call.caller, it), Demand::class(uses)));
        call.name.into_iter().for_each(|it| self.flow.demand(Node::Value(call.caller, it), Demand::name(name_uses)));
    }

    fn method_reached(&mut self, registry: &mut Registry, access: &mut Access, method: MethodId) {
        let (universe, function) = (access.universe(), access.body(method));
        let owner = universe[method].owner;
        if !is_application(universe, owner) || universe.extends(owner, INVOKER) {
            return;
        }
        self.flow.index(access, method);
        let is_own = self.grants.roles.is_own(universe, owner);
        let mut held_types = Vec::new();
        for inst in function.insts.values() {
            let class = match inst.op {
                Op::Const(Const::Object(object)) => access.snapshot().mirrored(object),
                Op::InstanceOf(class) | Op::Check(Check::Cast(class)) | Op::New(class) => Some(class),
                Op::Call(callee) | Op::CallVirtual(callee) if !is_application(universe, universe[callee].owner) => {
                    universe[callee].result.as_ref().and_then(|result| universe.loaded(&result.name))
                }
                _ => None,
            };
            let Some(class) = class else { continue };
            if !is_application(universe, class) {
                let is_marker = universe[class].methods.is_empty()
                    || [class!(Object), class!(Comparable)].contains(&&*universe[class].name);
                held_types.extend((!is_marker && self.held_types.insert(class)).then_some(class));
                if is_own {
                    self.grants.add_evidence(Evidence::package_of(&universe[class].name));
                }
            }
            if universe[class].flags.has(Flags::ANNOTATION) {
                self.grants.add_evidence(Evidence::Annotation(universe[class].name.to_string()));
            } else if is_own && self.grants.roles.is_own(universe, class) && self.is_used.insert(class) {
                self.used.push(class);
                self.grants.want(universe, class, self.grants.active & Uses::TRANSITIVE);
            }
        }
        for class in Vec::from_iter(held_types.into_iter().flat_map(|it| access.subtypes(it).to_vec())) {
            self.hold(registry, access, class);
        }
        let universe = access.universe();
        let owners: Vec<ClassId> = access.ingredients(method).into_iter().map(|it| universe[it].owner).collect();
        owners.into_iter().for_each(|class| self.class_used(registry, access, class));
    }

    /// Takes the class's string constants as evidence, and includes the resources beside it.
    fn class_used(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId) {
        let universe = access.universe();
        if !is_application(universe, class) || !registry.is_first(format!("strings of {}", universe[class].name)) {
            return;
        }
        let is_own = self.grants.roles.is_own(universe, class);
        if self.is_used.insert(class) {
            self.used.push(class);
        }
        if is_own {
            self.grants.want(universe, class, self.grants.active & Uses::TRANSITIVE);
        }
        universe
            .string_constants(class)
            .into_iter()
            .for_each(|text| self.text_held(registry, access, &text, is_own, false));
        self.include_entry_of(registry, access, class);
    }

    fn class_instantiated(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId) {
        let universe = access.universe();
        self.grants.class_instantiated(universe, class);
        if self.grants.roles.is_own(universe, class) {
            self.grants.want(universe, class, self.grants.active & Uses::TRANSITIVE);
        }
        let supertypes = hierarchy(universe, class);
        for &supertype in supertypes.iter().filter(|&&it| !is_application(universe, it)) {
            self.grants.add_evidence(Evidence::package_of(&universe[supertype].name));
        }
        if is_application(universe, class) || supertypes.iter().any(|it| self.held_types.contains(it)) {
            self.hold(registry, access, class);
        }
    }

    /// Notes that the application can hold objects of an instantiated class.
    fn hold(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId) {
        let universe = access.universe();
        // Of the hidden classes, only the program's own lambdas are worth their lists.
        let is_listed =
            !universe[class].is_hidden || self.grants.roles.own_classes.contains(outermost(&universe[class].name));
        if universe[class].shape == Shape::Instance
            && is_listed
            && !universe.extends(class, INVOKER)
            && self.is_held.insert(class)
        {
            self.instantiated.push(class);
            self.list_instances(registry, access, self.instantiated.len() - 1, self.of_any_instance);
        }
    }

    /// Lets the instantiated classes from this index on answer these lookups.
    fn list_instances(&mut self, registry: &mut Registry, access: &mut Access, first: usize, uses: Uses) {
        for &class in self.instantiated[first..].iter().filter(|_| !uses.is_empty()) {
            self.grants.list(registry, access, class, uses);
            for (kind, name) in self.grants.member_names().iter().filter(|_| uses.contains(Uses::NAMED_MEMBERS)) {
                registry.inherited_members(access, class, *kind, Some(name), NONE);
            }
        }
    }

    fn object_reached(&mut self, registry: &mut Registry, access: &mut Access, object: ObjId) {
        self.flow.object_reached(access, object);
        let (universe, snapshot) = (access.universe(), access.snapshot());
        if *universe[snapshot.class_of(object)].name == *RESOURCE
            && let Const::Int(entry) = snapshot.named_field(universe, object, "entry")
            && let Some(text) = text_of(access, object)
        {
            let main = universe.main_class().and_then(|main| universe.class_path().entry_of(&universe[main].name));
            let path = universe.class_path().paths().nth(entry as usize);
            let is_own = main == Some(entry as usize) && self.grants.roles.own_classes.len() > 1
                || path.is_some_and(|path| path.is_dir());
            self.text_held(registry, access, &text, is_own, true);
        }
    }

    /// Any text may name a class. A text of the program's own may also be a template or a script, which names members.
    fn text_held(&mut self, registry: &mut Registry, access: &mut Access, text: &str, is_own: bool, is_resource: bool) {
        for word in names::words(text) {
            if let Some(name) = names::class_named(&registry.files, word).filter(|_| is_own || word.contains('.')) {
                self.class_named(access, name);
            } else if is_own && word.rsplit_once('.').is_some_and(|(_, simple)| simple.starts_with(char::is_uppercase))
            {
                self.class_named(access, word.replace('.', "/"));
            }
            let evidence = if is_own { Evidence::Word } else { Evidence::LibraryWord };
            word.split(['.', '$'])
                .filter(|_| is_own || is_resource)
                .for_each(|it| self.grants.add_evidence(evidence(it.to_owned())));
        }
        if let Some(resources) = &mut self.resources {
            resources.include_named(registry, access, text);
        }
    }

    fn class_named(&mut self, access: &mut Access, name: String) {
        self.want_named(access, &name, self.by_name);
        self.named.insert(name);
    }

    fn want_named(&mut self, access: &mut Access, name: &str, uses: Uses) {
        let uses = uses - Uses::MEMBER_NAME - Uses::RESOURCE_NAME;
        if !uses.is_empty()
            && let Ok(class) = access.parts().0.load(name)
        {
            self.grants.want(access.universe(), class, uses | Uses::INITIALIZATION | Uses::NAMED);
        }
    }

    /// Gives these uses to every class that a text names, since the name may come from a file that the run parses.
    fn find_by_name(&mut self, access: &mut Access, uses: Uses) {
        let new = self.by_name.grow(uses);
        self.named.clone().into_iter().filter(|_| !new.is_empty()).for_each(|name| self.want_named(access, &name, new));
    }

    fn source_found(&mut self, registry: &mut Registry, access: &mut Access, source: Source, demand: Demand) {
        let (universe, Demand { of_class, of_name }) = (access.universe(), demand);
        match source {
            Source::Literal(class) | Source::Instance(class) => {
                let is_literal = matches!(source, Source::Literal(_));
                self.grants.want(
                    universe,
                    class,
                    if is_literal && !of_class.is_empty() { of_class | Uses::NAMED } else { of_class },
                );
                if !of_name.is_empty() && is_application(universe, class) {
                    self.name_flows(registry, access, class, of_name, is_literal);
                }
            }
            Source::Subtypes(class) if is_application(universe, class) => {
                self.grants.want_subtypes(access, class, of_class, false)
            }
            Source::Subtypes(class) => self.grants.want(universe, class, of_class - Uses::PROXY),
            Source::AnyInstance => {
                let new = self.of_any_instance.grow(of_class);
                self.list_instances(registry, access, 0, new);
            }
            Source::FoundByName => self.find_by_name(access, of_class),
            Source::Text(text) if !of_name.is_empty() => self.text_flows(registry, access, &text, of_name),
            Source::Text(_) => {}
        }
    }

    /// The class's name, or its package's, becomes part of a name that the program looks up.
    fn name_flows(
        &mut self,
        registry: &mut Registry,
        access: &mut Access,
        class: ClassId,
        uses: Uses,
        is_literal: bool,
    ) {
        let name = access.universe()[class].name.to_string();
        if uses.contains(Uses::RESOURCE_NAME) {
            self.class_files.push(format!("{name}.class"));
            self.include_class_files(registry, access);
        }
        let uses = self.stems.entry(class).or_default().grow(uses - Uses::MEMBER_NAME - Uses::RESOURCE_NAME);
        if uses.is_empty() {
            return;
        }
        self.suffixes.clone().iter().for_each(|suffix| self.want_companion(registry, access, &name, suffix, uses));
        // Nothing outside its package can name a class that is not public, so this is how such a package finds its own.
        let package = name.rsplit_once('/').filter(|_| is_literal).map(|(package, _)| format!("{package}/"));
        for sibling in package.map(|it| names::classes_with_prefix(&registry.files, &it)).unwrap_or_default() {
            if access.parts().0.load(&sibling).is_ok_and(|it| {
                !access.universe()[it].flags.has(Flags::PUBLIC) && access.universe().is_subtype(it, class)
            }) {
                self.want_named(access, &sibling, uses);
            }
        }
    }

    /// Wants a class such as `OrderBeanInfo` or `Outer_InnerAdapter`, whose name is another's with a suffix.
    fn want_companion(&mut self, registry: &Registry, access: &mut Access, stem: &str, suffix: &str, uses: Uses) {
        for name in [format!("{stem}{suffix}"), format!("{}{suffix}", stem.replace('$', "_"))] {
            if registry.files.names.contains(&format!("{name}.class")) {
                self.want_named(access, &name, uses);
            }
        }
    }

    /// The text becomes all or part of a name that the program looks up.
    fn text_flows(&mut self, registry: &mut Registry, access: &mut Access, text: &str, uses: Uses) {
        if uses.contains(Uses::MEMBER_NAME) {
            self.grants.add_evidence(Evidence::Word(text.to_owned()));
        }
        if uses.contains(Uses::RESOURCE_NAME) {
            self.reads_class_files |= text.ends_with(".class");
            self.class_files.extend(names::class_named(&registry.files, text).map(|name| name + ".class"));
            self.include_class_files(registry, access);
        }
        let uses = uses - Uses::MEMBER_NAME - Uses::RESOURCE_NAME;
        if uses.is_empty() || text.is_empty() || text.contains(char::is_whitespace) {
            return;
        }
        if let Ok(class) = access.parts().0.load(&text.replace('.', "/")) {
            self.grants.want(access.universe(), class, uses | Uses::INITIALIZATION | Uses::NAMED);
            if is_application(access.universe(), class) {
                self.name_flows(registry, access, class, uses, false);
            }
            return;
        }
        names::classes_with_prefix(&registry.files, text).iter().for_each(|name| self.want_named(access, name, uses));
        if text.chars().all(|c| c.is_alphanumeric() || "_$".contains(c)) && self.suffixes.insert(text.to_owned()) {
            let mut stems = Vec::from_iter(
                self.stems.iter().map(|(&class, &uses)| (access.universe()[class].name.to_string(), uses.bits())),
            );
            stems.extend(self.grants.roles.own_classes.iter().map(|name| (name.clone(), uses.bits())));
            stems.sort_unstable();
            stems.into_iter().for_each(|(stem, bits)| {
                self.want_companion(registry, access, &stem, text, Uses::from_bits_retain(bits) | uses)
            });
        }
    }

    fn include_class_files(&mut self, registry: &mut Registry, access: &mut Access) {
        if self.reads_class_files {
            self.class_files.drain(..).for_each(|file| registry.resources(access, &Pattern::Exact(file), None));
        }
    }

    fn include_resources(&mut self, registry: &mut Registry, access: &mut Access) {
        if self.resources.is_none() {
            self.resources.insert(resources::Resources::default()).include_data_entries(registry, access);
            for class in self.used.clone() {
                self.include_entry_of(registry, access, class);
            }
            if let Some(resources) = self.resources.as_mut().filter(|it| it.waits_for_names()) {
                let texts = Vec::from_iter(self.used.iter().flat_map(|&it| access.universe().string_constants(it)));
                texts.iter().for_each(|text| resources.include_named(registry, access, text));
            }
        }
    }

    fn include_entry_of(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId) {
        if let Some(resources) = &mut self.resources
            && let Some(entry) = access.universe().class_path().entry_of(&access.universe()[class].name)
        {
            resources.include_entry(registry, access, entry);
        }
    }
}
