//! Lets the compiler itself make and fill objects of the runtime's classes, by name and outside any transaction.
//!
//! The names are those in the runtime's Java half, so a wrong one is a bug in rimage, and panics.

use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Universe};

use crate::Snapshot;

fn class_named(universe: &mut Universe, name: &str) -> ClassId {
    universe.load(name).unwrap_or_else(|error| panic!("the runtime lacks {name}: {error}"))
}

impl Snapshot {
    fn field_named(&self, universe: &Universe, object: ObjId, name: &str) -> FieldId {
        let found = universe.instance_fields(self.class_of(object)).filter(|&field| *universe[field].name == *name);
        found.last().unwrap_or_else(|| panic!("{} has no field {name}", universe[self.class_of(object)].name))
    }

    /// An instance on which no constructor has run.
    pub fn new_object(&mut self, universe: &mut Universe, class: &str, fields: &[(&str, Const)]) -> ObjId {
        let class = class_named(universe, class);
        let object = self.heap.new_instance(universe, class);
        for &(name, value) in fields {
            let field = &universe[self.field_named(universe, object, name)];
            self.heap.write(object, field.offset, field.ty.storage, value);
        }
        object
    }

    pub fn new_array(
        &mut self,
        universe: &mut Universe,
        component: &str,
        elements: impl IntoIterator<Item = Const>,
    ) -> Const {
        let (component, elements) = (class_named(universe, component), elements.into_iter().collect::<Vec<Const>>());
        let class = universe.array_of(component);
        let array = self.heap.new_array(universe, class, elements.len() as u32);
        (0..).zip(elements).for_each(|(index, element)| self.heap.set_element(array, index, element));
        Const::Object(array)
    }

    /// Equal lists share one array, so the runtime hands out only copies.
    pub fn mirror_array(&mut self, universe: &mut Universe, classes: &[ClassId]) -> Const {
        if let Some(&known) = self.reflection.mirror_arrays.get(classes) {
            return known;
        }
        let mirrors: Vec<Const> = classes.iter().map(|&class| self.optional_mirror(universe, Some(class))).collect();
        let array = self.new_array(universe, class!(Class), mirrors);
        self.reflection.mirror_arrays.insert(classes.to_vec(), array);
        array
    }

    /// Whether one of the program's initializers made the object.
    pub fn is_programs_own(&self, object: ObjId) -> bool {
        self.heap[object].maker.is_some()
    }

    pub fn named_field(&self, universe: &Universe, object: ObjId, name: &str) -> Const {
        self.field(universe, object, self.field_named(universe, object, name))
    }

    /// The store is reported by [`Snapshot::take_changes`], and no abort undoes it.
    pub fn set_field(&mut self, universe: &Universe, object: ObjId, name: &str, value: Const) {
        let field = &universe[self.field_named(universe, object, name)];
        if self.heap.read(object, field.offset, field.ty.storage) != value {
            self.heap.write(object, field.offset, field.ty.storage, value);
            self.changes.objects.push(object);
        }
    }

    pub fn set_static(&mut self, universe: &mut Universe, class: &str, name: &str, value: Const) {
        let owner = class_named(universe, class);
        let field = universe.declared_field(owner, name).unwrap_or_else(|| panic!("{class} has no field {name}"));
        self.statics.values[field] = Some(value);
        self.changes.statics.push(field);
    }
}
