//! The rules under which an application's initializer runs at build time without having been chosen. It must compute
//! the same result as it would at any later moment, and no other code may be able to tell that it has already run:
//!
//! - It writes only its own static fields, objects that it allocated, and a few caches that no code can observe.
//! - It reads other state only if that state never changes.
//! - It is not part of a cycle of initializers, whose result would depend on where the program enters the cycle.
//! - It leaves few objects behind for the time that it takes, because a large table is bigger than the code that fills
//!   it.
//!
//! An object is *foreign* to an initializer that did not allocate it.

use rimage_eval::{Cause, Heap, Outcome, Slot, Store, Vm, abort};
use rimage_ir::{Const, ObjId};
use rimage_rules::{Meaning, Policy};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Flags, Mark, Origin, Universe};
use rustc_hash::FxHashSet;

use super::classes::{Classes, State};
use crate::policy::Trust;

const MAX_SURVIVING_BYTES: u32 = 32 << 10;
/// A larger table may stay if each of its bytes has cost this many steps.
const STEPS_PER_BYTE: u64 = 32;

/// Fields of the JDK that only cache a result which could be computed again.
const CACHES: &[(&str, &[&str])] =
    &[(class!(String), &["hash", "hashIsZero"]), (class!(Enum), &["hash"]), (class!(Class), &["enumConstants"])];

/// Whether the field holds an array that a compiler generated, and that source code therefore cannot modify.
fn is_generated_table(universe: &Universe, field: FieldId) -> bool {
    let field = &universe[field];
    field.flags.has(Flags::SYNTHETIC) && (field.name.ends_with("$VALUES") || field.name.starts_with("$SwitchMap$"))
}

fn is_cache(universe: &Universe, field: FieldId) -> bool {
    let field = &universe[field];
    let owner = &*universe[field.owner].name;
    CACHES.iter().any(|(class, fields)| *class == owner && fields.contains(&&*field.name))
        || universe.has_policy(field.owner, Policy::Immutable)
}

/// Lets initializers read fields that are not constant by declaration, if the analysis finds no store to them.
#[derive(Default)]
pub struct Speculation {
    /// The fields that the program writes. This is `None` except while deferred classes are retried after the analysis.
    pub written_fields: Option<FxHashSet<FieldId>>,
    /// The fields that initializers have read on the strength of that result.
    pub assumed_constant: Vec<FieldId>,
}

impl Speculation {
    fn is_never_written(&self, field: FieldId) -> bool {
        self.written_fields.as_ref().is_some_and(|written| !written.contains(&field))
    }

    /// Makes a deferred class untried again if the cause of its deferral is gone. Returns whether it did.
    pub fn reconsider(&self, classes: &mut Classes, class: ClassId) -> bool {
        match classes.states[class] {
            State::Deferred(_, Cause::Field(field)) if self.is_never_written(field) => {}
            State::Deferred(_, Cause::Class(needed)) if classes.is_committed(needed) => {}
            _ => return false,
        }
        classes.states[class] = State::Untried;
        true
    }

    /// Checks a read by the initializer of `class`, which has yielded `value`.
    pub fn check_load(
        &mut self,
        heap: &mut Heap,
        universe: &Universe,
        class: ClassId,
        slot: Slot,
        value: Const,
    ) -> Outcome<()> {
        let (field, holds_table, is_mirror_fact) = match slot {
            Slot::Element(array, _) => return check_raw_access(heap, class, array, false),
            Slot::Static(field) if universe[field].owner != class => {
                (field, is_generated_table(universe, field), false)
            }
            Slot::Field(object, field) if heap[object].creator != Some(class) => {
                let is_stable = universe[field].marks.has(Mark::Stable);
                // A field of a wider type than an array, as in `List.of`, may hold the program's own array.
                let holds_table = (is_stable || is_cache(universe, field)) && universe[field].ty.name.starts_with('[');
                (field, holds_table, is_stable && heap[object].mirrored.is_some())
            }
            _ => return Ok(()),
        };
        // An array without a creator counts as immutable, so every initializer may read its elements from now on.
        if let Some(array) = value.object().filter(|&it| holds_table && heap[it].element.is_some()) {
            heap[array].creator.take_if(|creator| *creator != class);
        }
        if is_mirror_fact || is_cache(universe, field) || universe.mutability(field).keeps(value.is_zero()) {
            return Ok(());
        }
        if !self.is_never_written(field) {
            let name = universe.describe_field(field);
            return Cause::Field(field).abort(format!("it reads {name}, which other code can change"));
        }
        self.assumed_constant.push(field);
        Ok(())
    }
}

