//! Where the image holds something else than the builder does: recomputed and transformed fields, and replaced objects.

use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Mark, Origin, Shape, Storage, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Argument;
use crate::Snapshot;

#[derive(Default)]
pub struct Values {
    /// By holder and field: what the builder had when the value was computed, and the value.
    computed: FxHashMap<(Option<ObjId>, FieldId), (Const, Const)>,
    pub has_replacers: bool,
    /// The static fields that have been stored since the replacers last ran.
    pub unreplaced: Vec<FieldId>,
    replacements: FxHashMap<ObjId, ObjId>,
}

/// A place that refers to an object.
#[derive(Clone, Copy)]
enum Slot {
    Static(FieldId),
    Field(ObjId, FieldId),
    Element(ObjId, u32),
}

fn is_computed(universe: &Universe, field: FieldId) -> bool {
    let marks = universe[field].marks;
    marks.has(Mark::Transformed) || marks.has(Mark::Patched) && universe.recomputation(field).is_some()
}

impl Snapshot {
    /// What the image holds where the builder holds `original`.
    #[inline]
    pub(crate) fn for_image(
        &self,
        universe: &Universe,
        holder: Option<ObjId>,
        field: FieldId,
        original: Const,
    ) -> Const {
        let computed = is_computed(universe, field).then(|| self.values.computed.get(&(holder, field))).flatten();
        self.hazards.note(computed.map_or(original, |computed| computed.1))
    }

    pub(crate) fn compute_for_image(&mut self, universe: &mut Universe, holder: Option<ObjId>, field: FieldId) {
        if !is_computed(universe, field) {
            return;
        }
        let (storage, name) = (universe[field].ty.storage, universe.describe_field(field));
        let original = match holder {
            Some(object) => self.heap.read(object, universe[field].offset, storage),
            None => self.load_static(universe, field),
        };
        if self.values.computed.get(&(holder, field)).is_some_and(|computed| computed.0 == original) {
            return;
        }
        let boxed =
            storage.wrapper().map(|class| Const::Object(self.new_object(universe, class, &[("value", original)])));
        let rest = [holder.map_or(Const::Null, Const::Object), boxed.unwrap_or(original)].map(Argument::Value);
        let [receiver, value] = rest;
        let subject = format!("computing the value of {name}");
        let result =
            match universe.recomputation(field).cloned().filter(|_| !universe[field].marks.has(Mark::Transformed)) {
                Some(how) if &*how.kind == "Reset" => Some(Const::Null),
                Some(how) => {
                    let class = how.class.and_then(|class| universe.load(&class).ok());
                    let (class, member) =
                        (Argument::Value(self.optional_mirror(universe, class)), how.name.unwrap_or_default());
                    let arguments = [Argument::Text(&how.kind), class, Argument::Text(&member), receiver, value];
                    self.call_hosted(universe, &subject, "recompute", &arguments)
                }
                None => {
                    let (owner, member) =
                        (self.optional_mirror(universe, Some(universe[field].owner)), universe[field].name.clone());
                    let arguments = [Argument::Value(owner), Argument::Text(&member), receiver, value];
                    self.call_hosted(universe, &subject, "transform", &arguments)
                }
            };
        let wanted = storage.wrapper().map_or(universe[field].ty.name.clone(), Into::into);
        let value = match result.and_then(Const::object) {
            Some(object) if !self.fits_type(universe, object, &wanted, &name) => original,
            Some(object) if storage != Storage::Ref => self.named_field(universe, object, "value"),
            Some(object) => Const::Object(object),
            None => Const::zero(storage.kind()),
        };
        self.values.computed.insert((holder, field), (original, value));
    }

    fn fits_type(&mut self, universe: &mut Universe, object: ObjId, wanted: &str, place: &str) -> bool {
        let class: ClassId = self.class_of(object);
        let fits = universe.load(wanted).is_ok_and(|wanted| universe.is_subtype(class, wanted));
        if !fits {
            let (class, wanted) = (universe.source_name(class), wanted.replace('/', "."));
            self.errors
                .push(format!("a feature or a substitution gives a {class} for {place}, which needs a {wanted}"));
        }
        fits
    }

