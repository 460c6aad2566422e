//! Passes a class's uses on to the types that its granted members, its signature and its annotations name, as a
//! serializer goes from an object to its fields. It stops at a type that does not look like data.

use rimage_analysis::Access;
use rimage_snapshot::{MemberId, MemberKind};
use rimage_universe::{Attribute, Attributes, ClassId, Flags};

use super::Grants;
use crate::inference::evidence::{Evidence, Why};
use crate::inference::flow::{element_class, is_application};
use crate::inference::roles::Role;
use crate::inference::uses::Uses;
use crate::registry::{Registry, hierarchy};

pub(super) fn mentions(attribute: &Option<Attribute>) -> impl Iterator<Item = &String> {
    attribute.iter().flat_map(|attribute| &attribute.mentions)
}

pub(super) fn annotation_mentions(attributes: &Attributes) -> impl Iterator<Item = &String> {
    [&attributes.annotations, &attributes.parameter_annotations, &attributes.annotation_default]
        .into_iter()
        .flat_map(mentions)
}

impl Grants {
    /// Wants the classes that the class's signature and annotations name, and its permitted subclasses.
    pub(super) fn follow_class(&mut self, registry: &mut Registry, access: &mut Access, class: ClassId, role: Role) {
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
        annotation_mentions(attributes).for_each(|name| self.follow_type(registry, access, owner, name, true));
        for name in types.iter().chain(mentions(&attributes.signature)) {
            self.follow_type(registry, access, owner, name, is_annotated);
        }
    }

    /// Notes that `owner` names a type. `is_certain` says that the program means to reflect on it, whatever it looks
    /// like.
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
}
