//! Makes the objects of `rimage.rt.reflect` that describe classes and members.
//!
//! Build-time code can ask for any of them. An image holds those that its mirrors refer to, which the analysis's
//! features decide, and a member can be used there only once [`Snapshot::grant`] has given it the means.

use std::collections::BTreeSet;
use std::sync::Arc;

use rimage_classpath::ProxyHome;
use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{
    AnnotationConstant, Attribute, Attributes, ClassId, Declaration, DeclaredMember, FieldId, Flags, Invocation,
    LinkError, Literal, MethodId, Name, Universe,
};
use rustc_hash::FxHashMap;

use crate::Snapshot;

/// Numbered as in `rimage.rt.reflect.Member`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MemberKind {
    Field,
    Method,
    Constructor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MemberId {
    Field(FieldId),
    Method(MethodId),
}

/// A declared member, and the `Member` object that describes it.
#[derive(Clone)]
pub struct Described {
    pub name: Name,
    pub flags: Flags,
    pub object: ObjId,
    pub id: MemberId,
}

/// What an object made here needs from the image that holds it.
#[derive(Clone)]
pub enum Needs {
    /// The JDK will look these up by name.
    Classes(Vec<String>),
    /// An invocation handler may call these.
    Proxy(Vec<MethodId>),
}

#[derive(Default)]
pub struct Reflection {
    pub(crate) declarations: FxHashMap<ClassId, Arc<Declaration>>,
    members: FxHashMap<(ClassId, MemberKind), Arc<[Described]>>,
    member_ids: FxHashMap<ObjId, MemberId>,
    empty_list: Option<ObjId>,
    invokers: FxHashMap<Invocation, ObjId>,
    proxies: FxHashMap<(ProxyHome, Vec<ClassId>), ObjId>,
    needs: FxHashMap<ObjId, Needs>,
    pub(crate) mirror_arrays: FxHashMap<Vec<ClassId>, Const>,
}

impl MemberId {
    pub fn owner(self, universe: &Universe) -> ClassId {
        match self {
            MemberId::Field(field) => universe[field].owner,
            MemberId::Method(method) => universe[method].owner,
        }
    }

    pub fn kind(self, universe: &Universe) -> MemberKind {
        match self {
            MemberId::Field(_) => MemberKind::Field,
            MemberId::Method(method) if &*universe[method].name == "<init>" => MemberKind::Constructor,
            MemberId::Method(_) => MemberKind::Method,
        }
    }
}

impl Snapshot {
    pub fn declaration(&mut self, universe: &Universe, class: ClassId) -> Arc<Declaration> {
        self.reflection.declarations.entry(class).or_insert_with(|| Arc::new(universe.declaration(class))).clone()
    }

    pub fn needs(&self, object: ObjId) -> Option<&Needs> {
        self.reflection.needs.get(&object)
    }

    /// The member that a `Member` object describes.
    pub fn member_id(&self, object: ObjId) -> Option<MemberId> {
        self.reflection.member_ids.get(&object).copied()
    }

    /// The class's own members of that kind, in the order of its file.
    pub fn members(&mut self, universe: &mut Universe, class: ClassId, kind: MemberKind) -> Arc<[Described]> {
        if let Some(known) = self.reflection.members.get(&(class, kind)) {
            return known.clone();
        }
        let declaration = self.declaration(universe, class);
        let mut members = Vec::new();
        for member in if kind == MemberKind::Field { &declaration.fields } else { &declaration.methods } {
            let id = if kind == MemberKind::Field {
                let is_it = |&field: &FieldId| {
                    universe[field].name == member.name && *universe[field].ty.descriptor() == *member.descriptor
                };
                universe[class].fields.iter().copied().find(is_it).map(MemberId::Field)
            } else {
                universe.declared_method(class, &member.name, &member.descriptor).map(MemberId::Method)
            };
            let Some(id) = id.filter(|id| id.kind(universe) == kind && &*member.name != "<clinit>") else { continue };
            let object = self.describe(universe, class, member, Some(id));
            self.reflection.member_ids.insert(object, id);
            members.push(Described { name: member.name.clone(), flags: member.flags, object, id });
        }
        self.reflection.members.entry((class, kind)).or_insert(members.into()).clone()
    }

