//! Passes a class's uses on to the types that its granted members, its signature and its annotations name, as a
//! serializer goes from an object to its fields. It stops at a type that does not look like data.

use rimage_analysis::Access;
use rimage_snapshot::{MemberId, MemberKind};
use rimage_universe::{Attribute, Attributes, ClassId, Flags};

use super::Grants;
use crate::inference::evidence::{Evidence, Why};
use crate::inference::flow::{element_class, is_application};
use crate::inference::roles::{Role, looks_like_data};
use crate::inference::uses::Uses;
use crate::registry::{NONE, Registry};

/// How a class names a type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    /// The program means to reflect on the type, whatever it looks like.
    Certain,
    /// A method takes or returns it.
    Signature,
    Other,
}

pub(super) fn mentions(attribute: &Option<Attribute>) -> impl Iterator<Item = &String> {
    attribute.iter().flat_map(|attribute| &attribute.mentions)
}

pub(super) fn annotation_mentions(attributes: &Attributes) -> impl Iterator<Item = &String> {
    [&attributes.annotations, &attributes.parameter_annotations, &attributes.annotation_default]
        .into_iter()
        .flat_map(mentions)
}

/// Adds the annotations of the application's annotations, at any depth, since frameworks search those too.
pub(super) fn with_meta_annotations(access: &mut Access, attributes: &Attributes) -> Vec<String> {
    let (universe, snapshot) = access.parts();
    let (mut names, mut next) = (Vec::from_iter(annotation_mentions(attributes).cloned()), 0);
    while let Some(name) = names.get(next) {
        if let Ok(class) = universe.load(name)
            && is_application(universe, class)
            && universe[class].flags.has(Flags::ANNOTATION)
        {
            for name in mentions(&snapshot.declaration(universe, class).attributes.annotations) {
                if !names.contains(name) && !name.starts_with("java/") {
                    names.push(name.clone());
                }
            }
        }
        next += 1;
    }
    names
}

/// A script engine lists the methods of each abstract type of a parameter, to see whether a function can stand for it.
pub(super) fn list_abstract_parameters(registry: &mut Registry, access: &mut Access, class: ClassId, kind: MemberKind) {
    let (universe, snapshot) = access.parts();
    let mut types = Vec::new();
    for member in snapshot.members(universe, class, kind).iter() {
        if let MemberId::Method(method) = member.id {
            types.extend(universe[method].params.iter().filter_map(|it| element_class(universe, &it.name)));
        }
    }
    types.retain(|&it| universe[it].flags.has(Flags::ABSTRACT));
    types.into_iter().for_each(|it| registry.inherited_members(access, it, MemberKind::Method, None, NONE));
}

impl Grants {
    /// Wants the classes that the class's signature and annotations name, and its permitted subclasses.
    pub(super) fn follow_class(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId, role: Role) {
        for owner in access.universe().hierarchy(class) {
            let (universe, snapshot) = access.parts();
            if is_application(universe, owner) {
                let declaration = snapshot.declaration(universe, owner);
                let is_open = role == Role::Own || self.wanted[&class].contains(Uses::PROXY);
                let uses = (self.wanted[&class] | if is_open { self.active } else { Uses::empty() }) & Uses::TRANSITIVE;
                let (types, passed) = self.types.entry(owner).or_default();
                if !passed.grow(uses).is_empty() {
                    types.clone().into_iter().for_each(|(ty, link)| self.want_type(registry, access, ty, uses, link));
                }
                let permitted =
                    declaration.permitted_subclasses.iter().flatten().filter(|_| owner == class).map(|name| &**name);
                let named = annotation_mentions(&declaration.attributes).map(String::as_str).chain(permitted);
                named.for_each(|name| self.follow_type(registry, access, owner, name, Link::Certain));
                mentions(&declaration.attributes.signature)
                    .filter(|_| matches!(role, Role::Own | Role::Data))
                    .for_each(|name| self.follow_type(registry, access, owner, name, Link::Other));
            }
        }
    }

    /// Wants the types that a granted member of the application names.
    pub(super) fn follow_member(&mut self, registry: &mut Registry, access: &mut Access, member: MemberId) {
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
        let link = match kind {
            _ if is_annotated => Link::Certain,
            MemberKind::Field if self.roles.is_own(universe, owner) && looks_like_data(universe, owner) => {
                Link::Certain
            }
            MemberKind::Method => Link::Signature,
            _ => Link::Other,
        };
        annotation_mentions(attributes).for_each(|name| self.follow_type(registry, access, owner, name, Link::Certain));
        for name in types.iter().chain(mentions(&attributes.signature)) {
            self.follow_type(registry, access, owner, name, link);
        }
    }

    /// Notes that `owner` names a type.
    fn follow_type(&mut self, registry: &mut Registry, access: &mut Access, owner: ClassId, name: &str, link: Link) {
        let universe = access.parts().0;
        let Some(class) = universe.load(name).ok().and_then(|_| element_class(universe, name)) else { return };
        if !is_application(universe, class) && self.is_data(universe, owner) {
            self.add_evidence(Evidence::package_of(&universe[class].name));
        }
        let (types, uses) = self.types.entry(owner).or_default();
        if !types.contains(&(class, link)) {
            types.push((class, link));
            let uses = *uses;
            self.want_type(registry, access, class, uses, link);
        }
    }

    fn want_type(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId, uses: Uses, link: Link) {
        let (universe, is_certain) = (access.universe(), link == Link::Certain);
        let is_made = link == Link::Signature
            && uses.contains(Uses::SIGNATURE_TYPES)
            && !universe[class].flags.has(Flags::ABSTRACT);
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
                self.follow_type(registry, access, class, name, Link::Certain);
            }
        } else if is_certain || is_made || self.is_data(universe, class) {
            self.certain.extend(is_certain.then_some(class));
            self.want(universe, class, uses | Uses::NAMED, Why::MemberType);
            self.want_subtypes(access, class, uses, true);
        } else {
            self.want(universe, class, uses & Uses::NAMED_MEMBERS, Why::MemberType);
            self.list(registry, access, class, uses);
        }
    }
}
