//! What has been registered, and where the snapshot holds it. Registering anything twice does no harm.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rimage_analysis::Access;
use rimage_ir::{Const, ObjId};
use rimage_metadata::Exclusion;
use rimage_rules::Part;
use rimage_snapshot::{Described, MemberId, MemberKind, string_hash};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Flags, Invocation, Method, MethodId, Reflection, Shape, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::events::{Event, Events};
use crate::exclusions::Exclusions;
use crate::files::{Container, Files, folders_of};
use crate::inference::{Inference, Unresolved, Why};

/// Which of a class's members of one kind can be looked up.
#[derive(Default)]
struct Query {
    is_complete: bool,
    names: BTreeSet<String>,
    /// Whether all members can be listed, even those that cannot be found by name.
    lists_all: bool,
}

/// Which members a registration lets the image use, beyond looking them up.
pub type Choice<'a> = &'a dyn Fn(&Universe, &Described) -> bool;

pub const NONE: Choice = &|_, _| false;
pub const ALL: Choice = &|_, _| true;
pub const PUBLIC: Choice = &|_, member| member.flags.has(Flags::PUBLIC);

/// Chooses the methods and constructors that pass a test.
pub fn methods_where(test: impl Fn(&Method) -> bool) -> impl Fn(&Universe, &Described) -> bool {
    move |universe, member| matches!(member.id, MemberId::Method(method) if test(&universe[method]))
}

#[derive(Default)]
pub struct Registry {
    pub events: Events,
    /// The names of the tasks that must be done only once.
    done: FxHashSet<String>,
    pub files: Files,
    pub exclusions: Exclusions,
    /// The resources that wait for the condition of an exclusion, each with the gate that it was registered under.
    pub held_back: Vec<(String, Container, Option<ClassId>)>,
    pub denied_serialization: Vec<String>,
    pub unprovided: Vec<String>,
    /// While set, what is registered stays hidden at run time until this class's initialization has begun.
    pub gate: Option<ClassId>,
    /// For each mirror or resource, the classes of which one must have begun its initialization. An entry is `None`
    /// once a registration without a gate has made the object always visible.
    gates: FxHashMap<ObjId, Option<BTreeSet<ClassId>>>,
    queries: FxHashMap<(ClassId, MemberKind), Query>,
    changed_queries: BTreeSet<(ClassId, MemberKind)>,
    granted: FxHashSet<MemberId>,
    pub serializable: FxHashSet<ClassId>,
    pub services: FxHashSet<ClassId>,
    pub resources: BTreeMap<(String, Container), ObjId>,
    /// The total size of the resources.
    pub resource_bytes: usize,
    pub proxies: BTreeSet<ObjId>,
    /// The unresolved lookups that have been announced.
    pub unresolved: FxHashSet<Rc<Unresolved>>,
    /// The classes that inference has taken up.
    pub inferred: BTreeMap<ClassId, Why>,
    pub error: Option<rimage_classpath::Error>,
}

impl Registry {
    pub fn new(
        files: Files,
        excluded_resources: Vec<Exclusion>,
        denied_serialization: Vec<String>,
        unprovided: Vec<String>,
    ) -> Registry {
        let exclusions = Exclusions::new(excluded_resources);
        Registry { files, exclusions, denied_serialization, unprovided, ..Registry::default() }
    }

    /// Whether this is the first call for the task with this name.
    pub fn is_first(&mut self, task: String) -> bool {
        self.done.insert(task)
    }

    /// Tells inference of a lookup whose arguments are not all constants. The first such lookup starts it.
    pub fn unresolved(&mut self, access: &mut Access, lookup: Unresolved) {
        let lookup = Rc::new(lookup);
        if access.universe().options.reflection != Reflection::Exact && self.unresolved.insert(lookup.clone()) {
            if self.unresolved.len() == 1 {
                Inference::start(self, access);
            }
            self.announce(Event::Unresolved(lookup));
        }
    }

    /// Includes an optional part of the JDK.
    pub fn include(&mut self, access: &mut Access, part: Part) {
        let (universe, snapshot) = access.parts();
        snapshot.include_part(universe, part);
        self.announce(Event::Included(part));
    }

    /// Notes the current gate on a mirror or a resource.
    pub fn apply_gate(&mut self, access: &mut Access, object: ObjId) {
        let gates = self.gates.entry(object).or_insert_with(|| Some(BTreeSet::new()));
        let (universe, snapshot) = access.parts();
        let conditions = match (gates.as_mut(), self.gate) {
            (Some(classes), Some(gate)) if !classes.contains(&gate) => {
                classes.insert(gate);
                snapshot.mirror_array(universe, &classes.iter().copied().collect::<Vec<ClassId>>())
            }
            (Some(_), None) => {
                *gates = None;
                Const::Null
            }
            _ => return,
        };
        snapshot.set_field(universe, object, "conditions", conditions);
    }

