//! Decides which members of a class a program can use, given the uses that reach the class.
//!
//! Listing members costs only data, and using them costs their code. So a class that any lookup may meet is listed, and a
//! member is granted only on evidence:
//!
//! | Role | Granted | Also, if the program names the class |
//! |---|---|---|
//! | `Own` | Every member | |
//! | `Data` | Constructors, instance fields and public members | |
//! | `Foreign` | Instance fields and public accessors | Constructors |
//! | `Internal` | Nothing | Constructors and public accessors |
//! | `Jdk` | Enum constants | The public constructor without parameters |
//!
//! Any other member is granted if it has an annotation that the program asks for, or if a text names it. The types of
//! granted members get the same uses if they look like data, since a serializer goes on to them.

use rimage_analysis::Access;
use rimage_rules::{Meaning, Policy};
use rimage_snapshot::{Described, MemberId, MemberKind};
use rimage_universe::{Attribute, Attributes, ClassId, Flags, Origin, Shape, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cost::optional_classes;
use super::flow::{element_class, is_application, is_collection};
use super::roles::{Role, Roles, property};
use super::uses::{KINDS, Uses};
use crate::registry::{ALL, NONE, Registry, hierarchy};

/// A reason to believe that the program uses a member or a class.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Evidence {
    /// The text reaches a lookup as the name of a member.
    Name(String),
    /// The program picks methods by this prefix of their names.
    Prefix(String),
    /// The word is in one of the program's own texts.
    Word(String),
    /// The word is in a resource of a library. That says nothing about the JDK's members.
    LibraryWord(String),
    /// The word is a whole string constant of a library. That counts for fields, which cost no code.
    LibraryConstant(String),
    /// The program asks for the annotation with this internal name.
    Annotation(String),
    /// The program's own code or data has a type of this package of the JDK.
    Package(String),
}

/// Why inference first took up a class.
#[derive(Clone, Copy, Debug)]
pub enum Why {
    Own,
    Literal,
    Instance,
    Named,
    Annotated,
    MemberType,
}

impl std::fmt::Display for Why {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Why::Own => "it is one of the program's own classes",
            Why::Literal => "its class literal reaches a lookup",
            Why::Instance => "an instance of it reaches a lookup",
            Why::Named => "a text names it, and the program looks up classes by name",
            Why::Annotated => "a member has an annotation that the program asks for",
            Why::MemberType => "a member or an annotation of an inferred class names it",
        })
    }
}

impl Evidence {
    /// Whether it may well be a coincidence.
    fn is_weak(&self) -> bool {
        !matches!(self, Evidence::Name(_) | Evidence::Annotation(_))
    }

    pub fn package_of(class: &str) -> Evidence {
        Evidence::Package(class.rsplit_once('/').map_or("", |(package, _)| package).to_owned())
    }
}

#[derive(Default)]
pub struct Grants {
    pub roles: Roles,
    /// The uses of all unresolved lookups together.
    pub active: Uses,
    /// The constant names that lookups on unknown classes ask for.
    member_names: Vec<(MemberKind, String)>,
    wanted: FxHashMap<ClassId, Uses>,
    /// Whether the program can make an instance of any class without a constructor, as a deserializer does.
    allocates: bool,
    /// For each class: the types that it and its granted members name, and the uses that it passes on to them.
    types: FxHashMap<ClassId, (Vec<(ClassId, bool)>, Uses)>,
    /// The classes that get the uses of all lookups.
    certain: FxHashSet<ClassId>,
    granted: FxHashSet<MemberId>,
    reasons: FxHashMap<ClassId, Why>,
    /// The uses of the types that stand for their instantiated subtypes, and whether those must look like data.
    wanted_subtypes: FxHashMap<(ClassId, bool), Uses>,
    listed: FxHashMap<ClassId, Uses>,
    evidence: FxHashSet<Evidence>,
    waiting_members: FxHashMap<Evidence, Vec<MemberId>>,
    waiting_classes: FxHashMap<Evidence, Vec<(ClassId, Uses)>>,
    pending: Vec<(ClassId, Uses)>,
    /// Each with whether it is granted on a mere guess.
    pending_members: Vec<(MemberId, bool)>,
}

