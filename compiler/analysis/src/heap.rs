//! Tracks instantiated classes and fields, and scans the snapshot.
//!
//! Invariant, once `scan_heap` returns: for each reached object and each field that is read, the field's value has been
//! joined into the field's state, and the object that it refers to is reached. If the interpreter writes to an object
//! later, that object is scanned again.

use std::collections::BTreeSet;

use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::descriptor;
use rimage_universe::{ClassId, FieldId, Flags, Mark, Origin, Shape, Storage, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::flows::Input;
use crate::reasons::Cause;
use crate::solver::Solver;
use crate::state::State;

/// The most dimensions that `Array.newInstance` can give an array of primitives, strings or objects, unless code names
/// the array class. It grows in proportion to [`Heap::dimensions`].
const UNNAMED_DIMENSIONS: usize = 3;

const COMMON_PACKAGES: [&str; 4] = ["java/lang", "java/math", "java/time", "java/util"];

pub struct Heap {
    /// The reached objects, in the order in which they were reached.
    pub objects: Vec<ObjId>,
    /// The instantiated classes, in the order in which they got instances.
    pub instantiated: Vec<ClassId>,
    pub by_class: FxHashMap<ClassId, Vec<ObjId>>,
    unscanned: Vec<ObjId>,
    /// The classes that code allocates, as opposed to those with instances only in the snapshot.
    allocated: FxHashSet<ClassId>,
    /// This is set once code can allocate an array of any class whose mirror it can obtain.
    any_array: Option<Cause>,
    /// The field `Class.arrayClass`.
    array_class: Option<FieldId>,
    /// The most dimensions that reflection can give an array of a class that the program is likely to name.
    dimensions: usize,
    /// The internal names of the program's own classes.
    own_classes: BTreeSet<String>,
}

impl Heap {
    pub fn new(universe: &Universe) -> Heap {
        Heap {
            objects: Vec::new(),
            instantiated: Vec::new(),
            by_class: FxHashMap::default(),
            unscanned: Vec::new(),
            allocated: FxHashSet::default(),
            any_array: None,
            array_class: universe.declared_field(universe.known().class, "arrayClass"),
            dimensions: 1,
            own_classes: BTreeSet::new(),
        }
    }
}

impl Solver<'_> {
    pub fn allocate(&mut self, class: ClassId, cause: Cause) {
        if !self.heap.allocated.insert(class) {
            return;
        }
        self.instantiate(class, cause);
        for field in self.universe.instance_fields(class).collect::<Vec<FieldId>>() {
            self.add_field_state(field, &State::Const(Const::zero(self.universe[field].ty.storage.kind())));
        }
        // The mirror is scanned again, because an allocated array class may get an array class with one more dimension.
        self.heap.unscanned.extend(self.world.mirrors.get(&class));
    }

    pub fn allocate_any_array(&mut self, cause: Cause) {
        if self.heap.any_array.replace(cause).is_none() {
            for class in self.world.mirrors.keys().copied().collect::<Vec<ClassId>>() {
                self.instantiate_if_any_array(class);
            }
        }
    }

    pub fn allow_array_dimensions(&mut self, count: usize, own_classes: BTreeSet<String>) {
        self.heap.own_classes = own_classes;
        self.heap.dimensions = self.heap.dimensions.max(count);
        self.heap.unscanned.extend(self.heap.by_class.get(&self.universe.known().class).into_iter().flatten());
    }

    fn instantiate_if_any_array(&mut self, class: ClassId) {
        if let (Some(cause), Shape::Array { .. }) = (self.heap.any_array, self.universe[class].shape) {
            self.instantiate(class, cause);
        }
    }

    fn instantiate(&mut self, class: ClassId, cause: Cause) {
        if !self.world.instantiated.insert(class) {
            return;
        }
        self.heap.instantiated.push(class);
        self.reasons.classes.insert(class, cause);
        for supertype in supertypes(self.universe, class) {
            self.add_subtype(supertype, class);
        }
        self.reach_mirror(class, Cause::Instances(class));
    }

    pub fn reach_mirror(&mut self, class: ClassId, cause: Cause) {
        let mirror = self.snapshot.mirror(self.universe, class);
        self.reach_object(mirror, cause);
    }

    pub fn reach_object(&mut self, object: ObjId, cause: Cause) {
        if self.reasons.objects.contains_key(&object) {
            return;
        }
        let class = self.snapshot.class_of(object);
        self.reasons.objects.insert(object, (class, cause));
        self.heap.objects.push(object);
        self.heap.by_class.entry(class).or_default().push(object);
        self.heap.unscanned.push(object);
        self.instantiate(class, Cause::Object(object));
        if let Some(mirrored) = self.snapshot.mirrored(object) {
            self.world.mirrors.insert(mirrored, object);
            self.instantiate_if_any_array(mirrored);
            if let Shape::Array { component, .. } = self.universe[mirrored].shape {
                self.heap.unscanned.extend(self.world.mirrors.get(&component));
            }
        }
    }

    pub fn scan_heap(&mut self) {
        loop {
            let changes = self.snapshot.take_changes();
            let is_settled = changes.objects.is_empty() && changes.statics.is_empty() && changes.exposed.is_empty();
            if is_settled && self.heap.unscanned.is_empty() {
                return;
            }
            changes.exposed.into_iter().for_each(|field| self.expose(field));
            for field in changes.statics {
                if self.world.read_fields.contains(&field) {
                    self.scan_static(field);
                }
            }
            for object in changes.objects {
                self.heap.unscanned.extend(self.reasons.objects.contains_key(&object).then_some(object));
                let read = self.flows.object_fields.get(&object).into_iter().flat_map(|fields| fields.keys().copied());
                for field in read.collect::<Vec<FieldId>>() {
                    self.take_object_field(object, field);
                }
            }
            while let Some(object) = self.heap.unscanned.pop() {
                self.scan_object(object);
            }
        }
    }

    fn scan_object(&mut self, object: ObjId) {
        let class = self.snapshot.class_of(object);
        if let Shape::Array { element: Storage::Ref, .. } = self.universe[class].shape {
            for index in 0..self.snapshot.length(object) {
                if let Const::Object(element) = self.snapshot.element(object, index) {
                    self.reach_object(element, Cause::Element(object));
                }
            }
        }
        let read = self.universe.instance_fields(class).filter(|field| self.world.read_fields.contains(field));
        for field in read.collect::<Vec<FieldId>>() {
            self.scan_field(object, field);
        }
    }

    fn scan_field(&mut self, object: ObjId, field: FieldId) {
        let is_unbounded = Some(field) == self.heap.array_class && !self.can_gain_dimension(object);
        if !is_unbounded {
            self.snapshot.prepare_field(self.universe, object, field);
        }
        let value = self.snapshot.field(self.universe, object, field);
        self.take_value(field, value, Cause::Field(object, field));
    }

    /// Whether the mirror's `arrayClass` should be filled in. Each array class has a mirror with an array class of its
    /// own, so the chain must be cut off. An open image makes the array classes that no code names at run time.
    fn can_gain_dimension(&self, mirror: ObjId) -> bool {
        let Some(class) = self.snapshot.mirrored(mirror).filter(|_| !self.universe.options.is_open) else {
            return false;
        };
        let name = &self.universe[class].name;
        let element = name.trim_start_matches('[');
        let dimensions = name.len() - element.len();
        let is_common = element.len() == 1 || [descriptor!(String), descriptor!(Object)].contains(&element);
        let has_next =
            self.universe.loaded(&format!("[{name}")).is_some_and(|next| self.world.mirrors.contains_key(&next));
        dimensions == 0
            || has_next
            || self.heap.allocated.contains(&class)
            || is_common && dimensions < UNNAMED_DIMENSIONS * self.heap.dimensions
            || dimensions < self.heap.dimensions.min(self.most_dimensions(class))
    }

    /// Each array class costs a mirror and a place in the tables for type tests, so only likely elements get several.
    fn most_dimensions(&self, class: ClassId) -> usize {
        let declared = &self.universe[class];
        let package = declared.name.rsplit_once('/').map_or("", |(package, _)| package);
        match (declared.shape, &declared.origin) {
            (Shape::Array { component, .. }, _) => self.most_dimensions(component),
            _ if self.heap.own_classes.contains(&*declared.name) => usize::MAX,
            _ if !declared.flags.has(Flags::PUBLIC) || declared.is_hidden => 1,
            (Shape::Instance, Origin::Application) => 2,
            _ if COMMON_PACKAGES.contains(&package) => usize::MAX,
            _ => 1,
        }
    }

    fn scan_static(&mut self, field: FieldId) {
        self.snapshot.prepare_static(self.universe, field);
        let value = self.snapshot.static_value(self.universe, field);
        self.take_value(field, value, Cause::Static(field));
    }

    fn take_value(&mut self, field: FieldId, value: Const, cause: Cause) {
        if let Const::Object(object) = value {
            self.reach_object(object, cause);
        }
        self.add_field_state(field, &State::Const(value));
    }

    fn add_field_state(&mut self, field: FieldId, state: &State) {
        let (universe, flow) = (&*self.universe, self.flows.fields.entry(field).or_default());
        if flow.state.join(state, universe, self.snapshot, || universe.loaded(&universe[field].ty.name)) {
            self.notify(&Input::Field(field));
        }
    }

    pub fn write_field(&mut self, field: FieldId, state: &State) {
        self.add_field_state(field, state);
        if !std::mem::replace(&mut self.flows.fields.entry(field).or_default().is_written, true) {
            self.notify(&Input::Written(field));
        }
    }

    pub fn read_field(&mut self, field: FieldId, cause: Cause) {
        if !self.world.read_fields.insert(field) {
            return;
        }
        self.reasons.fields.insert(field, cause);
        let data = self.universe[field].clone();
        let flow = self.flows.fields.entry(field).or_default();
        flow.is_read = true;
        flow.is_open |= data.marks.has(Mark::RunDependent);
        self.open_field_changed(field);
        if data.flags.has(Flags::STATIC) {
            return self.scan_static(field);
        }
        for class in self.flows.subtypes.get(&data.owner).cloned().unwrap_or_default() {
            for object in self.heap.by_class.get(&class).cloned().unwrap_or_default() {
                self.scan_field(object, field);
            }
        }
    }

    fn open_field_changed(&mut self, field: FieldId) {
        let flow = self.flows.fields.entry(field).or_default();
        if flow.is_open {
            let name = self.universe[field].ty.name.clone();
            flow.declared = self.universe.load(&name).ok();
        }
        self.notify(&Input::Field(field));
    }

    /// Notes that `Unsafe` has the field's offset, and so can read and write it without the analysis seeing that.
    fn expose(&mut self, field: FieldId) {
        if !self.world.exposed_fields.insert(field) {
            return;
        }
        self.flows.fields.entry(field).or_default().is_open = true;
        self.open_field_changed(field);
        self.notify(&Input::Written(field));
        self.read_field(field, Cause::Unsafe);
        if let Some(cell) = self.snapshot.static_cell(field) {
            self.reach_object(cell, Cause::Static(field));
        }
    }

    pub fn read_object_field(&mut self, object: ObjId, field: FieldId) {
        if self.flows.object_fields.get(&object).is_some_and(|fields| fields.contains_key(&field)) {
            return;
        }
        self.snapshot.prepare_field(self.universe, object, field);
        self.take_object_field(object, field);
        if self.world.read_fields.contains(&field) && self.reasons.objects.contains_key(&object) {
            self.scan_field(object, field);
        }
    }

    fn take_object_field(&mut self, object: ObjId, field: FieldId) {
        let value = State::Const(self.snapshot.field(self.universe, object, field));
        let state = self.flows.object_fields.entry(object).or_default().entry(field).or_default();
        if state.join(&value, self.universe, self.snapshot, || None) {
            self.notify(&Input::ObjectField(object, field));
        }
    }
}

/// Returns the class and every type that it is assignable to, without duplicates.
fn supertypes(universe: &mut Universe, class: ClassId) -> Vec<ClassId> {
    let Shape::Array { component, .. } = universe[class].shape else { return universe.hierarchy(class) };
    let arrays = Vec::from_iter(supertypes(universe, component).into_iter().map(|wider| universe.array_of(wider)));
    arrays.into_iter().chain(universe.hierarchy(class).into_iter().skip(1)).collect()
}