/// Whether the running code is the JDK's, beneath a call from the application that only makes an immutable object.
pub fn is_constructing(vm: &Vm, universe: &Universe) -> bool {
    let methods = vm.stack.positions().map(|position| position.0);
    let called = methods.take_while(|&method| universe[universe[method].owner].origin != Origin::Application).last();
    called.is_some_and(|method| universe.about_method(method).iter().any(|it| matches!(it, Meaning::Constructive)))
}

/// Whether such code makes the access, to something other than the application's own data.
pub fn is_for_construction(vm: &Vm, universe: &Universe, slot: Slot) -> bool {
    let is_of_application = |class: ClassId| universe[class].origin == Origin::Application;
    let is_of_jdk = match slot {
        Slot::Static(field) | Slot::Field(_, field) => !is_of_application(universe[field].owner),
        Slot::Element(array, _) => vm.store.heap[array].creator.is_none(),
    };
    is_of_jdk && is_constructing(vm, universe)
}

/// Checks a store by the initializer of `class`.
pub fn check_store(heap: &Heap, universe: &Universe, class: ClassId, slot: Slot) -> Outcome<()> {
    match slot {
        Slot::Element(array, _) => check_raw_access(heap, class, array, true),
        Slot::Static(field) if universe[field].owner != class => {
            abort(format!("it writes {}", universe.describe_field(field)))
        }
        Slot::Field(object, field) if heap[object].creator != Some(class) && !is_cache(universe, field) => {
            abort(format!("it writes {} of an object that it did not make", universe.describe_field(field)))
        }
        _ => Ok(()),
    }
}

/// Checks an access that names no field. Arrays without a creator are the JDK's private tables, and may be read.
pub fn check_raw_access(heap: &Heap, class: ClassId, object: ObjId, is_store: bool) -> Outcome<()> {
    let object = &heap[object];
    let is_table = object.creator.is_none() && object.element.is_some() && !object.is_static_cell;
    match object.creator == Some(class) {
        false if is_store => abort("it writes to an object that it did not make"),
        false if !is_table => abort("it reads an object that other code can change"),
        _ => Ok(()),
    }
}

/// Checks a use of `class` while its initialization is in progress.
pub fn check_cycle(universe: &Universe, trust: Trust, class: ClassId) -> Outcome<()> {
    if trust.speculating().is_some_and(|current| current != class) && universe.class_initializer(class).is_some() {
        return abort(format!("its initializer forms a cycle with that of {}", universe.java_name(class)));
    }
    Ok(())
}

/// Checks the total size of the objects that the initializer of `class` has allocated and its static fields reach.
/// `steps` is what the initializer has taken.
pub fn check_size(store: &Store, universe: &Universe, class: ClassId, steps: u64) -> Outcome<()> {
    let most = MAX_SURVIVING_BYTES.max((steps / STEPS_PER_BYTE) as u32);
    let mut pending: Vec<Slot> = universe[class].fields.iter().map(|&field| Slot::Static(field)).collect();
    let (mut seen, mut bytes) = (FxHashSet::default(), 0);
    while let Some(slot) = pending.pop() {
        let own = store.read(universe, slot).object().filter(|&it| store.heap[it].creator == Some(class));
        let Some(object) = own.filter(|&it| seen.insert(it)) else { continue };
        bytes += store.heap[object].size;
        if bytes > most {
            return abort(format!("its objects take more than {most} bytes"));
        }
        pending.extend(store.reference_slots(universe, object));
    }
    Ok(())
}
