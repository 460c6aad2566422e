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

use super::evidence::{Evidence, Why};
use super::flow::{element_class, is_application};
use super::roles::{Role, Roles};
use super::uses::{KINDS, Uses};
use crate::registry::{ALL, NONE, Registry, hierarchy};
use types::annotation_mentions;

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
                if matches!(member, MemberId::Field(field) if access.is_assumed_constant(field)) {
                    // An inference is not worth failing the build for.
                } else if let Some(evidence) = is_guess.then(|| self.missing_package(access, member)).flatten() {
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
        let is_instantiated = !access.subtypes(class).is_empty();
        for kind in KINDS.into_iter().filter(|&kind| uses.contains(Uses::of_kind(kind)) && !is_costly) {
            let owners =
                if kind == MemberKind::Constructor { vec![class] } else { hierarchy(access.universe(), class) };
            for owner in owners {
                let (universe, snapshot) = access.parts();
                snapshot
                    .members(universe, owner, kind)
                    .iter()
                    .for_each(|member| self.choose(universe, (role, self.wanted[&class], is_instantiated), member));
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
