//! Decides which members of a class a program can use, given the uses that reach the class.
//!
//! Listing members costs only data, and using them costs their code. So a class that any lookup may meet is listed, and
//! `choice` grants a member only on evidence. `types` goes on to the classes that the granted members name.
//! Uses and evidence arrive in any order, so every decision is made again when one of its inputs grows.

mod choice;
mod types;

use rimage_analysis::Access;
use rimage_rules::{Meaning, Policy};
use rimage_snapshot::{MemberId, MemberKind};
use rimage_universe::{ClassId, Flags, Origin, Shape, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cost::is_cheap;
use super::evidence::{Evidence, Strength, Why};
use super::flow::{element_class, is_application};
use super::proxies::{Proxies, Rank};
use super::roles::{Role, Roles};
use super::uses::{KINDS, Uses};
use crate::registry::{ALL, NONE, Registry};
use choice::{accessed_property, is_readable};
use types::{Link, list_abstract_parameters, with_meta_annotations};

#[derive(Default)]
pub struct Grants {
    pub roles: Roles,
    /// Whether to take up only the program's own classes. A lenient image's libraries bring their metadata.
    pub is_sparing: bool,
    pub proxies: Proxies,
    /// The uses of all unresolved lookups together.
    pub active: Uses,
    /// The constant names that lookups on unknown classes ask for.
    member_names: Vec<(MemberKind, String)>,
    wanted: FxHashMap<ClassId, Uses>,
    /// Whether the program can make an instance of any class without a constructor, as a deserializer does.
    allocates: bool,
    /// For each class: the types that it and its granted members name, and the uses that it passes on to them.
    types: FxHashMap<ClassId, (Vec<(ClassId, Link)>, Uses)>,
    /// The classes that get the uses of all lookups.
    certain: FxHashSet<ClassId>,
    granted: FxHashSet<MemberId>,
    reasons: FxHashMap<ClassId, Why>,
    /// The uses of the types that stand for their instantiated subtypes, and whether those must look like data.
    wanted_subtypes: FxHashMap<(ClassId, bool), Uses>,
    listed: FxHashMap<ClassId, Uses>,
    /// Whether the program may run scripts, and the lists whose parameters' types wait for that.
    pub runs_scripts: bool,
    unsearched: Vec<(ClassId, MemberKind)>,
    evidence: FxHashSet<Evidence>,
    waiting_members: FxHashMap<Evidence, Vec<(MemberId, Strength)>>,
    waiting_classes: FxHashMap<Evidence, Vec<(ClassId, Uses)>>,
    pending: Vec<(ClassId, Uses)>,
    pending_members: Vec<(MemberId, Strength)>,
}

impl Grants {
    pub fn want(&mut self, universe: &Universe, class: ClassId, uses: Uses, why: Why) {
        let class = element_class(universe, &universe[class].name);
        let has_members = |class: &ClassId| matches!(universe[*class].shape, Shape::Instance | Shape::Interface);
        let is_admitted = |&class: &ClassId| match universe[class].origin {
            Origin::Runtime => false,
            _ if !self.is_sparing || self.roles.is_own(universe, class) => true,
            Origin::Jdk { .. } => matches!(why, Why::MemberType),
            Origin::Application => false,
        };
        if let Some(class) = class.filter(has_members).filter(is_admitted) {
            let (reason, wanted) = (self.reasons.entry(class).or_insert(why), self.wanted.entry(class).or_default());
            let mut new = wanted.grow(uses);
            // A mere plug-in may be waiting for a part of the JDK, and any other reason ends that.
            if *reason == Why::Plugin && why != Why::Plugin && !uses.is_empty() {
                (*reason, new) = (why, *wanted);
            }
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

    /// Decides about the wanted classes again, in their order, after something has changed for those that pass the
    /// test.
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
        for base in universe.hierarchy(class) {
            is_application(universe, base).then(|| self.add_evidence(Evidence::Instance(base)));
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
            (kind == MemberKind::Field).then(|| self.add_evidence(Evidence::FieldLookup(name.into())));
            self.member_names.push((kind, name.to_owned()));
            self.reconsider(|_, _, uses| uses.contains(Uses::NAMED_MEMBERS).then_some(Uses::NAMED_MEMBERS));
        }
        is_new
    }

    /// Metadata makes all of a class's fields visible. A library that probes for a static field then finds it, and goes
    /// on to read it.
    pub fn class_described(&mut self, universe: &Universe, class: ClassId) {
        for &field in universe[class].fields.iter().filter(|&&field| universe[field].flags.has(Flags::STATIC)) {
            self.grant_on(Evidence::FieldLookup(universe[field].name.to_string()), MemberId::Field(field));
        }
    }

    pub fn add_evidence(&mut self, evidence: Evidence) {
        self.pending_members.extend(self.waiting_members.remove(&evidence).unwrap_or_default());
        self.pending.extend(self.waiting_classes.remove(&evidence).unwrap_or_default());
        self.evidence.insert(evidence);
    }

    fn grant_on(&mut self, evidence: Evidence, member: MemberId) {
        let grant = (member, evidence.strength());
        if self.evidence.contains(&evidence) {
            self.pending_members.push(grant);
        } else {
            self.waiting_members.entry(evidence).or_default().push(grant);
        }
    }

    /// Carries out all that has been decided.
    pub fn solve(&mut self, registry: &mut Registry, access: &mut Access) {
        loop {
            if let Some((class, uses)) = self.pending.pop() {
                self.apply(registry, access, class, uses);
            } else if let Some((member, strength)) = self.pending_members.pop() {
                self.grant(registry, access, member, strength);
            } else if let Some((class, kind)) = self.unsearched.pop_if(|_| self.runs_scripts) {
                list_abstract_parameters(registry, access, class, kind);
            } else {
                return;
            }
        }
    }

    fn grant(&mut self, registry: &mut Registry, access: &mut Access, member: MemberId, strength: Strength) {
        let universe = access.universe();
        let is_application_method =
            member.kind(universe) == MemberKind::Method && is_application(universe, member.owner(universe));
        let awaited = match (member, strength) {
            _ if self.granted.contains(&member) => return,
            (MemberId::Method(_), _) if self.granted.len() >= strength.budget() => return,
            // An inference is not worth failing the build for.
            (MemberId::Field(field), _) if access.is_assumed_constant(field) => return,
            (MemberId::Method(method), Strength::Faint) if !is_cheap(access, method) => return,
            (MemberId::Method(method), Strength::Hunch | Strength::Guess) if is_application_method => {
                self.missing_need(access, vec![method], strength)
            }
            _ => None,
        };
        if let Some(evidence) = awaited {
            return self.waiting_members.entry(evidence).or_default().push((member, strength));
        }
        self.granted.insert(member);
        registry.grant(access, member);
        self.follow_member(registry, access, member);
    }

    /// Lets the members of the class and of its supertypes be listed, and grants those with an annotation that matters.
    pub fn list(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId, uses: Uses) {
        let uses = uses & Uses::MEMBERS;
        if self.listed.get(&class).is_some_and(|listed| listed.contains(uses)) {
            return;
        }
        for owner in access.universe().hierarchy(class) {
            let new = self.listed.entry(owner).or_default().grow(uses);
            for kind in KINDS.into_iter().filter(|&kind| new.contains(Uses::of_kind(kind))) {
                let members = registry.members(access, owner, kind, None, NONE);
                self.unsearched.extend((kind != MemberKind::Field).then_some((owner, kind)));
                for member in members.iter() {
                    let (universe, snapshot) = access.parts();
                    // A template or a setting of the program's own may name a property of any object.
                    if let Some(property) = accessed_property(universe, member) {
                        self.grant_on(Evidence::Property(property), member.id);
                        (!is_application(universe, owner)).then(|| self.grant_on(Evidence::Bean(owner), member.id));
                    }
                    if is_application(universe, owner) {
                        if is_readable(universe, member) {
                            self.grant_on(Evidence::Property(member.name.to_string()), member.id);
                        }
                        let declaration = snapshot.declaration(universe, owner);
                        let attributes = &declaration.member(kind == MemberKind::Field, member.index).attributes;
                        for name in with_meta_annotations(access, attributes) {
                            self.grant_on(Evidence::Annotation(name), member.id);
                        }
                    } else if let MemberId::Method(method) = member.id
                        && universe[owner].flags.has(Flags::PUBLIC)
                        && universe.about_method(method).iter().any(|it| matches!(it, Meaning::Scripted))
                    {
                        self.pending_members.push((member.id, Strength::Firm));
                    }
                }
            }
        }
    }

    fn apply(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId, uses: Uses) {
        let role = self.roles.of(access.universe(), class, self.wanted[&class]);
        let methods = matches!(self.reasons[&class], Why::Plugin).then(|| access.universe()[class].methods.clone());
        let awaited = methods.and_then(|methods| self.missing_need(access, methods, Strength::Hunch));
        if let Some(evidence) = awaited.or_else(|| self.adapted_package(access, class)).filter(|_| role != Role::Own) {
            return self.waiting_classes.entry(evidence).or_default().push((class, uses));
        }
        let (universe, is_library) = (access.universe(), role != Role::Jdk);
        let package = Evidence::package_of(&universe[class].name);
        let is_costly = !is_library && universe.has_policy(class, Policy::Costly) && !self.evidence.contains(&package);
        if is_costly {
            self.waiting_classes.entry(package).or_default().push((class, uses));
        }
        // To be named, or to meet another library, raises the grants for the earlier uses too.
        let uses = if uses.intersects(Uses::NAMED | Uses::REFLECTORS | Uses::PUBLIC_METHODS | Uses::INITIALIZATION) {
            self.wanted[&class]
        } else {
            uses
        };
        registry.inferred.insert(class, self.reasons[&class]);
        if uses.intersects(Uses::PROXY | Uses::PROXY_CALLS) {
            let is_interface = universe[class].shape == Shape::Interface;
            let interfaces = if is_interface { vec![class] } else { universe[class].interfaces.clone() };
            if !interfaces.is_empty() && (is_interface || is_library) && !universe[class].flags.has(Flags::ANNOTATION) {
                let rank = if self.roles.is_own(universe, class) { Rank::Own } else { Rank::Guessed };
                self.proxies.add_list(interfaces, uses, rank);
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
            let (universe, snapshot) = access.parts();
            for name in snapshot.declaration(universe, class).member_classes.iter().filter(|_| role == Role::Own) {
                universe.load(name).into_iter().for_each(|member| self.want_if_own(universe, member));
            }
            access.universe().hierarchy(class).into_iter().for_each(|it| registry.related_classes(access, it));
        }
        for (kind, name) in self.member_names.iter().filter(|_| uses.contains(Uses::NAMED_MEMBERS)) {
            registry.inherited_members(access, class, *kind, Some(name), if is_costly { NONE } else { ALL });
        }
        self.list(registry, access, class, uses);
        for kind in KINDS.into_iter().filter(|&kind| uses.contains(Uses::of_kind(kind)) && !is_costly) {
            let owners = if kind == MemberKind::Constructor { vec![class] } else { access.universe().hierarchy(class) };
            for owner in owners {
                let (universe, snapshot) = access.parts();
                snapshot
                    .members(universe, owner, kind)
                    .iter()
                    .for_each(|member| self.choose(universe, role, self.wanted[&class], member));
            }
        }
        if is_library && uses.intersects(Uses::MEMBERS) {
            self.follow_class(registry, access, class, role);
        }
    }

    /// Gives the uses of a new kind of lookup to the program's own classes, and to the classes with annotations that
    /// matter.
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