fn mentions(attribute: &Option<Attribute>) -> impl Iterator<Item = &String> {
    attribute.iter().flat_map(|attribute| &attribute.mentions)
}

fn annotation_mentions(attributes: &Attributes) -> impl Iterator<Item = &String> {
    [&attributes.annotations, &attributes.parameter_annotations, &attributes.annotation_default]
        .into_iter()
        .flat_map(mentions)
}

impl Grants {
    pub fn want(&mut self, universe: &Universe, class: ClassId, uses: Uses, why: Why) {
        let class = element_class(universe, &universe[class].name);
        let has_members = |class: &ClassId| matches!(universe[*class].shape, Shape::Instance | Shape::Interface);
        if let Some(class) = class.filter(has_members).filter(|&it| universe[it].origin != Origin::Runtime) {
            self.reasons.entry(class).or_insert(why);
            let new = self.wanted.entry(class).or_default().grow(uses);
            self.pending.extend((!new.is_empty()).then_some((class, new)));
        }
    }

    /// The program's own classes get the uses of all lookups, whether or not the search has led to them.
    pub fn want_if_own(&mut self, universe: &Universe, class: ClassId) {
        if self.roles.is_own(universe, class) {
            self.want(universe, class, self.active & Uses::TRANSITIVE, Why::Own);
        }
    }

    /// Gives the class the uses of all lookups, now and later.
    pub fn want_always(&mut self, universe: &Universe, class: ClassId, more: Uses, why: Why) {
        self.certain.extend(element_class(universe, &universe[class].name));
        self.want(universe, class, self.active & Uses::TRANSITIVE | more, why);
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
        if !universe[class].is_hidden && (!only_data || self.is_data(universe, class)) {
            self.want(universe, class, uses, if only_data { Why::MemberType } else { Why::Instance });
        }
    }

    fn is_data(&self, universe: &Universe, class: ClassId) -> bool {
        matches!(self.roles.of(universe, class, Uses::empty()), Role::Own | Role::Data)
    }

    /// Decides about the wanted classes again, in their order, after something has changed for those that pass the test.
    fn reconsider(&mut self, test: impl Fn(&Grants, ClassId, Uses) -> Option<Uses>) {
        let mut classes =
            Vec::from_iter(self.wanted.iter().filter_map(|(&it, &uses)| Some((it, test(self, it, uses)?))));
        classes.sort_unstable_by_key(|&(class, _)| class);
        for (class, uses) in classes {
            *self.wanted.entry(class).or_default() |= uses;
            self.pending.push((class, uses));
        }
    }

