//! Infers what the application's unresolved lookups can find, so that a program works without metadata.
//!
//! It starts with the first such lookup, so any other program gets nothing from it. `flow` finds the classes and texts
//! that reach each lookup, `names` the classes that texts name, and `grants` the members that those classes need.
//! `held` lets other classes answer queries. `docs/reference/reflection.md` states the rules for users.

mod cost;
mod evidence;
mod flow;
mod grants;
mod held;
mod names;
mod resources;
mod roles;
mod uses;

use rimage_analysis::{Access, Reached};
use rimage_ir::{Check, Const, Inst, ObjId, Op, Value};
use rimage_universe::well_known::reflective::{Lookup, MemberKind, Search};
use rimage_universe::{ClassId, Flags, MethodId};
use rustc_hash::FxHashSet;

use crate::events::Event;
use crate::registry::{ALL, Registry};
use crate::resources::{RESOURCE, contents_of};
use evidence::Evidence;
pub use evidence::Why;
use flow::{Flow, Node, Source, is_application};
use grants::Grants;
pub use roles::Roles;
use uses::{Demand, Uses};

/// A binary resource up to this size may be an index of plug-ins. A larger one is taken for data.
const MAX_BINARY_INDEX: usize = 256 << 10;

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
    grants: Grants,
    held: held::Held,
    names: names::Names,
    resources: resources::Resources,
    /// The application's classes whose code runs, at build time or at run time.
    used: FxHashSet<ClassId>,
}

