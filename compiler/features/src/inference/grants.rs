//! Decides which members of a class a program can use, given the uses that reach the class.
//!
//! Listing members costs only data, and using them costs their code. So a class that any lookup may meet is listed, and a
//! member is granted only on evidence:
//!
//! | Class | Granted |
//! |---|---|
//! | The program's own | Every member |
//! | A library's | Constructors, instance fields and public members, and any member that an annotation or a text names |
//! | The JDK's | Public fields, the public constructor without parameters, and public members that a text names |
//!
//! The types of granted members get the same uses if they look like data, since a serializer goes on to them.

use std::collections::BTreeSet;

use rimage_analysis::Access;
use rimage_rules::Meaning;
use rimage_snapshot::{Described, MemberId, MemberKind};
use rimage_universe::{Attribute, Attributes, ClassId, Flags, Origin, Shape, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{element_class, is_application, is_collection};
use super::uses::{KINDS, Uses};
use crate::registry::{ALL, Registry, hierarchy};

const ACCESSOR_PREFIXES: [&str; 8] = ["get", "set", "is", "has", "with", "add", "remove", "clear"];
const USUAL_METHODS: [&str; 7] = ["<init>", "<clinit>", "equals", "hashCode", "toString", "clone", "compareTo"];

#[derive(Default)]
pub struct Grants {
    pub own_classes: BTreeSet<String>,
    /// The uses of all unresolved lookups together.
    pub active: Uses,
    /// The constant names that lookups on unknown classes ask for.
    member_names: Vec<(MemberKind, String)>,
    wanted: FxHashMap<ClassId, Uses>,
    /// The uses of the types that stand for their instantiated subtypes, and whether those must look like data.
    wanted_subtypes: FxHashMap<(ClassId, bool), Uses>,
    listed: FxHashMap<ClassId, Uses>,
    /// The words that texts use as names of members, and with `@` in front, the annotations that the program asks for.
    evidence: FxHashSet<String>,
    /// The members that wait for such a word.
    waiting: FxHashMap<String, Vec<MemberId>>,
    pending: Vec<(ClassId, Uses)>,
    pending_members: Vec<MemberId>,
}

fn mentions(attribute: &Option<Attribute>) -> impl Iterator<Item = &String> {
    attribute.iter().flat_map(|attribute| &attribute.mentions)
}

fn annotation_mentions(attributes: &Attributes) -> impl Iterator<Item = &String> {
    [&attributes.annotations, &attributes.parameter_annotations, &attributes.annotation_default]
        .into_iter()
        .flat_map(mentions)
}

/// The name of the property that an accessor such as `getName` belongs to.
fn property(method: &str) -> Option<String> {
    let rest = ACCESSOR_PREFIXES.iter().find_map(|prefix| method.strip_prefix(prefix))?;
    rest.starts_with(char::is_uppercase)
        .then(|| rest.char_indices().map(|(at, c)| if at == 0 { c.to_ascii_lowercase() } else { c }).collect())
}

/// Whether the class mainly holds values: it is a record or an enum, or at least three in four of its methods are accessors.
fn looks_like_data(universe: &Universe, class: ClassId) -> bool {
    let methods =
        universe[class].methods.iter().map(|&method| &universe[method]).filter(|it| !it.flags.has(Flags::SYNTHETIC));
    let is_accessor = |name: &str| {
        USUAL_METHODS.contains(&name) || property(name).is_some() || universe.declared_field(class, name).is_some()
    };
    let others = methods.clone().filter(|method| !is_accessor(&method.name)).count();
    universe[class].is_record || universe[class].flags.has(Flags::ENUM) || others * 4 <= methods.count()
}

impl Grants {
    pub fn is_own(&self, universe: &Universe, class: ClassId) -> bool {
        is_application(universe, class) && self.own_classes.contains(&*universe[class].name)
    }

    pub fn want(&mut self, universe: &Universe, class: ClassId, uses: Uses) {
        let class = element_class(universe, &universe[class].name);
        let has_members = |class: &ClassId| matches!(universe[*class].shape, Shape::Instance | Shape::Interface);
        if let Some(class) = class.filter(has_members).filter(|&it| universe[it].origin != Origin::Runtime) {
            let new = self.wanted.entry(class).or_default().grow(uses);
            self.pending.extend((!new.is_empty()).then_some((class, new)));
        }
    }

    /// Wants each instantiated subtype, now and later.
    pub fn want_subtypes(&mut self, access: &Access, base: ClassId, uses: Uses, only_data: bool) {
        if !self.wanted_subtypes.entry((base, only_data)).or_default().grow(uses).is_empty() {
            access
                .subtypes(base)
                .iter()
                .for_each(|&class| self.want_subtype(access.universe(), class, uses, only_data));
        }
    }

    fn want_subtype(&mut self, universe: &Universe, class: ClassId, uses: Uses, only_data: bool) {
        if !universe[class].is_hidden
            && (!only_data || self.is_own(universe, class) || looks_like_data(universe, class))
        {
            self.want(universe, class, uses);
        }
    }

    pub fn class_instantiated(&mut self, universe: &Universe, class: ClassId) {
        for base in hierarchy(universe, class) {
            for only_data in [false, true] {
                if let Some(&uses) = self.wanted_subtypes.get(&(base, only_data)) {
                    self.want_subtype(universe, class, uses, only_data);
                }
            }
        }
    }

    pub fn member_names(&self) -> &[(MemberKind, String)] {
        &self.member_names
    }

    /// Returns whether the name is new.
    pub fn add_member_name(&mut self, kind: MemberKind, name: &str) -> bool {
        let is_new = !self.member_names.iter().any(|known| known.0 == kind && known.1 == name);
        if is_new {
            self.member_names.push((kind, name.to_owned()));
            let mut classes =
                Vec::from_iter(self.wanted.iter().filter(|it| it.1.contains(Uses::NAMED_MEMBERS)).map(|it| *it.0));
            classes.sort_unstable();
            self.pending.extend(classes.into_iter().map(|class| (class, Uses::NAMED_MEMBERS)));
        }
        is_new
    }

    pub fn add_evidence(&mut self, word: &str) {
        if !self.evidence.contains(word) {
            self.evidence.insert(word.to_owned());
            self.pending_members.extend(self.waiting.remove(word).unwrap_or_default());
        }
    }

    fn grant_on_evidence(&mut self, word: String, member: MemberId) {
        if self.evidence.contains(&word) {
            self.pending_members.push(member);
        } else {
            self.waiting.entry(word).or_default().push(member);
        }
    }

    /// Carries out all that has been decided.
    pub fn solve(&mut self, registry: &mut Registry, access: &mut Access) {
        loop {
            if let Some((class, uses)) = self.pending.pop() {
                self.apply(registry, access, class, uses);
            } else if let Some(member) = self.pending_members.pop() {
                if registry.grant(access, member) {
                    self.follow_member(registry, access, member);
                }
            } else {
                return;
            }
        }
    }

    /// Lets the members of the class and of its supertypes be listed, and grants those with an annotation that matters.
    pub fn list(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId, uses: Uses) {
        let uses = uses & Uses::MEMBERS;
        if self.listed.get(&class).is_some_and(|listed| listed.contains(uses)) {
            return;
        }
        for owner in hierarchy(access.universe(), class) {
            let new = self.listed.entry(owner).or_default().grow(uses);
            for kind in KINDS.into_iter().filter(|&kind| new.contains(Uses::of_kind(kind))) {
                let members = registry.members(access, owner, kind, None, &|_, _| false);
                let (universe, snapshot) = access.parts();
                for member in members.iter() {
                    if is_application(universe, owner) {
                        let declaration = snapshot.declaration(universe, owner);
                        let attributes = &declaration.member(kind == MemberKind::Field, member.index).attributes;
                        annotation_mentions(attributes)
                            .for_each(|name| self.grant_on_evidence(format!("@{name}"), member.id));
                    } else if let MemberId::Method(method) = member.id
                        && universe.about_method(method).iter().any(|it| matches!(it, Meaning::Scripted))
                    {
                        self.pending_members.push(member.id);
                    }
                }
            }
        }
    }

    fn apply(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId, uses: Uses) {
        let universe = access.universe();
        let is_library = is_application(universe, class);
        if std::env::var_os("INFER").is_some() { eprintln!("want {} {uses:?}", universe[class].name); }
        *registry.inferred.entry(class).or_default() |= uses;
        if uses.contains(Uses::PROXY) {
            let is_interface = universe[class].shape == Shape::Interface;
            let interfaces = if is_interface { vec![class] } else { universe[class].interfaces.clone() };
            if !interfaces.is_empty() && (is_interface || is_library) && !universe[class].flags.has(Flags::ANNOTATION) {
                registry.proxies(access, &interfaces).into_iter().for_each(|it| registry.proxy_members(access, it));
            }
        }
        if uses.contains(Uses::INITIALIZATION) {
            registry.class(access, class);
        }
        if uses.contains(Uses::ALLOCATION) && is_library {
            registry.allocator(access, class);
        }
        if uses.contains(Uses::RELATED) {
            hierarchy(access.universe(), class).into_iter().for_each(|it| registry.related_classes(access, it));
        }
        for (kind, name) in self.member_names.iter().filter(|_| uses.contains(Uses::NAMED_MEMBERS)) {
            registry.inherited_members(access, class, *kind, Some(name), ALL);
        }
        self.list(registry, access, class, uses);
        for kind in KINDS.into_iter().filter(|&kind| uses.contains(Uses::of_kind(kind))) {
            let owners =
                if kind == MemberKind::Constructor { vec![class] } else { hierarchy(access.universe(), class) };
            for owner in owners {
                let (universe, snapshot) = access.parts();
                snapshot
                    .members(universe, owner, kind)
                    .iter()
                    .for_each(|member| self.choose(universe, owner, kind, member));
            }
        }
        if is_library && uses.intersects(Uses::MEMBERS) {
            self.follow_class(registry, access, class);
        }
    }

    fn choose(&mut self, universe: &Universe, owner: ClassId, kind: MemberKind, member: &Described) {
        let (is_public, is_library) = (member.flags.has(Flags::PUBLIC), is_application(universe, owner));
        let takes_nothing = matches!(member.id, MemberId::Method(method) if universe[method].params.is_empty());
        let is_granted = match kind {
            _ if self.is_own(universe, owner) => {
                !member.flags.has(Flags::SYNTHETIC) || is_public || !member.flags.has(Flags::STATIC)
            }
            MemberKind::Constructor => is_library || is_public && takes_nothing,
            MemberKind::Field if is_library => is_public || !member.flags.has(Flags::STATIC),
            MemberKind::Field => is_public && universe[owner].flags.has(Flags::ENUM),
            // A collection's methods are invoked through the JDK's interfaces.
            MemberKind::Method => is_library && is_public && !is_collection(universe, owner),
        };
        if is_granted {
            self.pending_members.push(member.id);
        } else if is_library || is_public {
            let name = if kind == MemberKind::Constructor {
                universe[owner].name.rsplit('/').next().unwrap_or_default()
            } else {
                &member.name
            };
            for word in [Some(name.to_owned()), property(name)].into_iter().flatten() {
                self.grant_on_evidence(word, member.id);
            }
        }
    }

    /// Wants the classes that the class's signature and annotations name, and its permitted subclasses.
    fn follow_class(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId) {
        for owner in hierarchy(access.universe(), class) {
            let (universe, snapshot) = access.parts();
            if is_application(universe, owner) {
                let declaration = snapshot.declaration(universe, owner);
                let permitted =
                    declaration.permitted_subclasses.iter().flatten().filter(|_| owner == class).map(|name| &**name);
                let named = annotation_mentions(&declaration.attributes).map(String::as_str).chain(permitted);
                named.for_each(|name| self.follow_type(registry, access, name, true));
                mentions(&declaration.attributes.signature)
                    .for_each(|name| self.follow_type(registry, access, name, false));
            }
        }
    }

    /// Wants the types that a granted member of the application names.
    fn follow_member(&mut self, registry: &mut Registry, access: &mut Access, member: MemberId) {
        let (universe, snapshot) = access.parts();
        let (owner, kind) = (member.owner(universe), member.kind(universe));
        let described = snapshot.members(universe, owner, kind).iter().find(|it| it.id == member).cloned();
        let Some(described) = described.filter(|_| is_application(universe, owner)) else { return };
        let declaration = snapshot.declaration(universe, owner);
        let attributes = &declaration.member(kind == MemberKind::Field, described.index).attributes;
        let is_annotated = annotation_mentions(attributes).any(|name| self.evidence.contains(&format!("@{name}")));
        let is_data = self.is_own(universe, owner)
            || looks_like_data(universe, owner)
            || universe[owner].shape == Shape::Interface;
        let types: Vec<String> = match member {
            MemberId::Field(field) if !described.flags.has(Flags::STATIC) => vec![universe[field].ty.name.to_string()],
            MemberId::Field(_) => Vec::new(),
            MemberId::Method(method) => {
                universe[method].params.iter().chain(&universe[method].result).map(|ty| ty.name.to_string()).collect()
            }
        };
        if is_annotated {
            self.want(universe, owner, self.active & Uses::TRANSITIVE);
        }
        annotation_mentions(attributes).for_each(|name| self.follow_type(registry, access, name, true));
        if is_annotated || is_data || kind == MemberKind::Field {
            for name in types.iter().chain(mentions(&attributes.signature)) {
                self.follow_type(registry, access, name, is_annotated);
            }
        }
    }

    /// `is_certain` says that the program means to reflect on the type, whatever the type looks like.
    fn follow_type(&mut self, registry: &mut Registry, access: &mut Access, name: &str, is_certain: bool) {
        let universe = access.parts().0;
        let Some(class) = universe.load(name).ok().and_then(|_| element_class(universe, name)) else { return };
        let (universe, uses) = (access.universe(), self.active & Uses::TRANSITIVE);
        if !is_application(universe, class) || universe[class].flags.has(Flags::ANNOTATION) {
            self.want(universe, class, uses);
        } else if is_certain || self.is_own(universe, class) || looks_like_data(universe, class) {
            self.want(universe, class, uses);
            self.want_subtypes(access, class, uses, true);
        } else {
            self.list(registry, access, class, uses);
        }
    }

    /// Wants the application's classes again when a new kind of lookup appears, if they were wanted for their members.
    pub fn activate(&mut self, universe: &Universe, uses: Uses) {
        let new = self.active.grow(uses) & Uses::TRANSITIVE;
        let is_data = |class: &ClassId| self.is_own(universe, *class) || looks_like_data(universe, *class);
        let mut classes = Vec::from_iter(
            self.wanted
                .iter()
                .filter(|it| !new.is_empty() && it.1.intersects(Uses::MEMBERS))
                .map(|it| *it.0)
                .filter(is_data),
        );
        classes.sort_unstable();
        classes.into_iter().for_each(|class| self.want(universe, class, new));
    }
}