    pub fn class_instantiated(&mut self, universe: &Universe, class: ClassId) {
        self.want_if_own(universe, class);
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
            self.reconsider(|_, _, uses| uses.contains(Uses::NAMED_MEMBERS).then_some(Uses::NAMED_MEMBERS));
        }
        is_new
    }

    pub fn add_evidence(&mut self, evidence: Evidence) {
        let members = self.waiting_members.remove(&evidence).unwrap_or_default();
        self.pending_members.extend(members.into_iter().map(|member| (member, evidence.is_weak())));
        self.pending.extend(self.waiting_classes.remove(&evidence).unwrap_or_default());
        self.evidence.insert(evidence);
    }

    fn grant_on(&mut self, evidence: Evidence, member: MemberId) {
        if self.evidence.contains(&evidence) {
            self.pending_members.push((member, evidence.is_weak()));
        } else {
            self.waiting_members.entry(evidence).or_default().push(member);
        }
    }

    /// Carries out all that has been decided.
    pub fn solve(&mut self, registry: &mut Registry, access: &mut Access) {
        loop {
            if let Some((class, uses)) = self.pending.pop() {
                self.apply(registry, access, class, uses);
            } else if let Some((member, is_guess)) = self.pending_members.pop() {
                if let Some(evidence) = is_guess.then(|| self.missing_package(access, member)).flatten() {
                    self.waiting_members.entry(evidence).or_default().push(member);
                } else if self.granted.insert(member) {
                    registry.grant(access, member);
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
                let members = registry.members(access, owner, kind, None, NONE);
                let (universe, snapshot) = access.parts();
                for member in members.iter() {
                    if is_application(universe, owner) {
                        let declaration = snapshot.declaration(universe, owner);
                        let attributes = &declaration.member(kind == MemberKind::Field, member.index).attributes;
                        annotation_mentions(attributes)
                            .for_each(|name| self.grant_on(Evidence::Annotation(name.clone()), member.id));
                    } else if let MemberId::Method(method) = member.id
                        && universe[owner].flags.has(Flags::PUBLIC)
                        && universe.about_method(method).iter().any(|it| matches!(it, Meaning::Scripted))
                    {
                        self.pending_members.push((member.id, false));
                    }
                }
            }
        }
    }

    fn apply(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId, uses: Uses) {
        let role = self.roles.of(access.universe(), class, self.wanted[&class]);
        if let Some(evidence) = self.adapted_package(access, class).filter(|_| role != Role::Own) {
            return self.waiting_classes.entry(evidence).or_default().push((class, uses));
        }
        let (universe, is_library) = (access.universe(), role != Role::Jdk);
        let is_costly = universe.has_policy(class, Policy::Costly)
            && !self.evidence.contains(&Evidence::package_of(&universe[class].name));
        // To be named, or to meet another library, raises the grants for the earlier uses too.
        let uses = if uses.intersects(Uses::NAMED | Uses::REFLECTORS | Uses::PUBLIC_METHODS | Uses::INITIALIZATION) {
            self.wanted[&class]
        } else {
            uses
        };
        if std::env::var_os("INFER").is_some() {
            eprintln!("want {} {role:?} {uses:?}", universe[class].name);
        }
        registry.inferred.insert(class, self.reasons[&class]);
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
        if is_library
            && (uses.contains(Uses::ALLOCATION)
                || self.allocates && role != Role::Internal && uses.contains(Uses::FIELDS))
        {
            registry.allocator(access, class);
        }
        if uses.contains(Uses::RELATED) {
            hierarchy(access.universe(), class).into_iter().for_each(|it| registry.related_classes(access, it));
        }
        for (kind, name) in self.member_names.iter().filter(|_| uses.contains(Uses::NAMED_MEMBERS)) {
            registry.inherited_members(access, class, *kind, Some(name), if is_costly { NONE } else { ALL });
        }
        self.list(registry, access, class, uses);
        for kind in KINDS.into_iter().filter(|&kind| uses.contains(Uses::of_kind(kind)) && !is_costly) {
            let owners =
                if kind == MemberKind::Constructor { vec![class] } else { hierarchy(access.universe(), class) };
            for owner in owners {
                let (universe, snapshot) = access.parts();
                snapshot
                    .members(universe, owner, kind)
                    .iter()
                    .for_each(|member| self.choose(universe, (role, self.wanted[&class]), member));
            }
        }
        if is_library && uses.intersects(Uses::MEMBERS) {
            self.follow_class(registry, access, class, role);
        }
    }

    /// A guess is not worth a part of the JDK that the program shows no sign of using. So a method that needs one waits for
    /// the evidence that this returns.
    fn missing_package(&self, access: &mut Access, member: MemberId) -> Option<Evidence> {
        let (MemberId::Method(method), MemberKind::Method) = (member, member.kind(access.universe())) else {
            return None;
        };
        let classes = is_application(access.universe(), member.owner(access.universe()))
            .then(|| optional_classes(access, method))?;
        classes.iter().map(|class| Evidence::package_of(class)).find(|package| !self.evidence.contains(package))
    }

    /// A library loads a class such as a `Serializer<Document>` by name only when it meets a `Document`, and the class may
    /// bring a whole module of the JDK with it. So it waits for the evidence that this returns.
    fn adapted_package(&self, access: &mut Access, class: ClassId) -> Option<Evidence> {
        let (universe, snapshot) = access.parts();
        let declaration = is_application(universe, class).then(|| snapshot.declaration(universe, class))?;
        let supertypes = hierarchy(universe, class);
        let arguments = mentions(&declaration.attributes.signature).filter_map(|name| universe.load(name).ok());
        let arguments: Vec<ClassId> = arguments.filter(|argument| !supertypes.contains(argument)).collect();
        let is_optional =
            |&it: &ClassId| matches!(&universe[it].origin, Origin::Jdk { module } if &**module != "java.base");
        let packages = arguments.into_iter().filter(is_optional).map(|it| Evidence::package_of(&universe[it].name));
        packages.into_iter().find(|package| !self.evidence.contains(package))
    }

    /// The role is that of the wanted class, which may inherit the member.
    fn choose(&mut self, universe: &Universe, (role, uses): (Role, Uses), member: &Described) {
        let is_named = uses.contains(Uses::NAMED);
        let (owner, kind) = (member.id.owner(universe), member.id.kind(universe));
        let role = if is_application(universe, owner) { role } else { Role::Jdk };
        let (is_public, is_static) = (member.flags.has(Flags::PUBLIC), member.flags.has(Flags::STATIC));
        let arity = if let MemberId::Method(method) = member.id { universe[method].params.len() } else { 0 };
        let is_accessor = is_public && !is_static && arity <= 1 && property(&member.name).is_some();
        let is_granted = match (role, kind) {
            (Role::Jdk, _) if !is_public || !universe[owner].flags.has(Flags::PUBLIC) => return,
            _ if self.roles.is_small() && self.roles.is_own(universe, owner) => {
                !(is_static && member.flags.has(Flags::SYNTHETIC))
            }
            (Role::Jdk, _)
                if uses.contains(Uses::PUBLIC_METHODS | Uses::INITIALIZATION)
                    && universe.has_policy(owner, Policy::Scriptable) =>
            {
                true
            }
            (Role::Jdk, MemberKind::Constructor) => is_named && arity == 0,
            (Role::Jdk, _) => member.flags.has(Flags::ENUM),
            (Role::Own | Role::Data, MemberKind::Constructor) => true,
            (Role::Foreign | Role::Internal, MemberKind::Constructor) => is_named,
            (Role::Internal, MemberKind::Field) => false,
            (_, MemberKind::Field) => is_public || !is_static,
            // A collection's methods are invoked through the JDK's interfaces.
            _ if is_collection(universe, owner) => false,
            (Role::Data, MemberKind::Method) => is_public,
            (Role::Own | Role::Foreign, MemberKind::Method) => is_accessor,
            (Role::Internal, MemberKind::Method) => is_accessor && is_named,
        };
        if is_granted {
            return self.pending_members.push((member.id, role != Role::Own));
        }
        let class_name = universe[owner].name.rsplit('/').next().unwrap_or_default();
        let name = if kind == MemberKind::Constructor { class_name } else { &member.name };
        self.grant_on(Evidence::Name(name.to_owned()), member.id);
        if kind == MemberKind::Field && role != Role::Jdk {
            self.grant_on(Evidence::LibraryConstant(name.to_owned()), member.id);
        }
        if kind == MemberKind::Method && role != Role::Jdk {
            let prefix =
                &name[..name.find('_').map(|at| at + 1).or(name.find(char::is_uppercase)).unwrap_or(name.len())];
            // The program may put the name together from the prefix and a property's name.
            if is_accessor {
                self.grant_on(Evidence::Name(prefix.to_owned()), member.id);
            }
            if is_named || role != Role::Internal {
                self.grant_on(Evidence::Prefix(prefix.to_owned()), member.id);
            }
        }
        for word in [Some(name.to_owned()), property(name)].into_iter().flatten() {
            if role != Role::Jdk && is_public {
                self.grant_on(Evidence::LibraryWord(word.clone()), member.id);
            }
            self.grant_on(Evidence::Word(word), member.id);
        }
    }

    /// Wants the classes that the class's signature and annotations name, and its permitted subclasses.
    fn follow_class(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId, role: Role) {
        for owner in hierarchy(access.universe(), class) {
            let (universe, snapshot) = access.parts();
            if is_application(universe, owner) {
                let declaration = snapshot.declaration(universe, owner);
                let is_open = role == Role::Own || self.wanted[&class].contains(Uses::PROXY);
                let uses = (self.wanted[&class] | if is_open { self.active } else { Uses::empty() }) & Uses::TRANSITIVE;
                let (types, passed) = self.types.entry(owner).or_default();
                if !passed.grow(uses).is_empty() {
                    types
                        .clone()
                        .into_iter()
                        .for_each(|(ty, is_certain)| self.want_type(registry, access, ty, uses, is_certain));
                }
                let permitted =
                    declaration.permitted_subclasses.iter().flatten().filter(|_| owner == class).map(|name| &**name);
                let named = annotation_mentions(&declaration.attributes).map(String::as_str).chain(permitted);
                named.for_each(|name| self.follow_type(registry, access, owner, name, true));
                mentions(&declaration.attributes.signature)
                    .filter(|_| matches!(role, Role::Own | Role::Data))
                    .for_each(|name| self.follow_type(registry, access, owner, name, false));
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
        let is_annotated =
            annotation_mentions(attributes).any(|name| self.evidence.contains(&Evidence::Annotation(name.clone())));
        let types: Vec<String> = match member {
            MemberId::Field(field) if !described.flags.has(Flags::STATIC) => vec![universe[field].ty.name.to_string()],
            MemberId::Field(_) => Vec::new(),
            MemberId::Method(method) => {
                universe[method].params.iter().chain(&universe[method].result).map(|ty| ty.name.to_string()).collect()
            }
        };
        if is_annotated {
            self.want_always(universe, owner, Uses::NAMED, Why::Annotated);
        }
        annotation_mentions(attributes).for_each(|name| self.follow_type(registry, access, owner, name, true));
        for name in types.iter().chain(mentions(&attributes.signature)) {
            self.follow_type(registry, access, owner, name, is_annotated);
        }
    }

    /// Notes that `owner` names a type. `is_certain` says that the program means to reflect on it, whatever it looks like.
    fn follow_type(
        &mut self,
        registry: &mut Registry,
        access: &mut Access,
        owner: ClassId,
        name: &str,
        is_certain: bool,
    ) {
        let universe = access.parts().0;
        let Some(class) = universe.load(name).ok().and_then(|_| element_class(universe, name)) else { return };
        if !is_application(universe, class) && self.is_data(universe, owner) {
            self.add_evidence(Evidence::package_of(&universe[class].name));
        }
        let (types, uses) = self.types.entry(owner).or_default();
        if !types.contains(&(class, is_certain)) {
            types.push((class, is_certain));
            let uses = *uses;
            self.want_type(registry, access, class, uses, is_certain);
        }
    }

    fn want_type(
        &mut self,
        registry: &mut Registry,
        access: &mut Access,
        class: ClassId,
        uses: Uses,
        is_certain: bool,
    ) {
        let universe = access.universe();
        // Lookups by a constant name, such as `valueOf`, cost little, and are how texts are converted to such types.
        let uses = uses | self.active & if is_certain { Uses::TRANSITIVE } else { Uses::NAMED_MEMBERS };
        if !is_application(universe, class) {
            self.want(universe, class, uses | Uses::NAMED, Why::MemberType);
        } else if universe[class].flags.has(Flags::ANNOTATION) {
            let (universe, snapshot) = access.parts();
            let declaration = snapshot.declaration(universe, class);
            let defaults =
                declaration.methods.iter().flat_map(|element| mentions(&element.attributes.annotation_default));
            for name in defaults.chain(mentions(&declaration.attributes.annotations)) {
                self.follow_type(registry, access, class, name, true);
            }
        } else if is_certain || self.is_data(universe, class) {
            self.certain.extend(is_certain.then_some(class));
            self.want(universe, class, uses | Uses::NAMED, Why::MemberType);
            self.want_subtypes(access, class, uses, true);
        } else {
            self.want(universe, class, uses & Uses::NAMED_MEMBERS, Why::MemberType);
            self.list(registry, access, class, uses);
        }
    }

    /// Gives the uses of a new kind of lookup to the program's own classes, and to the classes with annotations that matter.
    pub fn activate(&mut self, universe: &Universe, uses: Uses) {
        let new = self.active.grow(uses - Uses::REFLECTORS) & Uses::TRANSITIVE;
        if !new.is_empty() {
            self.reconsider(|it, class, _| {
                let is_open = it.roles.is_own(universe, class) || it.certain.contains(&class);
                let is_type = matches!(it.reasons[&class], Why::MemberType);
                Some(if is_open { new } else { new & Uses::NAMED_MEMBERS })
                    .filter(|new| !new.is_empty() && (is_open || is_type))
            });
        }
    }

    pub fn allow_allocation(&mut self, universe: &Universe) {
        self.allocates = true;
        self.activate(universe, Uses::ALLOCATION);
        self.reconsider(|_, _, uses| uses.contains(Uses::FIELDS).then_some(Uses::FIELDS));
    }
}