    /// Sets a field of the class's mirror.
    pub fn set(&mut self, access: &mut Access, class: ClassId, field: &str, value: Const) {
        let (universe, snapshot) = access.parts();
        let mirror = snapshot.mirror(universe, class);
        snapshot.set_field(universe, mirror, field, value);
        self.apply_gate(access, mirror);
    }

    /// Lets the class be found by name, and initialized.
    pub fn class(&mut self, access: &mut Access, class: ClassId) {
        access.reach_mirror(class);
        self.initializer(access, class);
    }

    /// Lets the class be found by name, and any of its constructors be called.
    pub fn instantiable(&mut self, access: &mut Access, class: ClassId) {
        self.class(access, class);
        self.members(access, class, MemberKind::Constructor, None, ALL);
    }

    pub fn initializer(&mut self, access: &mut Access, class: ClassId) {
        let (universe, snapshot) = access.parts();
        let is_committed = snapshot.initialize(universe, class);
        let initializer =
            if is_committed { Const::Null } else { snapshot.invoker(universe, Invocation::Initialize(class)) };
        crate::open::reach_target(access, initializer);
        self.set(access, class, "initializer", initializer);
    }

    /// Lets the class be instantiated without a constructor.
    pub fn allocator(&mut self, access: &mut Access, class: ClassId) {
        let (universe, snapshot) = access.parts();
        if universe[class].shape == Shape::Instance
            && !universe[class].flags.has(Flags::ABSTRACT)
            && class != universe.known().class
        {
            let allocator = snapshot.invoker(universe, Invocation::Allocate(class));
            crate::open::reach_target(access, allocator);
            self.set(access, class, "allocator", allocator);
        }
    }

    /// Lets the class's own members of one kind be looked up, all or by one name, and the chosen ones be used.
    pub fn members(
        &mut self,
        access: &mut Access,
        class: ClassId,
        kind: MemberKind,
        name: Option<&str>,
        usable: Choice,
    ) -> Arc<[Described]> {
        if !matches!(access.universe()[class].shape, Shape::Instance | Shape::Interface) {
            return Arc::default();
        }
        let query = self.queries.entry((class, kind)).or_default();
        // Only lists of methods are long enough to be worth cutting.
        let grew = match name.filter(|_| kind == MemberKind::Method) {
            Some(name) => !query.is_complete && query.names.insert(name.to_owned()),
            None => !std::mem::replace(&mut query.is_complete, true),
        };
        self.changed_queries.extend(grew.then_some((class, kind)));
        let (universe, snapshot) = access.parts();
        let (members, mirror) = (snapshot.members(universe, class, kind), snapshot.mirror(universe, class));
        self.apply_gate(access, mirror);
        for member in members.iter().filter(|member| name.is_none_or(|name| *member.name == *name)) {
            if usable(access.universe(), member) {
                self.grant(access, member.id);
            }
        }
        members
    }

    /// Lets the class's own members of one kind be listed, and no more.
    pub fn listing_of(&mut self, access: &Access, class: ClassId, kind: MemberKind) {
        if matches!(access.universe()[class].shape, Shape::Instance | Shape::Interface) {
            let query = self.queries.entry((class, kind)).or_default();
            let grew = !std::mem::replace(&mut query.lists_all, true);
            self.changed_queries.extend(grew.then_some((class, kind)));
        }
    }

    /// As [`Registry::members`], for the class and all that it inherits from.
    pub fn inherited_members(
        &mut self,
        access: &mut Access,
        class: ClassId,
        kind: MemberKind,
        name: Option<&str>,
        usable: Choice,
    ) {
        let classes = if kind == MemberKind::Constructor { vec![class] } else { access.universe().hierarchy(class) };
        classes.into_iter().for_each(|class| drop(self.members(access, class, kind, name, usable)));
    }

    /// Lets the method or constructor be invoked, or the field be read and written.
    pub fn grant(&mut self, access: &mut Access, member: MemberId) {
        if !self.granted.insert(member) {
            return;
        }
        let (universe, snapshot) = access.parts();
        snapshot.grant(universe, member);
        self.repack(universe, member);
        let initializes = match member {
            MemberId::Field(field) => universe[field].flags.has(Flags::STATIC),
            MemberId::Method(method) => {
                self.announce(Event::Granted(method));
                universe[method].is_static() || member.kind(universe) == MemberKind::Constructor
            }
        };
        if let MemberId::Method(method) = member
            && universe.options.is_open
            && !(universe[universe[method].owner].flags.has(Flags::ABSTRACT) && &*universe[method].name == "<init>")
        {
            let invoker = snapshot.invoker(universe, Invocation::Call(method));
            crate::open::reach_target(access, invoker);
        }
        if initializes {
            self.initializer(access, member.owner(access.universe()));
        }
    }

    /// Lets that very method or constructor be run on an object of a subclass.
    pub fn grant_special(&mut self, access: &mut Access, method: MethodId) {
        let (universe, snapshot) = access.parts();
        snapshot.grant_special(universe, method);
        self.repack(universe, MemberId::Method(method));
    }

