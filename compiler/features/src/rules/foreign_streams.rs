//! Lets the program read object streams that another program wrote, which hold classes that it never instantiates.

use rimage_analysis::Access;
use rimage_ir::{Check, Const, Function, Op, Value};
use rimage_rules::Selector;
use rimage_snapshot::{MemberId, MemberKind};
use rimage_universe::well_known::class;
use rimage_universe::{Attributes, ClassId, Flags, MethodId, Origin, Shape, Universe};
use rustc_hash::FxHashSet;

use crate::inference::Roles;
use crate::registry::Registry;

struct Streams {
    roles: Roles,
    /// The types that a stream is expected to hold.
    expected: FxHashSet<ClassId>,
}

pub fn register(registry: &mut Registry, access: &mut Access, usual: &[Selector]) {
    let roles = Roles::new(access.universe(), &registry.files);
    let files = registry.files.jdk(access.universe().class_path()).iter().flat_map(|listing| &listing.1);
    let classes = files.filter_map(|file| file.strip_suffix(".class")).filter(|name| name.starts_with("java"));
    let mut names: Vec<String> =
        classes.filter(|name| usual.iter().any(|it| it.matches_class(name))).map(str::to_owned).collect();
    names.extend(roles.own_classes.iter().filter(|_| roles.is_small()).cloned());

    let mut streams = Streams { roles, expected: FxHashSet::default() };
    let classes = names.iter().filter_map(|name| access.parts().0.load(name).ok()).collect();
    streams.expect(registry, access, classes);
    registry.on_method(move |registry, access, method| {
        let types = streams.types_named_in(access, method);
        streams.expect(registry, access, types);
    });
}

/// Lets a stream hold these types, and what they can refer to.
pub fn expect(registry: &mut Registry, access: &mut Access, types: Vec<ClassId>) {
    let roles = Roles::new(access.universe(), &registry.files);
    Streams { roles, expected: FxHashSet::default() }.expect(registry, access, types);
}

fn is_application(universe: &Universe, class: ClassId) -> bool {
    universe[class].origin == Origin::Application
}

fn is_read_from_stream(universe: &Universe, function: &Function, value: Value) -> bool {
    let (Op::Call(callee) | Op::CallVirtual(callee)) = function[value].op else { return false };
    matches!(&*universe[callee].name, "readObject" | "readUnshared")
        && universe.extends(universe[callee].owner, class!(ObjectInput))
}

impl Streams {
    /// The program's own code may name what it reads anywhere. In a library, only a cast of what was just read counts.
    fn types_named_in(&self, access: &Access, method: MethodId) -> Vec<ClassId> {
        let (universe, function) = (access.universe(), access.body(method));
        if !is_application(universe, universe[method].owner) {
            return Vec::new();
        }
        let is_own = self.roles.is_own(universe, universe[method].owner);
        let named = function.insts.values().filter_map(|inst| match inst.op {
            Op::Check(Check::Cast(class)) | Op::InstanceOf(class) | Op::HasClass(class) => {
                (is_own || is_read_from_stream(universe, function, inst.args[0])).then_some(class)
            }
            Op::New(class) if is_own && is_application(universe, class) => Some(class),
            Op::Const(Const::Object(object)) if is_own => access.snapshot().mirrored(object),
            _ => None,
        });
        named.collect()
    }

    /// Registers these types, and in turn their subtypes in the application and the types of their fields.
    fn expect(&mut self, registry: &mut Registry, access: &mut Access, mut pending: Vec<ClassId>) {
        while let Some(class) = pending.pop() {
            let universe = access.parts().0;
            if !self.expected.insert(class) || universe[class].is_hidden {
                continue;
            }
            let mut names = Vec::new();
            if is_application(universe, class) && !universe[class].flags.has(Flags::FINAL) {
                names.extend(registry.files.subtypes(universe, class).into_iter().map(str::to_owned));
            }
            if let Shape::Array { component, .. } = universe[class].shape {
                pending.push(component);
            }
            let is_serializable = universe.is_subtype(class, universe.known().serializable);
            if is_serializable && is_application(universe, class) {
                names.extend(field_types(access, class));
            }
            if is_serializable && !access.universe()[class].flags.has(Flags::ABSTRACT) {
                registry.serialization(access, class);
            }
            pending.extend(names.iter().filter_map(|name| access.parts().0.load(name).ok()));
        }
    }
}

/// The types of the fields that a stream holds for the class, with their type arguments, and those of its superclasses.
fn field_types(access: &mut Access, class: ClassId) -> Vec<String> {
    let (universe, snapshot) = access.parts();
    let lineage = std::iter::successors(Some(class), |&it| universe[it].superclass);
    let mut names = Vec::new();
    for owner in Vec::from_iter(lineage.filter(|&it| is_application(universe, it))) {
        let declaration = snapshot.declaration(universe, owner);
        names.extend(type_arguments(&declaration.attributes));
        for member in snapshot.members(universe, owner, MemberKind::Field).iter() {
            if let (MemberId::Field(field), false) = (member.id, member.flags.has(Flags::STATIC | Flags::TRANSIENT)) {
                names.push(universe[field].ty.name.to_string());
                names.extend(type_arguments(&declaration.member(true, member.index).attributes));
            }
        }
    }
    names
}

fn type_arguments(attributes: &Attributes) -> impl Iterator<Item = String> {
    attributes.signature.iter().flat_map(|signature| signature.mentions.clone())
}