    /// `None` for a member that only a substitution declares.
    pub fn member(&mut self, universe: &mut Universe, id: MemberId) -> Option<ObjId> {
        let members = self.members(universe, id.owner(universe), id.kind(universe));
        members.iter().find(|member| member.id == id).map(|member| member.object)
    }

    /// A `MemberList` of the class's members whose names `keep` accepts. With `is_whole` it holds the others too.
    pub fn member_list(
        &mut self,
        universe: &mut Universe,
        class: ClassId,
        kind: MemberKind,
        keep: impl Fn(&str) -> bool,
        is_whole: bool,
    ) -> ObjId {
        let members = self.members(universe, class, kind);
        let held = members.iter().filter(|member| is_whole || keep(&member.name));
        let held = self.new_array(
            universe,
            "rimage/rt/reflect/Member",
            held.map(|member| Const::Object(member.object)).collect::<Vec<Const>>(),
        );
        let omitted = members.iter().filter(|member| !keep(&member.name));
        let hashes: BTreeSet<i32> = omitted.map(|member| string_hash(&member.name)).collect();
        let omitted = if hashes.is_empty() {
            Const::Null
        } else {
            self.new_array(universe, "int", hashes.into_iter().map(Const::Int))
        };
        let fields = [("members", held), ("omitted", omitted), ("isWhole", Const::Int(is_whole.into()))];
        let list = self.new_object(universe, "rimage/rt/reflect/MemberList", &fields);
        if members.is_empty() { *self.reflection.empty_list.get_or_insert(list) } else { list }
    }

    fn describe(
        &mut self,
        universe: &mut Universe,
        owner: ClassId,
        member: &DeclaredMember,
        id: Option<MemberId>,
    ) -> ObjId {
        let attributes = &member.attributes;
        let exceptions =
            attributes.exceptions.iter().map(|name| universe.load(name)).collect::<Result<Vec<ClassId>, _>>();
        let (mut types, exceptions, failure) = match (universe.load_descriptor(&member.descriptor), exceptions) {
            (Ok(types), Ok(exceptions)) => (types, exceptions, None),
            (Err(error), _) | (_, Err(error)) => (Vec::new(), Vec::new(), Some(error)),
        };
        let parameters = attributes.parameters.as_ref().map_or(Const::Null, |parameters| {
            let names: Vec<Const> =
                parameters.iter().map(|(name, _)| self.optional_text(universe, name.as_deref())).collect();
            let names = self.new_array(universe, class!(String), names);
            let flags = self.new_array(universe, "int", parameters.iter().map(|&(_, flags)| Const::Int(flags.into())));
            Const::Object(self.new_object(
                universe,
                "rimage/rt/reflect/Member$Parameters",
                &[("names", names), ("flags", flags)],
            ))
        });
        let fields = [
            ("owner", self.optional_mirror(universe, Some(owner))),
            ("name", self.optional_text(universe, Some(&member.name))),
            ("type", self.optional_mirror(universe, types.pop())),
            ("parameterTypes", self.mirror_array(universe, &types)),
            ("exceptions", self.mirror_array(universe, &exceptions)),
            ("failure", self.link_failure(universe, failure)),
            ("modifiers", Const::Int(member.flags.0.into())),
            ("kind", Const::Int(id.map_or(MemberKind::Field, |id| id.kind(universe)) as i32)),
            ("signature", self.attribute(universe, &attributes.signature)),
            ("annotations", self.attribute(universe, &attributes.annotations)),
            ("typeAnnotations", self.attribute(universe, &attributes.type_annotations)),
            ("parameterAnnotations", self.attribute(universe, &attributes.parameter_annotations)),
            ("annotationDefault", self.attribute(universe, &attributes.annotation_default)),
            ("parameters", parameters),
        ];
        self.new_object(universe, "rimage/rt/reflect/Member", &fields)
    }

    pub(crate) fn class_attribute(
        &mut self,
        universe: &mut Universe,
        class: ClassId,
        pick: fn(&Attributes) -> &Option<Attribute>,
    ) -> Const {
        let declaration = self.declaration(universe, class);
        self.attribute(universe, pick(&declaration.attributes))
    }