    /// A packed list holds a copy of what lets a member be used.
    fn repack(&mut self, universe: &Universe, member: MemberId) {
        let list = (member.owner(universe), member.kind(universe));
        if !self.unresolved.is_empty() && self.queries.contains_key(&list) {
            self.changed_queries.insert(list);
        }
    }

    /// Lets the class's nested classes, nest and permitted subclasses be listed.
    pub fn related_classes(&mut self, access: &mut Access, class: ClassId) {
        let (universe, snapshot) = access.parts();
        let mirror = snapshot.mirror(universe, class);
        if snapshot.named_field(universe, mirror, "related") == Const::Null {
            let related = snapshot.related_classes(universe, class);
            self.set(access, class, "related", related);
        }
    }

    pub fn store_member_lists(&mut self, access: &mut Access) {
        for (class, kind) in std::mem::take(&mut self.changed_queries) {
            let (query, (universe, snapshot)) = (&self.queries[&(class, kind)], access.parts());
            let is_registered = |name: &str| query.is_complete || query.names.contains(name);
            let list = if query.is_complete && !self.unresolved.is_empty() {
                snapshot.packed_list(universe, class, kind)
            } else {
                snapshot.member_list(universe, class, kind, is_registered, query.lists_all)
            };
            let field = match kind {
                MemberKind::Field => "fieldList",
                MemberKind::Method => "methodList",
                MemberKind::Constructor => "constructorList",
            };
            let mirror = snapshot.mirror(universe, class);
            snapshot.set_field(universe, mirror, field, Const::Object(list));
        }
    }

    /// Fills those of the tables in `rimage.rt.reflect.Tables` that the program reads.
    pub fn store_tables(&mut self, access: &mut Access) {
        const TABLES: &str = "rimage/rt/reflect/Tables";
        let is_open = access.universe().options.is_open;
        let Some(tables) = access.universe().loaded(TABLES) else { return };
        for name in ["classes", "proxies", "resources", "knownClasses", "knownFiles"] {
            if !is_open && !access.universe().declared_field(tables, name).is_some_and(|field| access.is_read(field)) {
                continue;
            }
            let (component, elements): (&str, Vec<Const>) = match name {
                "classes" => (class!(Class), sorted_mirrors(access)),
                "proxies" => {
                    ("rimage/rt/reflect/ProxyClass", self.proxies.iter().map(|&proxy| Const::Object(proxy)).collect())
                }
                "resources" => {
                    let mut resources: Vec<(&(String, Container), &ObjId)> = self.resources.iter().collect();
                    resources.sort_by(|a, b| a.0.0.encode_utf16().cmp(b.0.0.encode_utf16()));
                    (crate::resources::RESOURCE, resources.into_iter().map(|entry| Const::Object(*entry.1)).collect())
                }
                _ => ("int", self.known_names(access, name == "knownClasses").into_iter().map(Const::Int).collect()),
            };
            let (universe, snapshot) = access.parts();
            let table = snapshot.new_array(universe, component, elements);
            snapshot.set_static(universe, TABLES, name, table);
        }
    }

    /// The hashes of the names of all classes, or of all other files. With them a run can tell a name that the image
    /// lacks from one that does not exist.
    fn known_names(&mut self, access: &mut Access, of_classes: bool) -> BTreeSet<i32> {
        let mut hashes = BTreeSet::new();
        if !of_classes {
            // A service that only modules provide has no file, so it gets a name that no resource can have.
            hashes.extend(self.files.service_files.iter().map(|file| string_hash(&format!("/{file}"))));
        }
        let class_path = access.universe().class_path();
        let is_hidden = |container: &Container, file: &str| {
            let owner = class_path.modules().owner_of_file(file).map(|module| &*module.name);
            matches!(container, Container::Entry(index) if class_path.module_at(*index) != owner)
        };
        for (container, names) in self.files.application.iter().chain(self.files.jdk(class_path)) {
            for name in names.iter().filter(|name| !self.exclusions.excludes(class_path, container, name)) {
                match name.strip_suffix(".class") {
                    Some(class) if of_classes && !is_hidden(container, name) => {
                        hashes.extend([string_hash(&class.replace('/', "."))])
                    }
                    None if !of_classes => hashes.extend([string_hash(name)]),
                    _ => {}
                }
                if !of_classes && matches!(container, Container::Entry(_)) {
                    hashes.extend(folders_of(name).map(string_hash));
                }
            }
        }
        hashes
    }
}

/// The mirrors in the image that a name can find, in the order of `String.compareTo`.
fn sorted_mirrors(access: &Access) -> Vec<Const> {
    let universe = access.universe();
    let mirrors = access.objects().iter().filter_map(|&object| Some((access.snapshot().mirrored(object)?, object)));
    let mut named: Vec<(Vec<u16>, ObjId)> = mirrors
        .filter(|&(class, _)| !matches!(universe[class].shape, Shape::Primitive(_)) && !universe.is_invoker(class))
        .map(|(class, mirror)| (universe.java_name(class).encode_utf16().collect(), mirror))
        .collect();
    named.sort_unstable();
    named.into_iter().map(|entry| Const::Object(entry.1)).collect()
}
