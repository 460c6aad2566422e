//! The values that differ between build time and the image: fields that a substitution recomputes or a feature
//! transforms, and objects that a feature replaces.

use rimage_eval::{Slot, ToJava};
use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{FieldId, Mark, Origin, Shape, Storage, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Argument::{Text, Value};
use super::calls::call_hosted;
use crate::evaluator::Evaluator;
use crate::transactions::Transactions;

#[derive(Default)]
pub struct ImageValues {
    /// For each computed field: its build-time value at the time of the computation, and its value in the image.
    computed: FxHashMap<Slot, (Const, Const)>,
    /// The result for each object that the replacers have seen. Most objects map to themselves.
    replacements: FxHashMap<ObjId, ObjId>,
}

fn is_computed(universe: &Universe, field: FieldId) -> bool {
    let marks = universe[field].marks;
    marks.has(Mark::Transformed) || marks.has(Mark::Patched) && universe.recomputation(field).is_some()
}

impl ImageValues {
    /// The value that the image holds in a field in place of its build-time value, if there is one.
    #[inline]
    pub fn computed(&self, universe: &Universe, slot: Slot, field: FieldId) -> Option<Const> {
        is_computed(universe, field).then(|| Some(self.computed.get(&slot)?.1))?
    }

    /// Computes the field's value for the image, unless that has been done for its current build-time value.
    pub fn compute(&mut self, transactions: &mut Transactions, universe: &mut Universe, slot: Slot, field: FieldId) {
        if !is_computed(universe, field) {
            return;
        }
        let (store, storage) = (&mut transactions.evaluator.vm.store, universe[field].ty.storage);
        let original = store.read(universe, slot);
        if self.computed.get(&slot).is_some_and(|computed| computed.0 == original) {
            return;
        }
        let boxed = storage.wrapper().map(|class| store.new_object(universe, class, &[("value", original)]));
        let receiver = Value(if let Slot::Field(holder, _) = slot { Const::Object(holder) } else { Const::Null });
        let (value, name) = (Value(boxed.map_or(original, Const::Object)), universe.describe_field(field));
        let subject = format!("computing the value of {name}");
        let recomputation =
            universe.recomputation(field).cloned().filter(|_| !universe[field].marks.has(Mark::Transformed));
        let result = match recomputation {
            Some(how) if &*how.kind == "Reset" => None,
            Some(how) => {
                let class = Value(how.class.and_then(|class| universe.load(&class).ok()).to_java(store, universe));
                let arguments =
                    [Text(&how.kind), class, Text(how.name.as_deref().unwrap_or_default()), receiver, value];
                call_hosted(transactions, universe, &subject, "recompute", &arguments)
            }
            None => {
                let (owner, member) = (universe[field].owner.to_java(store, universe), universe[field].name.clone());
                call_hosted(
                    transactions,
                    universe,
                    &subject,
                    "transform",
                    &[Value(owner), Text(&member), receiver, value],
                )
            }
        };
        self.replace_objects(transactions, universe);
        let (evaluator, wanted) =
            (&mut transactions.evaluator, storage.wrapper().map_or(universe[field].ty.name.clone(), Into::into));
        let value = match result.and_then(Const::object) {
            Some(object) if !check_type(evaluator, universe, object, &wanted, &name) => original,
            Some(object) if storage != Storage::Ref => evaluator.vm.store.named_field(universe, object, "value"),
            Some(object) => Const::Object(object),
            None => Const::zero(storage.kind()),
        };
        self.computed.insert(slot, (original, value));
    }

    /// Passes to the replacers each object that has become reachable from the application's static fields, and stores
    /// the results. It must run after each commit, before the compiler folds any of the new values.
    pub fn replace_objects(&mut self, transactions: &mut Transactions, universe: &mut Universe) {
        if !transactions.evaluator.features.has_replacers {
            return;
        }
        let fields =
            transactions.unreplaced.drain(..).filter(|&it| universe[universe[it].owner].origin == Origin::Application);
        let (mut slots, store) = (Vec::from_iter(fields.map(Slot::Static)), &mut transactions.evaluator.vm.store);
        let (mut fresh, mut seen, mut next) = (Vec::new(), FxHashSet::default(), 0);
        while let Some(&slot) = slots.get(next) {
            next += 1;
            let is_new = |it: &ObjId| store.heap[*it].mirrored.is_none() && !self.replacements.contains_key(it);
            let Some(object) = store.read(universe, slot).object().filter(|it| is_new(it) && seen.insert(*it)) else {
                continue;
            };
            fresh.push(object);
            if store.heap[object].creator.is_some() && store.heap[object].class != universe.known().string {
                slots.extend(store.reference_slots(universe, object));
            }
        }
        if !fresh.is_empty() {
            let objects = Value(store.new_array(universe, class!(Object), fresh.clone()));
            let results = call_hosted(transactions, universe, "an object replacer", "replace", &[objects]);
            let heap = &transactions.evaluator.vm.store.heap;
            for (index, object) in (0..).zip(fresh) {
                let replacement =
                    results.and_then(|array| heap.element(array.object()?, index).object()).unwrap_or(object);
                self.replacements.insert(object, replacement);
                self.replacements.entry(replacement).or_insert(replacement);
            }
        }
        for slot in slots {
            let old = transactions.evaluator.vm.store.read(universe, slot).object();
            if let Some(&new) = old.and_then(|old| self.replacements.get(&old).filter(|&&new| new != old)) {
                store_replacement(&mut transactions.evaluator, universe, slot, new);
            }
        }
    }
}

fn store_replacement(evaluator: &mut Evaluator, universe: &mut Universe, slot: Slot, object: ObjId) {
    let (wanted, variable) = match slot {
        Slot::Static(field) | Slot::Field(_, field) => {
            (universe[field].ty.name.clone(), universe.describe_field(field))
        }
        Slot::Element(array, _) => match universe[evaluator.vm.store.heap[array].class].shape {
            Shape::Array { component, .. } => (universe[component].name.clone(), "an array's element".into()),
            _ => return,
        },
    };
    if check_type(evaluator, universe, object, &wanted, &variable) {
        evaluator.vm.store.patch(universe, slot, Const::Object(object));
    }
}

/// Whether the object is an instance of the class `wanted`. If not, it records an error about `variable`.
fn check_type(evaluator: &mut Evaluator, universe: &mut Universe, object: ObjId, wanted: &str, variable: &str) -> bool {
    let class = evaluator.vm.store.heap[object].class;
    let fits = universe.load(wanted).is_ok_and(|wanted| universe.is_subtype(class, wanted));
    if !fits {
        let (class, wanted) = (universe.source_name(class), wanted.replace('/', "."));
        evaluator
            .errors
            .push(format!("a feature or a substitution gives a {class} for {variable}, which needs a {wanted}"));
    }
    fits
}