    /// A `LinkFailure` that throws the error, or null.
    pub(crate) fn link_failure(&mut self, universe: &mut Universe, error: Option<LinkError>) -> Const {
        let Some(LinkError { failure, message }) = error else { return Const::Null };
        let fields = [
            ("thrower", self.invoker(universe, Invocation::Call(universe.thrower(failure)))),
            ("message", self.optional_text(universe, Some(&message))),
        ];
        Const::Object(self.new_object(universe, "rimage/rt/reflect/LinkFailure", &fields))
    }

    fn attribute(&mut self, universe: &mut Universe, attribute: &Option<Attribute>) -> Const {
        let Some(Attribute { bytes, signature, mentions }) = attribute else { return Const::Null };
        let field = match signature {
            Some(signature) => ("signature", self.optional_text(universe, Some(signature))),
            None => ("bytes", Const::Object(self.new_bytes(universe, bytes))),
        };
        let object = self.new_object(universe, "rimage/rt/reflect/Attribute", &[field]);
        self.reflection.needs.insert(object, Needs::Classes(mentions.clone()));
        Const::Object(object)
    }

    /// The constants that the class's annotations refer to, as a `Constants`.
    pub(crate) fn annotation_constants(&mut self, universe: &mut Universe, class: ClassId) -> Const {
        let declaration = self.declaration(universe, class);
        if declaration.constants.is_empty() {
            return Const::Null;
        }
        let (mut texts, mut numbers) = (Vec::new(), Vec::new());
        for constant in declaration.constants.values() {
            let (text, number) = match constant {
                AnnotationConstant::Text(text) => (Some(&**text), 0),
                &AnnotationConstant::Number(Literal::Int(number)) => (None, number.into()),
                &AnnotationConstant::Number(Literal::Long(number)) => (None, number),
                &AnnotationConstant::Number(Literal::Float(bits)) => (None, bits.into()),
                &AnnotationConstant::Number(Literal::Double(bits)) => (None, bits as i64),
                AnnotationConstant::Number(_) => (None, 0),
            };
            texts.push(self.optional_text(universe, text));
            numbers.push(Const::Long(number));
        }
        let fields = [
            (
                "indices",
                self.new_array(universe, "int", declaration.constants.keys().map(|&index| Const::Int(index.into()))),
            ),
            ("texts", self.new_array(universe, class!(String), texts)),
            ("numbers", self.new_array(universe, "long", numbers)),
        ];
        Const::Object(self.new_object(universe, "rimage/rt/reflect/Constants", &fields))
    }

    pub(crate) fn record_components(&mut self, universe: &mut Universe, class: ClassId) -> Const {
        if !universe[class].is_record {
            return Const::Null;
        }
        let declaration = self.declaration(universe, class);
        let components =
            declaration.record_components.iter().map(|component| self.describe(universe, class, component, None));
        let components: Vec<Const> = components.map(Const::Object).collect();
        self.new_array(universe, "rimage/rt/reflect/Member", components)
    }

    /// The name and descriptor of the method around a local class.
    pub(crate) fn enclosing_method(&mut self, universe: &mut Universe, class: ClassId) -> Const {
        let Some((name, descriptor)) = self.declaration(universe, class).enclosing_method.clone() else {
            return Const::Null;
        };
        let texts = [self.optional_text(universe, Some(&name)), self.optional_text(universe, Some(&descriptor))];
        self.new_array(universe, class!(String), texts)
    }

    /// A `RelatedClasses`. As on a JVM, a member class that cannot be loaded is an error, and the other two lists leave
    /// out such a class, and one that does not return the claim.
    pub fn related_classes(&mut self, universe: &mut Universe, class: ClassId) -> Const {
        let declaration = self.declaration(universe, class);
        let members: Result<Vec<ClassId>, _> = declaration.member_classes.iter().map(|it| universe.load(it)).collect();
        let mut loadable =
            |names: &[Name]| names.iter().filter_map(|name| universe.load(name).ok()).collect::<Vec<ClassId>>();
        let mut nest = loadable(&declaration.nest_members);
        let mut permitted = loadable(declaration.permitted_subclasses.as_deref().unwrap_or_default());
        nest.retain(|&member| universe.nest_host(member) == class);
        permitted
            .retain(|&heir| universe[heir].superclass == Some(class) || universe[heir].interfaces.contains(&class));
        let fields = [
            ("members", self.mirror_array(universe, members.as_deref().unwrap_or_default())),
            ("memberFailure", self.link_failure(universe, members.err())),
            ("nestMembers", self.mirror_array(universe, &nest)),
            ("permitted", self.mirror_array(universe, &permitted)),
        ];
        Const::Object(self.new_object(universe, "rimage/rt/reflect/RelatedClasses", &fields))
    }

