//! Finds the classes and the objects of an open image.
//!
//! Interpreted code and reflection can use any field that a class file declares, so the image keeps all those. Only the
//! runtime's own fields, and those of `Class`, are kept just where compiled code reads them.

use rimage_ir::{Const, ObjId};
use rimage_universe::{ClassId, FieldId, Flags, Mark, Shape, Storage};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Widening;

/// The fields of a mirror that hold registered metadata. A class with a file gets all that from its file.
const REGISTERED: [&str; 6] = ["fieldList", "methodList", "constructorList", "related", "initializer", "allocator"];

impl Widening<'_> {
    /// Gives the type a mirror and a number. A type without one is defined at run time, if it is needed.
    pub fn add_class(&mut self, class: ClassId) {
        if self.program.world.mirrors.contains_key(&class) {
            return;
        }
        let mirror = self.snapshot.mirror(self.universe, class);
        self.program.world.mirrors.insert(class, mirror);
        self.constants.insert(mirror);
        self.universe.hierarchy(class).into_iter().for_each(|supertype| self.add_class(supertype));
        if let Shape::Array { component, .. } = self.universe[class].shape {
            self.add_class(component);
            let (mirror, field) = (self.program.world.mirrors[&component], self.array_class_field());
            self.snapshot.prepare_field(self.universe, mirror, field);
            return self.instantiate(class);
        }
        let Some((fields, methods)) = self.universe.visible_members(class) else { return };
        if class != self.universe.known().class {
            REGISTERED.into_iter().for_each(|field| self.snapshot.set_field(self.universe, mirror, field, Const::Null));
        }
        // A substitute for an initializer may need the builder.
        if self.universe.is_changed(class) {
            self.snapshot.initialize(self.universe, class);
        }
        for field in self.universe[class].fields.clone().into_iter().take(fields) {
            if class != self.universe.known().class {
                self.program.world.read_fields.insert(field);
                self.program.world.written_fields.insert(field);
            } else if !self.universe[field].flags.has(Flags::PRIVATE | Flags::STATIC) {
                // Other classes of its package may be interpreted, so the field must keep its offset.
                self.program.world.exposed_fields.insert(field);
            }
            self.universe.field_accessors(field).into_iter().flatten().flatten().for_each(|it| self.add_entry(it));
        }
        self.add_visible_methods(class, methods);
        if !self.universe[class].flags.has(Flags::ABSTRACT | Flags::INTERFACE) {
            self.instantiate(class);
        }
    }

    fn array_class_field(&self) -> FieldId {
        self.universe.declared_field(self.universe.known().class, "arrayClass").expect("the runtime injects the field")
    }

    /// Moves a static field to a cell, where interpreted code finds it too.
    pub fn share_static(&mut self, field: FieldId) {
        let owner = self.universe[field].owner;
        let declared = self.universe.visible_members(owner).map_or(0, |(fields, _)| fields);
        if self.universe[owner].fields[..declared].contains(&field) {
            self.snapshot.make_cell(self.universe, field);
        }
    }

    /// An initializer that has run must not run again, since its objects may be in the image.
    pub fn add_initialized_classes(&mut self) {
        for class in self.universe.classes() {
            let has_run = self.snapshot.is_committed(class) && self.universe.class_initializer(class).is_some();
            let is_static = |&field: &FieldId| {
                self.universe[field].flags.has(Flags::STATIC) && self.universe[field].constant.is_none()
            };
            let has_state = || {
                self.universe[class]
                    .fields
                    .iter()
                    .copied()
                    .filter(is_static)
                    .any(|it| !self.snapshot.static_value(self.universe, it).is_zero())
            };
            if self.universe.visible_members(class).is_some() && (has_run || has_state()) {
                self.add_class(class);
            }
        }
    }

    fn static_roots(&mut self) -> Vec<ObjId> {
        let world = &mut self.program.world;
        world
            .exposed_fields
            .extend(self.closed.exposed_fields.iter().copied().chain(self.snapshot.take_changes().exposed));
        let owners = Vec::from_iter(world.exposed_fields.iter().map(|&field| self.universe[field].owner));
        owners.into_iter().for_each(|owner| self.add_class(owner));
        let world = &mut self.program.world;
        world.read_fields.extend(&world.exposed_fields);
        let is_run_dependent = |field: &&FieldId| self.universe[**field].marks.has(Mark::RunDependent);
        world.written_fields.extend(world.read_fields.iter().filter(is_run_dependent).chain(&world.exposed_fields));

        let mut roots = Vec::new();
        for field in
            Vec::from_iter(world.read_fields.iter().copied().filter(|&it| self.universe[it].flags.has(Flags::STATIC)))
        {
            let is_constant = self.universe[field].constant.is_some();
            if !is_constant || self.snapshot.static_cell(field).is_some() {
                self.snapshot.prepare_static(self.universe, field);
                let value = self.snapshot.static_value(self.universe, field);
                if !value.is_zero() {
                    self.share_static(field);
                }
                roots.extend(value.object().into_iter().chain(self.snapshot.static_cell(field)));
            }
        }
        roots
    }

    /// Returns all the objects that the image holds so far, and adds their classes.
    pub fn scan_heap(&mut self) -> Vec<ObjId> {
        let (mut seen, mut found) = (FxHashSet::default(), self.static_roots());
        found.extend(&self.constants);
        found.retain(|&object| seen.insert(object));
        let (array_class, mut kept) = (self.array_class_field(), FxHashMap::<ClassId, Vec<FieldId>>::default());
        let mut next = 0;
        while let Some(&object) = found.get(next) {
            next += 1;
            let class = self.snapshot.class_of(object);
            self.instantiate(class);
            self.snapshot.mirrored(object).into_iter().for_each(|mirrored| self.add_class(mirrored));
            let mut take = |value: Const| found.extend(value.object().filter(|&it| seen.insert(it)));
            if let Shape::Array { element: Storage::Ref, .. } = self.universe[class].shape
                && !self.snapshot.is_static_cell(object)
            {
                (0..self.snapshot.length(object)).for_each(|index| take(self.snapshot.element(object, index)));
            }
            let is_read = |field: &FieldId| self.program.world.read_fields.contains(field);
            for &field in
                &*kept.entry(class).or_insert_with(|| self.universe.instance_fields(class).filter(is_read).collect())
            {
                // The array types that nothing names are made at run time.
                if field != array_class {
                    self.snapshot.prepare_field(self.universe, object, field);
                }
                take(self.snapshot.field(self.universe, object, field));
            }
        }
        found
    }
}
