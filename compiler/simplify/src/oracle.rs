//! What folding may ask about the program beyond the function in hand.

use rimage_ir::{Classes, Const, ObjId};
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, FieldId, MethodId, Universe};

/// What a call with constant arguments comes to.
pub struct CallResult {
    pub value: Option<Const>,
    /// A class whose initialization is the call's only effect.
    pub initializes: Option<ClassId>,
}

/// `None` and `false` always mean that the operation stays as it is.
pub trait Oracle {
    fn universe(&self) -> &Universe;

    fn snapshot(&self) -> &Snapshot;

    fn mirror(&mut self, class: ClassId) -> Option<ObjId>;

    /// The value that the field of that object, or the static field, has throughout the run.
    fn field(&mut self, object: Option<ObjId>, field: FieldId) -> Option<Const>;

    /// Whether the image starts with the class initialized.
    fn is_committed(&mut self, class: ClassId) -> bool;

    /// The one method that a virtual call reaches for all those receivers.
    fn target(&mut self, receivers: &Classes, method: MethodId) -> Option<MethodId>;

    /// A copy of a caller-sensitive method that knows its caller.
    fn bind_caller(&mut self, _method: MethodId, _caller: ClassId) -> Option<MethodId> {
        None
    }

    /// A static method that does the same as this one for such arguments, with less code.
    fn specialize(&mut self, _method: MethodId, _args: &[Option<Const>]) -> Option<MethodId> {
        None
    }

    /// `args` has `None` for an argument that is not constant.
    fn call(&mut self, _method: MethodId, _args: &[Option<Const>], _caller: ClassId) -> Option<CallResult> {
        None
    }
}

/// The value in the snapshot of a field that it has prepared, if its declaration lets that stand for the whole run.
pub fn constant_field(
    universe: &Universe,
    snapshot: &Snapshot,
    object: Option<ObjId>,
    field: FieldId,
) -> Option<Const> {
    let (owner, mutability) = (universe[field].owner, universe.mutability(field));
    let value = match object {
        _ if !mutability.may_fold() => return None,
        // Dead code can hold an object of another class.
        Some(object) if universe.is_subtype(snapshot.class_of(object), owner) => {
            snapshot.field(universe, object, field)
        }
        None if snapshot.is_committed(owner) => snapshot.static_value(universe, field),
        _ => return None,
    };
    mutability.keeps(value.is_zero()).then_some(value)
}
