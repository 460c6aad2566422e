//! The questions that folding may ask about the program outside the current function.

use rimage_ir::{Classes, Const, ObjId};
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, FieldId, MethodId, Universe};

/// The result of evaluating a call with constant arguments.
pub struct CallResult {
    pub value: Option<Const>,
    /// A class whose initialization is the call's only effect.
    pub initializes: Option<ClassId>,
}

/// An answer of `None` or `false` is always safe, and leaves the operation unchanged.
pub trait Oracle {
    fn universe(&self) -> &Universe;

    fn snapshot(&self) -> &Snapshot;

    fn mirror(&mut self, class: ClassId) -> Option<ObjId>;

    /// Returns the value of a field if it never changes at run time. `object` is `None` for a static field.
    fn field(&mut self, object: Option<ObjId>, field: FieldId) -> Option<Const>;

    /// For a static field that is null until its class's initializer stores a constant, returns that constant.
    fn only_object(&self, _field: FieldId) -> Option<ObjId> {
        None
    }

    /// Whether the image starts with the class initialized.
    fn is_committed(&mut self, class: ClassId) -> bool;

    /// Returns the target of a virtual call, if it is the same for all these receivers.
    fn target(&mut self, receivers: &Classes, method: MethodId) -> Option<MethodId>;

    /// A copy of a caller-sensitive method that knows its caller.
    fn bind_caller(&mut self, _method: MethodId, _caller: ClassId) -> Option<MethodId> {
        None
    }

    /// Returns a static method that behaves the same for these arguments, and needs less code.
    fn specialize(&mut self, _method: MethodId, _args: &[Option<Const>]) -> Option<MethodId> {
        None
    }

    /// Evaluates a call at build time. `args` has `None` for each argument that is not constant.
    fn call(&mut self, _method: MethodId, _args: &[Option<Const>], _caller: ClassId) -> Option<CallResult> {
        None
    }
}

/// Returns a field's value in the snapshot, if the field's declaration guarantees that the value never changes at run
/// time. The snapshot must already have prepared the field.
pub fn constant_field(
    universe: &Universe,
    snapshot: &Snapshot,
    object: Option<ObjId>,
    field: FieldId,
) -> Option<Const> {
    let (owner, mutability) = (universe[field].owner, universe.mutability(field));
    let value = match object {
        _ if !mutability.may_fold() => return None,
        // In dead code, the object can have a class that lacks the field.
        Some(object) if universe.is_subtype(snapshot.class_of(object), owner) => {
            snapshot.field(universe, object, field)
        }
        None if snapshot.is_committed(owner) => snapshot.static_value(universe, field),
        _ => return None,
    };
    mutability.keeps(value.is_zero()).then_some(value)
}