    /// Hands the replacers each object that the application's static fields have come to reach, before anything folds.
    pub(crate) fn replace_objects(&mut self, universe: &mut Universe) {
        if !self.values.has_replacers || self.is_choosing || self.is_replacing {
            return;
        }
        self.is_replacing = true;
        let mut fields = std::mem::take(&mut self.values.unreplaced);
        fields.retain(|&field| universe[universe[field].owner].origin == Origin::Application);
        let mut slots: Vec<Slot> = fields.into_iter().map(Slot::Static).collect();
        let (mut fresh, mut seen, mut next) = (Vec::new(), FxHashSet::default(), 0);
        while let Some(&slot) = slots.get(next) {
            next += 1;
            let is_new = |it: &ObjId| self.mirrored(*it).is_none() && !self.values.replacements.contains_key(it);
            let Some(id) = self.read_slot(universe, slot).filter(is_new).filter(|&it| seen.insert(it)) else {
                continue;
            };
            let object = &self.heap[id];
            fresh.push(id);
            if object.element == Some(Storage::Ref) && object.maker.is_some() {
                slots.extend((0..object.length).map(|index| Slot::Element(id, index)));
            } else if object.class != universe.known().string && object.maker.is_some() {
                slots.extend(universe.instance_fields(object.class).map(|field| Slot::Field(id, field)));
            }
        }
        if !fresh.is_empty() {
            let objects =
                Argument::Value(self.new_array(universe, class!(Object), fresh.iter().copied().map(Const::Object)));
            let results =
                self.call_hosted(universe, "an object replacer", "replace", &[objects]).and_then(Const::object);
            for (index, object) in (0..).zip(fresh) {
                let replacement = results.and_then(|array| self.heap.element(array, index).object()).unwrap_or(object);
                self.values.replacements.insert(object, replacement);
                self.values.replacements.entry(replacement).or_insert(replacement);
            }
        }
        for slot in slots {
            let Some(old) = self.read_slot(universe, slot) else { continue };
            if let Some(new) = self.values.replacements.get(&old).copied().filter(|&new| new != old) {
                self.write_slot(universe, slot, new);
            }
        }
        self.is_replacing = false;
    }

    fn read_slot(&self, universe: &Universe, slot: Slot) -> Option<ObjId> {
        match slot {
            Slot::Static(field) => self.stored_static(field)?,
            Slot::Field(holder, field) => self.heap.read(holder, universe[field].offset, universe[field].ty.storage),
            Slot::Element(array, index) => self.heap.element(array, index),
        }
        .object()
    }

    fn write_slot(&mut self, universe: &mut Universe, slot: Slot, object: ObjId) {
        let (wanted, place) = match slot {
            Slot::Static(field) | Slot::Field(_, field) => {
                (universe[field].ty.name.clone(), universe.describe_field(field))
            }
            Slot::Element(array, _) => match universe[self.class_of(array)].shape {
                Shape::Array { component, .. } => (universe[component].name.clone(), "an array's element".into()),
                _ => return,
            },
        };
        if !self.fits_type(universe, object, &wanted, &place) {
            return;
        }
        let value = Const::Object(object);
        match slot {
            Slot::Static(field) => {
                self.statics.values[field] = Some(value);
                self.static_cell(field).into_iter().for_each(|cell| self.heap.set_element(cell, 0, value));
                self.changes.statics.push(field);
            }
            Slot::Field(holder, field) => {
                self.heap.write(holder, universe[field].offset, Storage::Ref, value);
                self.changes.objects.push(holder);
            }
            Slot::Element(array, index) => {
                self.heap.set_element(array, index, value);
                self.changes.objects.push(array);
            }
        }
    }
}
