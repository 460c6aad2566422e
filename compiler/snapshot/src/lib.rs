//! The build-time heap, and the interpreter that fills it by booting the JDK and running class initializers.
//!
//! Invariants:
//! - Java code runs only inside a transaction, which commits whole or leaves no trace.
//! - Nothing of the build machine is visible to that code, unless the user has chosen its class for build time. What has
//!   no build-time meaning aborts the transaction.
//! - Objects have the target's layout, so offsets that `Unsafe` hands out hold at run time.

mod assertions;
mod body;
mod boot;
mod build_options;
mod choices;
mod chosen;
mod heap;
mod hooks;
mod host;
mod hosted;
mod initialization;
mod interpreter;
mod memory;
mod mirrors;
mod objects;
mod packages;
mod policy;
mod properties;
mod record;
mod reflection;
mod reflection_hooks;
mod security_settings;
mod serial_id;
mod services;
mod sites;
mod speculation;
mod statics;
mod strings;
mod transaction;

use cranelift_entity::SecondaryMap;
use rimage_ir::{Const, ObjId};
use rimage_universe::{ClassId, FieldId, Mark, Universe};
use rustc_hash::FxHashSet;

pub use boot::{BootOptions, Error, InitializationOptions};
pub use choices::{Choice, Time};
pub use hosted::{Argument, Judge, Reachable, Request};
pub use record::{Decision, Kind};
pub use reflection::{Described, MemberId, MemberKind, Needs, string_hash};
pub use services::{provider_names, service_file};
pub use transaction::Changes;

/// The state of the Java program before `main`.
pub struct Snapshot {
    heap: heap::Heap,
    statics: statics::Statics,
    strings: strings::Strings,
    mirrors: mirrors::Mirrors,
    reflection: reflection::Reflection,
    classes: SecondaryMap<ClassId, initialization::State>,
    machine: boot::Machine,
    properties: properties::Properties,
    bodies: body::Bodies,
    stack: interpreter::Stack,
    transaction: transaction::Transaction,
    changes: Changes,
    choices: choices::Choices,
    /// Whether chosen classes are being initialized. The next two belong to the present attempt at that.
    is_choosing: bool,
    attempt: chosen::Attempt,
    host: host::Host,
    build_only: chosen::BuildOnlyState,
    values: hosted::Values,
    is_replacing: bool,
    requests: Vec<Request>,
    /// `None` until features have been told that the analysis begins.
    reachable: Option<Reachable>,
    hazards: chosen::Hazards,
    sites: sites::Sites,
    record: record::Record,
    /// While the analysis's result proves initializers safe: the fields that the program writes, and the others that
    /// those initializers have read.
    written_fields: Option<FxHashSet<FieldId>>,
    assumed_constant: Vec<FieldId>,
    errors: Vec<String>,
}

impl Snapshot {
    pub fn class_of(&self, object: ObjId) -> ClassId {
        self.heap[object].class
    }

    pub fn length(&self, array: ObjId) -> u32 {
        self.heap[array].length
    }

    pub fn element(&self, array: ObjId, index: u32) -> Const {
        self.hazards.note(self.heap.element(array, index))
    }

    /// The elements of a primitive array, little endian.
    pub fn array_bytes(&self, array: ObjId) -> &[u8] {
        self.heap.element_bytes(array)
    }

    pub fn prepare_field(&mut self, universe: &mut Universe, object: ObjId, field: FieldId) {
        self.fill_lazy_field(universe, object, field);
        self.compute_for_image(universe, Some(object), field);
    }

    /// What the image holds in a field. Call [`Snapshot::prepare_field`] first.
    pub fn field(&self, universe: &Universe, object: ObjId, field: FieldId) -> Const {
        let declared = &universe[field];
        if declared.marks.has(Mark::Reset) {
            Const::zero(declared.ty.storage.kind())
        } else if field == self.mirrors.initialized {
            Const::Int(self.mirrored(object).is_some_and(|class| self.is_committed(class)).into())
        } else {
            self.for_image(universe, Some(object), field, self.heap.read(object, declared.offset, declared.ty.storage))
        }
    }

    /// The chosen initializers that have failed since the last call.
    pub fn take_errors(&mut self) -> Vec<String> {
        std::mem::take(&mut self.errors)
    }

    pub fn add_error(&mut self, message: String) {
        self.errors.push(message);
    }

    /// What the program can see of the snapshot but must not, once the analysis knows which fields it writes.
    pub fn hazards(&self, is_written: impl Fn(FieldId) -> bool) -> Vec<String> {
        self.hazards.errors(is_written)
    }

    /// The identity hash, if build-time code asked for it.
    pub fn identity_hash(&self, object: ObjId) -> Option<u32> {
        Some(self.heap[object].hash).filter(|&hash| hash != 0)
    }
}