/// Whose a text is.
#[derive(Clone, Copy, PartialEq)]
enum Author {
    /// It is a string constant or a resource of the program's own, and so may be a template or a script.
    Program,
    LibraryResource,
    /// It is a string constant of this class.
    LibraryConstant(ClassId),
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
            Event::Reached(Reached::Instantiated(class)) => {
                self.grants.class_instantiated(access.universe(), class);
                self.held.instantiated(&mut self.grants, registry, access, class);
            }
            Event::Reached(Reached::Object(object)) => self.object_reached(registry, access, object),
            Event::Unresolved(ref call) => self.lookup_unresolved(registry, access, call),
            // The search cannot follow a provider through the JDK's `ServiceLoader`.
            Event::ServiceProvided(service) => {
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
            Event::Allocation => self.grants.allow_allocation(access.universe()),
            _ => return,
        }
        self.flow.solve(access);
        for (source, demand) in std::mem::take(&mut self.flow.found) {
            self.source_found(registry, access, source, demand);
        }
        self.grants.solve(registry, access);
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
                        name_prefixes(access, call.caller)
                            .into_iter()
                            .for_each(|it| self.grants.add_evidence(Evidence::Prefix(it)));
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
            Lookup::Proxy(_) => uses = Uses::PROXY,
            Lookup::Service(_) => {}
            Lookup::ClassByName(_) => {
                name_uses = Uses::INITIALIZATION;
                self.names.add_uses(&mut self.grants, access, Uses::INITIALIZATION);
                self.names.add_finder(&mut self.grants, access, owner);
                if self.grants.roles.is_own(access.universe(), owner) {
                    self.names.add_own_classes(&mut self.grants, access, call.caller);
                }
            }
            Lookup::Resource(_) | Lookup::ClassResource | Lookup::ModuleResource | Lookup::Bundle => {
                name_uses = Uses::RESOURCE_NAME;
                self.resources.activate(registry, access);
            }
        }
        let universe = access.universe();
        if uses.intersects(Uses::FIELDS | Uses::METHODS) {
            uses |= self.grants.roles.reflector(universe, owner);
        }
        self.grants.activate(universe, uses);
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

    fn method_reached(&mut self, registry: &mut Registry, access: &mut Access, method: MethodId) {
        let (universe, function) = (access.universe(), access.body(method));
        let owner = universe[method].owner;
        if !is_application(universe, owner) || universe.extends(owner, held::INVOKER) {
            return;
        }
        self.flow.index(access, method);
        let mentioned = function.insts.values().filter_map(|inst| match inst.op {
            Op::Const(Const::Object(object)) => access.snapshot().mirrored(object),
            Op::InstanceOf(class) | Op::Check(Check::Cast(class)) | Op::New(class) => Some(class),
            Op::Call(callee) | Op::CallVirtual(callee) if !is_application(universe, universe[callee].owner) => {
                universe.loaded(&universe[callee].result.as_ref()?.name)
            }
            _ => None,
        });
        let is_own = self.grants.roles.is_own(universe, owner);
        for class in mentioned.collect::<Vec<ClassId>>() {
            let (universe, name) = (access.universe(), &access.universe()[class].name);
            if universe[class].flags.has(Flags::ANNOTATION) {
                self.grants.add_evidence(Evidence::Annotation(name.to_string()));
                // The JDK lists the elements of a repeatable annotation even where it finds none.
                registry.inherited_members(access, class, MemberKind::Method, None, ALL);
            } else if is_application(universe, class) {
                self.grants.want_if_own(universe, class);
            } else {
                is_own.then(|| self.grants.add_evidence(Evidence::package_of(name)));
                self.held.add_jdk_type(&mut self.grants, registry, access, class);
            }
        }
        if is_own {
            self.own_method_reached(registry, access, method);
        }
        for ingredient in access.ingredients(method) {
            self.class_used(registry, access, access.universe()[ingredient].owner);
        }
    }

    /// The search may lose its way in a library. So a class counts as reaching every lookup if the program's own code
    /// makes an instance of it, has its literal, or has its name as a constant that has folded.
    fn own_method_reached(&mut self, registry: &Registry, access: &mut Access, method: MethodId) {
        for op in Vec::from_iter(access.body(method).insts.values().map(|inst| inst.op)) {
            let (universe, snapshot) = (access.universe(), access.snapshot());
            match op {
                Op::New(class) if !universe[class].is_hidden => {
                    self.grants.want_always(universe, class, Uses::empty(), Why::Instance)
                }
                Op::Const(Const::Object(object)) => {
                    let literal = snapshot.mirrored(object).filter(|&it| !universe[it].flags.has(Flags::ANNOTATION));
                    let is_cast = |class| {
                        access.body(method).insts.values().any(|it| {
                            it.op == Op::Check(Check::Cast(class)) || it.op == Op::Check(Check::Implements(class))
                        })
                    };
                    literal
                        .into_iter()
                        .filter(|&it| !is_cast(it))
                        .for_each(|it| self.grants.want_always(universe, it, Uses::NAMED, Why::Literal));
                    let name = snapshot.text(universe, object).filter(|text| text.contains('.'));
                    let name = name.and_then(|text| names::class_named(&registry.files, &text));
                    name.into_iter().for_each(|name| self.names.add_candidate(&mut self.grants, access, name));
                }
                _ => {}
            }
        }
    }

    /// Takes the class's string constants as evidence, and includes the resources beside it.
    fn class_used(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId) {
        let universe = access.universe();
        if is_application(universe, class) && !universe[class].is_hidden && self.used.insert(class) {
            self.grants.want_if_own(universe, class);
            let author = if self.grants.roles.is_own(universe, class) {
                Author::Program
            } else {
                Author::LibraryConstant(class)
            };
            universe.string_constants(class).iter().for_each(|text| self.text_held(registry, access, text, author));
            self.resources.class_used(registry, access, class);
        }
    }

    fn object_reached(&mut self, registry: &mut Registry, access: &mut Access, object: ObjId) {
        self.flow.object_reached(access, object);
        let (universe, snapshot) = (access.universe(), access.snapshot());
        if *universe[snapshot.class_of(object)].name == *RESOURCE
            && let Const::Int(entry) = snapshot.named_field(universe, object, "entry")
            && let Some(bytes) = contents_of(access, object)
        {
            let is_own = self.grants.roles.own_entries.contains(&(entry as usize));
            let author = if is_own { Author::Program } else { Author::LibraryResource };
            if !bytes.contains(&0) {
                self.text_held(registry, access, &String::from_utf8_lossy(&bytes), author);
            } else if bytes.len() <= MAX_BINARY_INDEX {
                // A name in such a file usually follows its length, whose last byte may look like a letter.
                let text = String::from_utf8_lossy(&bytes);
                let words = names::words(&text)
                    .filter(|word| word.contains('.'))
                    .flat_map(|it| [Some(it), it.get(1..)])
                    .flatten();
                let classes = words.filter_map(|word| names::class_named(&registry.files, word));
                classes.for_each(|name| self.names.add_candidate(&mut self.grants, access, name));
            }
        }
    }

    fn text_held(&mut self, registry: &mut Registry, access: &mut Access, text: &str, author: Author) {
        for word in names::words(text) {
            let is_qualified = word.rsplit_once('.').is_some_and(|(_, simple)| simple.starts_with(char::is_uppercase));
            let class = (is_qualified || author == Author::Program)
                .then(|| names::class_named(&registry.files, word))
                .flatten();
            if let Author::LibraryConstant(holder) = author {
                // A library's code names many classes of the JDK only to compare names, so those must reach a lookup.
                class.into_iter().for_each(|name| self.names.add_constant(&mut self.grants, access, holder, name));
            } else if let Some(name) = class.or(is_qualified.then(|| word.replace('.', "/"))) {
                self.names.add_candidate(&mut self.grants, access, name);
            }
            let evidence = match author {
                Author::Program => Evidence::Word,
                Author::LibraryResource => Evidence::LibraryWord,
                Author::LibraryConstant(_) if word == text => Evidence::LibraryConstant,
                Author::LibraryConstant(_) => continue,
            };
            word.split(['.', '$']).for_each(|part| self.grants.add_evidence(evidence(part.to_owned())));
        }
    }

    fn source_found(&mut self, registry: &mut Registry, access: &mut Access, source: Source, demand: Demand) {
        let (universe, Demand { of_class, of_name }) = (access.universe(), demand);
        let of_class_name = of_name - Uses::MEMBER_NAME - Uses::RESOURCE_NAME;
        match source {
            Source::Literal(class) | Source::Instance(class) => {
                let is_named = matches!(source, Source::Literal(_)) && !of_class.is_empty();
                let (uses, why) =
                    if is_named { (of_class | Uses::NAMED, Why::Literal) } else { (of_class, Why::Instance) };
                self.grants.want(universe, class, uses, why);
                if is_application(universe, class) {
                    if of_name.contains(Uses::RESOURCE_NAME) {
                        self.resources.text_flows(registry, access, &universe[class].name.clone());
                    }
                    self.names.class_flows(&mut self.grants, &registry.files, access, class, of_class_name);
                }
            }
            Source::Subtypes(class) if is_application(universe, class) => {
                self.grants.want_subtypes(access, class, of_class, false)
            }
            Source::Subtypes(class) => self.grants.want(universe, class, of_class - Uses::PROXY, Why::Instance),
            Source::AnyInstance => self.held.add_uses(&mut self.grants, registry, access, of_class),
            Source::FoundByName => self.names.add_uses(&mut self.grants, access, of_class),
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
                self.names.text_flows(&mut self.grants, &registry.files, access, &text, of_class_name);
                if of_name.contains(Uses::MEMBER_NAME) {
                    self.grants.add_evidence(Evidence::Name(text));
                }
            }
        }
    }
}

/// The constants that a method passes to `startsWith`. One that lists methods picks them by such prefixes, as `create`.
fn name_prefixes(access: &Access, method: MethodId) -> Vec<String> {
    let (universe, function) = (access.universe(), access.body(method));
    let prefix = |inst: &Inst| match inst.op {
        Op::Call(callee) if &*universe[callee].name == "startsWith" => {
            access.snapshot().text(universe, function.as_const(*inst.args.get(1)?)?.object()?)
        }
        _ => None,
    };
    function.insts.values().filter_map(prefix).collect()
}
