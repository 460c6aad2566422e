//! Creates the objects of `rimage.rt.reflect` that describe classes and members.
//!
//! Build-time code can ask for any of them. An image contains only those that its mirrors refer to, which the
//! analysis's features decide. A member can be invoked or accessed there only after [`Reflector::grant`].

use std::collections::BTreeSet;
use std::sync::Arc;

use rimage_classpath::ProxyHome;
use rimage_eval::{Store, ToJava};
use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
pub use rimage_universe::well_known::reflective::MemberKind;
use rimage_universe::{
    AnnotationConstant, Attribute, Attributes, ClassId, Declaration, DeclaredMember, FieldId, Flags, Invocation,
    LinkError, MethodId, Name, Number, Universe,
};
use rustc_hash::FxHashMap;

pub const MEMBER: &str = "rimage/rt/reflect/Member";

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
    /// Its index among the fields or the methods of the class's [`Declaration`].
    pub index: usize,
}

/// What an image must also contain if it contains a certain reflection object.
#[derive(Clone)]
pub enum Needs {
    /// The JDK will look up these classes by name.
    Classes(Vec<String>),
    /// An invocation handler may call these methods.
    Proxy(Vec<MethodId>),
}

/// The reflection objects that have been created so far.
#[derive(Default)]
pub struct Members {
    pub declarations: FxHashMap<ClassId, Arc<Declaration>>,
    members: FxHashMap<(ClassId, MemberKind), Arc<[Described]>>,
    pub ids: FxHashMap<ObjId, MemberId>,
    pub packed: FxHashMap<(ClassId, MemberKind), super::packed::Packed>,
    empty_list: Option<ObjId>,
    invokers: FxHashMap<Invocation, ObjId>,
    proxies: FxHashMap<(ProxyHome, Vec<ClassId>), ObjId>,
    pub needs: FxHashMap<ObjId, Needs>,
    mirror_arrays: FxHashMap<Vec<ClassId>, Const>,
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

impl Members {
    pub fn declaration(&mut self, universe: &Universe, class: ClassId) -> Arc<Declaration> {
        self.declarations.entry(class).or_insert_with(|| Arc::new(universe.declaration(class))).clone()
    }
}

/// Creates reflection objects on demand.
pub struct Reflector<'a> {
    pub store: &'a mut Store,
    pub universe: &'a mut Universe,
    pub cache: &'a mut Members,
}

