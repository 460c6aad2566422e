//! Registers what `ObjectStreamClass` looks up for a class.

use rimage_analysis::Access;
use rimage_snapshot::MemberKind;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Flags, Shape, Universe};

use crate::registry::{ALL, NONE, Registry, methods_where};

const OWN_HOOKS: [&str; 3] = ["writeObject", "readObject", "readObjectNoData"];
const INHERITED_HOOKS: [&str; 2] = ["writeReplace", "readResolve"];

impl Registry {
    /// Lets instances of the class be written and read, if it is serializable.
    pub fn serialization(&mut self, access: &mut Access, class: ClassId) {
        let universe = access.universe();
        let is_denied = self.denied_serialization.iter().any(|denied| **denied == *universe[class].name);
        if !universe.is_subtype(class, universe.known().serializable) || is_denied {
            return;
        }
        let lineage: Vec<ClassId> = universe.superclasses(class).collect();
        let described =
            lineage.iter().take_while(|&&class| universe.is_subtype(class, universe.known().serializable)).count();
        if universe.extends(class, class!(Enum)) || matches!(universe[class].shape, Shape::Array { .. }) {
            return lineage[..described].iter().for_each(|&class| access.reach_mirror(class));
        }
        if !self.serializable.insert(class) {
            return;
        }
        for (index, &ancestor) in lineage.iter().enumerate() {
            INHERITED_HOOKS
                .into_iter()
                .for_each(|hook| drop(self.members(access, ancestor, MemberKind::Method, Some(hook), ALL)));
            if index <= described {
                self.members(access, ancestor, MemberKind::Constructor, None, NONE);
            }
            if index < described {
                self.describe(access, ancestor);
            }
        }
        if access.universe()[class].is_record {
            self.members(access, class, MemberKind::Constructor, None, ALL);
        } else if access.universe().extends(class, class!(Externalizable)) {
            self.members(access, class, MemberKind::Constructor, None, &methods_where(|it| it.params.is_empty()));
        } else if let Some((host, _)) = access.universe()[class].name.clone().split_once("$$Lambda") {
            if let Ok(host) = access.parts().0.load(host) {
                self.class(access, host);
                self.members(access, host, MemberKind::Method, Some("$deserializeLambda$"), ALL);
            }
        } else if !has_own_encoding(access.universe(), class) {
            lineage.get(described).into_iter().for_each(|&base| self.serialization_constructor(access, class, base));
        }
    }

    /// Lets an instance of `class` be made by the constructor of `base` that takes nothing.
    pub fn serialization_constructor(&mut self, access: &mut Access, class: ClassId, base: ClassId) {
        self.allocator(access, class);
        self.members(access, base, MemberKind::Constructor, None, NONE);
        let constructor = access.universe().declared_method(base, "<init>", "()V");
        constructor.into_iter().for_each(|constructor| self.grant_special(access, constructor));
    }

    fn describe(&mut self, access: &mut Access, class: ClassId) {
        self.class(access, class);
        let universe = access.universe();
        let names_its_fields = universe.declared_field(class, "serialPersistentFields").is_some();
        let has_fields = !has_own_encoding(universe, class);
        self.members(access, class, MemberKind::Field, None, &|_, field| match field.flags.has(Flags::STATIC) {
            true => matches!(&*field.name, "serialVersionUID" | "serialPersistentFields"),
            false => has_fields && (names_its_fields || !field.flags.has(Flags::TRANSIENT)),
        });
        OWN_HOOKS.into_iter().for_each(|hook| drop(self.members(access, class, MemberKind::Method, Some(hook), ALL)));
    }
}

/// Object streams have their own encoding for `String` and `Class`. Exposing their fields would slow down all code.
fn has_own_encoding(universe: &Universe, class: ClassId) -> bool {
    [universe.known().string, universe.known().class].contains(&class)
}
