//! The program that the analysis passes to the optimizer, and the optimizer to the back end.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rimage_ir::{Function, ObjId, Op};
use rimage_universe::{ClassId, FieldId, Helper, MethodId, Universe};
use rustc_hash::FxHashMap;

/// The closed world: nothing outside it can happen at run time.
#[derive(Default)]
pub struct World {
    /// The classes and array types that can have instances.
    pub instantiated: BTreeSet<ClassId>,
    /// The mirrors that the program can see. Every instantiated type has one.
    pub mirrors: BTreeMap<ClassId, ObjId>,
    /// The instance and static fields that code reads. Every other field is zero in the image.
    pub read_fields: BTreeSet<FieldId>,
    /// The fields that code stores to, or that the runtime or `Unsafe` may store to.
    pub written_fields: BTreeSet<FieldId>,
    /// The written fields that can change in a snapshot object.
    pub changing_fields: BTreeSet<FieldId>,
    /// The fields that `Unsafe` can reach. They count as read.
    pub exposed_fields: BTreeSet<FieldId>,
    /// For each method called virtually, the target for every receiver class that reaches such a call.
    pub dispatch: BTreeMap<MethodId, BTreeMap<ClassId, MethodId>>,
    /// For each class that is initialized at run time, the method that initializes it.
    pub initializers: BTreeMap<ClassId, MethodId>,
    /// Set once the world has been widened for an image that can define classes.
    pub open: Option<Open>,
    /// For an open image, the receivers that each virtual call would have in a closed one.
    pub likely: Likely,
    /// The same before any feature has added to the program. Reflection and the interpreter then pass all kinds of
    /// objects to shared code, which hides the usual ones.
    pub first_receivers: Likely,
}

/// The method that a call stands in, its line, and the method that it calls.
pub type CallSite = (MethodId, u16, MethodId);
pub type Likely = FxHashMap<CallSite, Arc<[(ClassId, MethodId)]>>;

pub struct Open {
    /// Stands for all the types that are defined at run time, as a receiver in [`World::dispatch`].
    pub defined: ClassId,
    /// The methods that the interpreter can call, by the numbers of their entries.
    pub entries: Vec<MethodId>,
    /// The methods of `rimage.rt.open.TypeTests`.
    pub is_instance: MethodId,
    pub check_cast: MethodId,
    pub check_implements: MethodId,
    pub check_store: MethodId,
    pub is_subtype: MethodId,
}

impl World {
    /// A list in [`World::likely`] that is longer than this is incomplete.
    pub const FEW_RECEIVERS: usize = 3;

    /// The methods that run without a call in compiled code.
    pub fn roots(&self, universe: &Universe) -> Vec<MethodId> {
        let entries = self.open.iter().flat_map(|open| open.entries.iter().copied());
        Program::ROOTS.iter().map(|&root| universe.helper(root)).chain(entries).collect()
    }

    /// The field of a mirror that says whether its class is initialized.
    pub fn initialized_field(universe: &Universe) -> FieldId {
        universe.declared_field(universe.known().class, "initialized").expect("the runtime injects `initialized`")
    }
}

pub struct Program {
    pub world: World,
    /// Every method that can be called, including the helpers that operations call.
    pub functions: BTreeMap<MethodId, Function>,
}

impl Program {
    /// The entry points, which the Rust runtime and compiled prologues call.
    pub const ROOTS: [Helper; 3] = [Helper::Start, Helper::ThrowStackOverflow, Helper::ThrowOutOfMemory];

    /// Whether any code calls the runtime's function of that name.
    pub fn calls_import(&self, universe: &Universe, symbol: &str) -> bool {
        let is_it = |method: MethodId| universe[method].import.as_ref().is_some_and(|import| *import.symbol == *symbol);
        let mut insts = self.functions.values().flat_map(|function| function.insts.values());
        insts.any(|inst| matches!(inst.op, Op::CallImport(method) if is_it(method)))
    }
}