impl Reflector<'_> {
    pub fn value(&mut self, value: impl ToJava) -> Const {
        value.to_java(self.store, self.universe)
    }

    pub fn array(&mut self, component: &str, elements: impl IntoIterator<Item: ToJava>) -> Const {
        self.store.new_array(self.universe, component, elements)
    }

    pub fn object(&mut self, class: &str, fields: &[(&str, Const)]) -> ObjId {
        self.store.new_object(self.universe, class, fields)
    }

    /// The mirror of the class with this name, or null if there is no name or the class cannot be loaded.
    pub fn named_mirror(&mut self, name: Option<impl AsRef<str>>) -> Const {
        let class = name.and_then(|name| self.universe.load(name.as_ref()).ok());
        self.value(class)
    }

    /// Equal lists share one array, so the runtime must hand out copies.
    pub fn mirror_array(&mut self, classes: &[ClassId]) -> Const {
        let allocate = || self.store.new_array(self.universe, class!(Class), classes.iter().copied());
        *self.cache.mirror_arrays.entry(classes.to_vec()).or_insert_with(allocate)
    }

    pub fn declaration(&mut self, class: ClassId) -> Arc<Declaration> {
        self.cache.declaration(self.universe, class)
    }

    /// The class's own members of one kind, in the order of its class file.
    pub fn members(&mut self, class: ClassId, kind: MemberKind) -> Arc<[Described]> {
        if let Some(known) = self.cache.members.get(&(class, kind)) {
            return known.clone();
        }
        let (declaration, mut members) = (self.declaration(class), Vec::new());
        let declared = if kind == MemberKind::Field { &declaration.fields } else { &declaration.methods };
        for (index, member) in declared.iter().enumerate() {
            let universe = &*self.universe;
            let id = if kind == MemberKind::Field {
                let is_it = |&field: &FieldId| {
                    universe[field].name == member.name && *universe[field].ty.descriptor() == *member.descriptor
                };
                universe[class].fields.iter().copied().find(is_it).map(MemberId::Field)
            } else {
                universe.declared_method(class, &member.name, &member.descriptor).map(MemberId::Method)
            };
            let Some(id) = id.filter(|id| id.kind(universe) == kind && &*member.name != "<clinit>") else { continue };
            let object = self.describe(class, member, kind);
            self.cache.ids.insert(object, id);
            members.push(Described { name: member.name.clone(), flags: member.flags, object, id, index });
        }
        self.cache.members.entry((class, kind)).or_insert(members.into()).clone()
    }

    /// Returns `None` for a member that only a substitution declares.
    fn member(&mut self, id: MemberId) -> Option<ObjId> {
        let members = self.members(id.owner(self.universe), id.kind(self.universe));
        members.iter().find(|member| member.id == id).map(|member| member.object)
    }

    /// A `MemberList` of the members whose names `keep` accepts, with the hashes of the other names so that the image
    /// can report missing metadata. With `is_whole`, the list holds the other members too.
    pub fn member_list(
        &mut self,
        class: ClassId,
        kind: MemberKind,
        keep: impl Fn(&str) -> bool,
        is_whole: bool,
    ) -> ObjId {
        let members = self.members(class, kind);
        let held = self.array(MEMBER, members.iter().filter(|it| is_whole || keep(&it.name)).map(|it| it.object));
        let hashes = BTreeSet::from_iter(members.iter().filter(|it| !keep(&it.name)).map(|it| string_hash(&it.name)));
        let omitted = if hashes.is_empty() { Const::Null } else { self.array("int", hashes) };
        let fields = [("members", held), ("omitted", omitted), ("isWhole", self.value(is_whole))];
        let list = self.object("rimage/rt/reflect/MemberList", &fields);
        if members.is_empty() { *self.cache.empty_list.get_or_insert(list) } else { list }
    }

    fn describe(&mut self, owner: ClassId, member: &DeclaredMember, kind: MemberKind) -> ObjId {
        let attributes = &member.attributes;
        let exceptions: Result<Vec<_>, _> = attributes.exceptions.iter().map(|name| self.universe.load(name)).collect();
        let (mut types, exceptions, failure) = match (self.universe.load_descriptor(&member.descriptor), exceptions) {
            (Ok(types), Ok(exceptions)) => (types, exceptions, None),
            (Err(error), _) | (_, Err(error)) => (Vec::new(), Vec::new(), Some(error)),
        };
        let parameters = attributes.parameters.as_ref().map(|parameters| {
            let names = self.array(class!(String), parameters.iter().map(|(name, _)| name.as_deref()));
            let flags = self.array("int", parameters.iter().map(|&(_, flags)| i32::from(flags)));
            self.object("rimage/rt/reflect/Member$Parameters", &[("names", names), ("flags", flags)])
        });
        let fields = [
            ("owner", self.value(owner)),
            ("name", self.value(&*member.name)),
            ("type", self.value(types.pop())),
            ("parameterTypes", self.mirror_array(&types)),
            ("exceptions", self.mirror_array(&exceptions)),
            ("failure", self.link_failure(failure)),
            ("modifiers", Const::Int(member.flags.0.into())),
            ("kind", Const::Int(kind as i32)),
            ("signature", self.attribute(&attributes.signature)),
            ("annotations", self.attribute(&attributes.annotations)),
            ("typeAnnotations", self.attribute(&attributes.type_annotations)),
            ("parameterAnnotations", self.attribute(&attributes.parameter_annotations)),
            ("annotationDefault", self.attribute(&attributes.annotation_default)),
            ("parameters", self.value(parameters)),
        ];
        self.object(MEMBER, &fields)
    }

    pub fn class_attribute(&mut self, class: ClassId, pick: fn(&Attributes) -> &Option<Attribute>) -> Const {
        let declaration = self.declaration(class);
        self.attribute(pick(&declaration.attributes))
    }

    /// A `LinkFailure` that throws the error, or null if there is no error.
    pub fn link_failure(&mut self, error: Option<LinkError>) -> Const {
        let Some(LinkError { failure, message }) = error else { return Const::Null };
        let thrower = self.invoker(Invocation::Call(self.universe.thrower(failure)));
        let fields = [("thrower", thrower), ("message", self.value(&*message))];
        Const::Object(self.object("rimage/rt/reflect/LinkFailure", &fields))
    }

    fn attribute(&mut self, attribute: &Option<Attribute>) -> Const {
        let Some(Attribute { bytes, signature, mentions }) = attribute else { return Const::Null };
        let field = match signature {
            Some(signature) => ("signature", self.value(&**signature)),
            None => ("bytes", self.value(&**bytes)),
        };
        let object = self.object("rimage/rt/reflect/Attribute", &[field]);
        self.cache.needs.insert(object, Needs::Classes(mentions.clone()));
        Const::Object(object)
    }

    /// A `Constants` with the constant pool entries that the class's annotations refer to, or null if there are none.
    pub fn annotation_constants(&mut self, class: ClassId) -> Const {
        let constants = &self.declaration(class).constants;
        if constants.is_empty() {
            return Const::Null;
        }
        let pairs = constants.values().map(|constant| match *constant {
            AnnotationConstant::Text(ref text) => (self.value(&**text), 0),
            AnnotationConstant::Number(Number::Int(number)) => (Const::Null, number.into()),
            AnnotationConstant::Number(Number::Long(number)) => (Const::Null, number),
            AnnotationConstant::Number(Number::Float(bits)) => (Const::Null, bits.into()),
            AnnotationConstant::Number(Number::Double(bits)) => (Const::Null, bits as i64),
        });
        let (texts, numbers): (Vec<Const>, Vec<i64>) = pairs.unzip();
        let fields = [
            ("indices", self.array("int", constants.keys().map(|&index| i32::from(index)))),
            ("texts", self.array(class!(String), texts)),
            ("numbers", self.array("long", numbers)),
        ];
        Const::Object(self.object("rimage/rt/reflect/Constants", &fields))
    }

    pub fn record_components(&mut self, class: ClassId) -> Const {
        if !self.universe[class].is_record {
            return Const::Null;
        }
        let declared = &self.declaration(class).record_components;
        let components: Vec<ObjId> = declared.iter().map(|it| self.describe(class, it, MemberKind::Field)).collect();
        self.array(MEMBER, components)
    }

    /// A `RelatedClasses`. As on a JVM, a member class that cannot be loaded is an error. The lists of nest members
    /// and permitted subclasses just omit such a class, and also one that does not confirm the relationship.
    pub fn related_classes(&mut self, class: ClassId) -> Const {
        let (declaration, universe) = (self.declaration(class), &mut *self.universe);
        let members: Result<Vec<ClassId>, _> = declaration.member_classes.iter().map(|it| universe.load(it)).collect();
        let mut loadable = |names: &[Name]| Vec::from_iter(names.iter().filter_map(|name| universe.load(name).ok()));
        let mut nest = loadable(&declaration.nest_members);
        let mut permitted = loadable(declaration.permitted_subclasses.as_deref().unwrap_or_default());
        nest.retain(|&member| universe.nest_host(member) == class);
        permitted.retain(|&it| universe[it].superclass == Some(class) || universe[it].interfaces.contains(&class));
        let fields = [
            ("members", self.mirror_array(members.as_deref().unwrap_or_default())),
            ("memberFailure", self.link_failure(members.err())),
            ("nestMembers", self.mirror_array(&nest)),
            ("permitted", self.mirror_array(&permitted)),
        ];
        Const::Object(self.object("rimage/rt/reflect/RelatedClasses", &fields))
    }

    /// An `Invoker`, or null if the invocation needs a class that is missing.
    pub fn invoker(&mut self, invocation: Invocation) -> Const {
        if !self.cache.invokers.contains_key(&invocation) {
            let Ok(class) = self.universe.invoker(invocation) else { return Const::Null };
            self.cache.invokers.insert(invocation, self.store.heap.new_instance(self.universe, class));
        }
        Const::Object(self.cache.invokers[&invocation])
    }

    /// Lets the image invoke the method or constructor, or read and write the field.
    pub fn grant(&mut self, id: MemberId) {
        let Some(member) = self.member(id) else { return };
        match id {
            MemberId::Method(method) => {
                let is_abstract = self.universe[id.owner(self.universe)].flags.has(Flags::ABSTRACT);
                if !(is_abstract && id.kind(self.universe) == MemberKind::Constructor) {
                    let invoker = self.invoker(Invocation::Call(self.universe.proxied_declaration(method)));
                    self.store.set_field(self.universe, member, "invoker", invoker);
                }
            }
            MemberId::Field(field) => {
                let mut offset = self.universe[field].offset;
                if self.universe[field].flags.has(Flags::STATIC) {
                    let cell = self.store.make_cell(self.universe, field);
                    self.store.set_field(self.universe, member, "cell", Const::Object(cell));
                    offset = self.store.heap.element_location(cell, 0).0;
                }
                self.store.set_field(self.universe, member, "offset", Const::Int(offset as i32));
                self.store.changes.exposed.push(field);
            }
        }
    }

    /// Lets the image run exactly this method or constructor on an instance of a subclass, as `invokespecial` does.
    pub fn grant_special(&mut self, method: MethodId) {
        if let Some(member) = self.member(MemberId::Method(method)).filter(|_| !self.universe[method].is_static()) {
            let invoker = self.invoker(Invocation::Special(method));
            self.store.set_field(self.universe, member, "special", invoker);
        }
    }

    /// The `ProxyClass` for these interfaces, or `None` if such a loader cannot define a proxy class for them.
    pub fn proxy(&mut self, home: ProxyHome, interfaces: &[ClassId]) -> Option<ObjId> {
        let key = (home, interfaces.to_vec());
        if let Some(&known) = self.cache.proxies.get(&key) {
            return Some(known);
        }
        let is_valid =
            |(at, &it): (usize, &ClassId)| self.universe.can_proxy(home, it) && !interfaces[..at].contains(&it);
        let are_valid = interfaces.iter().enumerate().all(is_valid);
        let class = are_valid.then(|| self.universe.proxy_class(home, interfaces).ok())??;
        let (methods, mut rows) = (self.universe.proxy_methods(interfaces), Vec::new());
        for declarations in &methods {
            let row: Vec<ObjId> = declarations.iter().filter_map(|&it| self.member(MemberId::Method(it))).collect();
            rows.push(self.array(MEMBER, row));
        }
        let fields = [
            ("type", self.value(class)),
            ("home", Const::Int(home as i32)),
            ("interfaces", self.mirror_array(interfaces)),
            ("allocator", self.invoker(Invocation::Allocate(class))),
            ("declarations", self.array(&format!("[L{MEMBER};"), rows)),
        ];
        let proxy = self.object("rimage/rt/reflect/ProxyClass", &fields);
        let mirror = self.store.mirror(self.universe, class);
        self.store.set_field(self.universe, mirror, "proxy", Const::Object(proxy));
        self.cache.needs.insert(proxy, Needs::Proxy(methods.concat()));
        self.cache.proxies.insert(key, proxy);
        Some(proxy)
    }
}

/// Computes `String.hashCode`.
pub fn string_hash(text: &str) -> i32 {
    text.encode_utf16().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}
