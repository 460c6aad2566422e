//! Tells where a class differs from its class file, which is all that an open image's interpreter has.

use std::sync::Arc;

use crate::universe::Body;
use crate::*;

impl Universe {
    /// How many of the class's first fields and methods its class file declares. `None` for a class that interpreted
    /// code cannot name: one of the runtime, or a generated one.
    pub fn visible_members(&self, class: ClassId) -> Option<(usize, usize)> {
        let file = self.classes[class].file.as_ref().filter(|_| self[class].origin != Origin::Runtime)?;
        Some((file.fields.len(), file.methods.len()))
    }

    /// Whether running the bytecode in the class file does what the method does.
    pub fn is_interpretable(&self, method: MethodId) -> bool {
        let owner = self[method].owner;
        let Body::Bytecode(file, index) = self.methods[method].body(Phase::Run) else { return false };
        self[owner].origin != Origin::Runtime
            && self.classes[owner].file.as_ref().is_some_and(|own| Arc::ptr_eq(own, file))
            && self[owner].methods.get(*index) == Some(&method)
            && !file.is_patch
            && !self.c_interface.concerns(&file.name)
    }

    /// The sorted names of the classes that the runtime or a library substitutes.
    pub fn changed_classes(&self) -> Vec<Name> {
        let mut names = [self.substitution_targets(), self.patches.by_target.keys().cloned().collect()].concat();
        names.sort();
        names
    }

    pub fn is_changed(&self, class: ClassId) -> bool {
        self.substitutions.by_target.contains_key(&self[class].name)
    }

    /// The getter and the setter that stand in for the field, if it has accessors or is deleted.
    pub fn field_accessors(&mut self, field: FieldId) -> Option<[Option<MethodId>; 2]> {
        let class = self.patches.accessors.get(&field).cloned().or(self.deleted_fields.get(&field).map(|_| None))?;
        Some(["get", "set"].map(|verb| self.accessor(class.as_ref()?, verb, field)))
    }
}
