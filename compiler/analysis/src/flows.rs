//! The shared state of the analysis. An evaluation reads it through [`Input`]s, and adds to it through [`Effect`]s.

use rimage_ir::{Classes, ObjId};
use rimage_universe::{ClassId, FieldId, MethodId, Mutability};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::state::State;

pub type States = SmallVec<[State; 4]>;

#[derive(Default)]
pub struct MethodFlow {
    pub params: States,
    /// This is empty until the method is known to return. A `void` method then has `Number`.
    pub result: State,
}

#[derive(Default)]
pub struct FieldFlow {
    pub state: State,
    pub is_read: bool,
    pub is_written: bool,
    /// Whether `Unsafe` or the runtime may store any value of the declared type.
    pub is_open: bool,
    /// The declared type of an open field, if that type can be loaded.
    pub declared: Option<ClassId>,
}

impl FieldFlow {
    /// Whether the field can change at run time in a snapshot object, whose constructor has already finished.
    pub fn can_change(&self, mutability: Mutability) -> bool {
        self.is_open || self.is_written && mutability != Mutability::Reflective
    }
}

/// A virtual method with the classes of its receivers. All calls that agree on both share one [`Dispatch`].
pub type Selector = (MethodId, Classes);

#[derive(Default)]
pub struct Dispatch {
    pub args: States,
    pub result: State,
    /// Each receiver class found so far, with the method that it selects.
    pub receivers: Vec<(ClassId, MethodId)>,
    /// The distinct methods in `receivers`.
    pub targets: Vec<MethodId>,
}

#[derive(Default)]
pub struct Flows {
    pub methods: FxHashMap<MethodId, MethodFlow>,
    pub fields: FxHashMap<FieldId, FieldFlow>,
    /// The values of fields in individual snapshot objects, for code that reads a field from a constant object.
    pub object_fields: FxHashMap<ObjId, FxHashMap<FieldId, State>>,
    pub selectors: FxHashMap<Selector, usize>,
    pub dispatches: Vec<Dispatch>,
    /// For each type that has instances, its instantiated subtypes, which may include the type itself.
    pub subtypes: FxHashMap<ClassId, Vec<ClassId>>,
}

/// A part of [`Flows`] that an evaluation has read. When it changes, the method is evaluated again.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Input {
    Result(MethodId),
    Dispatch(Selector),
    Field(FieldId),
    /// Whether anything can write the field.
    Written(FieldId),
    ObjectField(ObjId, FieldId),
    /// Whether the type has instances.
    Inhabited(ClassId),
}

/// Something that an evaluated method can do.
pub enum Effect {
    Call(MethodId, States),
    Dispatch(Selector, States),
    Return(State),
    Write(FieldId, State),
    Allocate(ClassId),
    /// Allocates an array of a class that it takes from a mirror.
    AllocateAnyArray,
    Use(ObjId),
    Initialize(ClassId),
}