    /// Null if the invocation needs a class that is missing.
    pub fn invoker(&mut self, universe: &mut Universe, invocation: Invocation) -> Const {
        if !self.reflection.invokers.contains_key(&invocation) {
            let Ok(class) = universe.invoker(invocation) else { return Const::Null };
            self.reflection.invokers.insert(invocation, self.heap.new_instance(universe, class));
        }
        Const::Object(self.reflection.invokers[&invocation])
    }

    /// Lets the image invoke the method or constructor, or read and write the field.
    pub fn grant(&mut self, universe: &mut Universe, id: MemberId) {
        let Some(member) = self.member(universe, id) else { return };
        match id {
            MemberId::Method(method) => {
                let is_abstract = universe[universe[method].owner].flags.has(Flags::ABSTRACT);
                if !(is_abstract && id.kind(universe) == MemberKind::Constructor) {
                    let invoker = self.invoker(universe, Invocation::Call(method));
                    self.set_field(universe, member, "invoker", invoker);
                }
            }
            MemberId::Field(field) => {
                let mut offset = universe[field].offset;
                if universe[field].flags.has(Flags::STATIC) {
                    let cell = self.make_static_cell(universe, field);
                    self.set_field(universe, member, "cell", Const::Object(cell));
                    offset = self.heap.slot(cell, 0).0;
                }
                self.set_field(universe, member, "offset", Const::Int(offset as i32));
                self.changes.exposed.push(field);
            }
        }
    }

    /// Lets the image run that very method or constructor on an object of a subclass.
    pub fn grant_special(&mut self, universe: &mut Universe, method: MethodId) {
        if let Some(member) = self.member(universe, MemberId::Method(method)).filter(|_| !universe[method].is_static())
        {
            let invoker = self.invoker(universe, Invocation::Special(method));
            self.set_field(universe, member, "special", invoker);
        }
    }

    /// The `ProxyClass` for these interfaces. `None` if they are no valid list for such a loader.
    pub fn proxy(&mut self, universe: &mut Universe, home: ProxyHome, interfaces: &[ClassId]) -> Option<ObjId> {
        let key = (home, interfaces.to_vec());
        if let Some(&known) = self.reflection.proxies.get(&key) {
            return Some(known);
        }
        let is_valid = |(index, interface): (usize, &ClassId)| {
            universe.can_proxy(home, *interface) && !interfaces[..index].contains(interface)
        };
        let class =
            interfaces.iter().enumerate().all(is_valid).then(|| universe.proxy_class(home, interfaces).ok())??;
        let methods = universe.proxy_methods(interfaces);
        let mut rows = Vec::new();
        for declarations in &methods {
            let row: Vec<ObjId> =
                declarations.iter().filter_map(|&method| self.member(universe, MemberId::Method(method))).collect();
            rows.push(self.new_array(universe, "rimage/rt/reflect/Member", row.into_iter().map(Const::Object)));
        }
        let fields = [
            ("type", self.optional_mirror(universe, Some(class))),
            ("home", Const::Int(home as i32)),
            ("interfaces", self.mirror_array(universe, interfaces)),
            ("allocator", self.invoker(universe, Invocation::Allocate(class))),
            ("declarations", self.new_array(universe, "[Lrimage/rt/reflect/Member;", rows)),
        ];
        let proxy = self.new_object(universe, "rimage/rt/reflect/ProxyClass", &fields);
        let mirror = self.mirror(universe, class);
        self.set_field(universe, mirror, "proxy", Const::Object(proxy));
        self.reflection.needs.insert(proxy, Needs::Proxy(methods.concat()));
        self.reflection.proxies.insert(key, proxy);
        Some(proxy)
    }
}

/// As `String.hashCode`.
pub fn string_hash(text: &str) -> i32 {
    text.encode_utf16().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}
