//! How the parts of a program that are found by name join the analysis.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use rimage_ir::{Classes, Const, Function, ObjId, Op, Value};
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, FieldId, MethodId, Universe};

use crate::evaluate::{Evaluation, Verdict};
use crate::reasons::Cause;
use crate::solver::Solver;

/// A feature adds to the program only through the snapshot: what it stores there is scanned like anything else.
pub trait Feature {
    /// Called at each fixed point, with all that was reached since the last one. The analysis ends when a call adds
    /// nothing, and is abandoned when one breaks.
    fn extend(&mut self, access: &mut Access, news: Vec<Reached>) -> ControlFlow<()>;

    /// Called when a call of `extend` first adds nothing. If it returns true, the analysis goes on.
    fn conclude(&mut self, access: &mut Access) -> bool;

    /// Called once at the end. It may store only objects that are reached, and new arrays of reached classes.
    fn finish(&mut self, access: &mut Access);
}

#[derive(Clone, Copy, Debug)]
pub enum Reached {
    /// The universe has loaded the class, whether or not a run can use it.
    Loaded(ClassId),
    Method(MethodId),
    Instantiated(ClassId),
    /// The image heap holds the object.
    Object(ObjId),
}

/// Remembers how many of each kind of [`Reached`] the feature has been told of. The solver's lists only grow.
#[derive(Default)]
pub(crate) struct Announcer([usize; 4]);

impl Announcer {
    pub fn news(&mut self, solver: &Solver) -> Vec<Reached> {
        let (heap, classes) = (&solver.heap, solver.universe.classes());
        let counts = [classes.len(), solver.methods.len(), heap.instantiated.len(), heap.objects.len()];
        let [loaded, methods, instantiated, objects] = std::mem::replace(&mut self.0, counts);
        (classes.skip(loaded).map(Reached::Loaded))
            .chain(solver.methods[methods..].iter().copied().map(Reached::Method))
            .chain(heap.instantiated[instantiated..].iter().copied().map(Reached::Instantiated))
            .chain(heap.objects[objects..].iter().copied().map(Reached::Object))
            .collect()
    }
}

/// The analysis at a fixed point.
pub struct Access<'s, 'a>(pub(crate) &'s mut Solver<'a>);

/// A method as the analysis sees it now.
pub struct View {
    pub function: Arc<Function>,
    evaluation: Evaluation,
}

impl Access<'_, '_> {
    pub fn parts(&mut self) -> (&mut Universe, &mut Snapshot) {
        (self.0.universe, self.0.snapshot)
    }

    pub fn universe(&self) -> &Universe {
        self.0.universe
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.0.snapshot
    }

    pub fn objects(&self) -> &[ObjId] {
        &self.0.heap.objects
    }

    /// The reached objects of exactly this class.
    pub fn objects_of(&self, class: ClassId) -> &[ObjId] {
        self.0.heap.by_class.get(&class).map_or(&[], Vec::as_slice)
    }

    /// The instantiated subtypes of the type, which may include the type itself.
    pub fn subtypes(&self, class: ClassId) -> &[ClassId] {
        self.0.flows.subtypes.get(&class).map_or(&[], Vec::as_slice)
    }

    pub fn is_reachable(&self, method: MethodId) -> bool {
        self.0.flows.methods.contains_key(&method)
    }

    /// Whether an initializer was committed on the proof that nothing writes the field. Exposing it then fails the
    /// build.
    pub fn is_assumed_constant(&self, field: FieldId) -> bool {
        self.0.assumed_constant.contains(&field)
    }

    pub fn is_reached(&self, object: ObjId) -> bool {
        self.0.reasons.objects.contains_key(&object)
    }

    pub fn is_read(&self, field: FieldId) -> bool {
        self.0.world.read_fields.contains(&field)
    }

    /// Whether the field can be written by other means than the instructions that name it, such as reflection.
    pub fn is_open(&self, field: FieldId) -> bool {
        self.0.flows.fields.get(&field).is_some_and(|flow| flow.is_open)
    }

    /// The fields that are read or written.
    pub fn accessed_fields(&self) -> Vec<FieldId> {
        self.0.world.read_fields.iter().copied().chain(self.0.written_fields()).collect()
    }

    /// Whether the type or a subtype has instances, or is initialized at run time.
    pub fn is_used(&self, class: ClassId) -> bool {
        self.0.flows.subtypes.contains_key(&class) || self.0.world.initializers.contains_key(&class)
    }

    pub fn body(&self, method: MethodId) -> &Function {
        &self.0.body(method).function
    }

    /// The method, and those that were inlined into it.
    pub fn ingredients(&self, method: MethodId) -> Vec<MethodId> {
        self.0.simplifier.ingredients(method)
    }

    /// The methods that call this one, by a direct or a virtual call.
    pub fn callers(&self, method: MethodId) -> Vec<MethodId> {
        self.0.callers(method)
    }

    pub fn view(&self, method: MethodId) -> View {
        let body = self.0.body(method);
        let evaluation = crate::evaluate::evaluate(self.0.universe, self.0.snapshot, &self.0.flows, body);
        View { function: body.function.clone(), evaluation }
    }

    /// The calls in that method which can run and can go to `target`.
    pub fn calls(&self, view: &View, target: MethodId) -> Vec<Value> {
        let goes_there = |&value: &Value| match (view.function[value].op, view.evaluation.verdicts[value.index()]) {
            (Op::Call(callee), Verdict::Keep) => callee == target,
            (_, Verdict::Dispatch(index)) => self.0.flows.dispatches[index].targets.contains(&target),
            _ => false,
        };
        view.function.insts.keys().filter(goes_there).collect()
    }

    pub fn reach(&mut self, object: ObjId) {
        self.0.reach_object(object, Cause::Metadata);
    }

    /// Makes the method reachable, with any arguments.
    pub fn call(&mut self, method: MethodId) {
        self.0.call_with_anything(method);
    }

    /// Keeps the stores to a field that no code may read.
    pub fn read(&mut self, field: FieldId) {
        self.0.read_field(field, Cause::Metadata);
    }

    /// Lets reflection make arrays with up to so many dimensions, of the program's own classes and of common ones.
    pub fn allow_array_dimensions(&mut self, count: usize, own_classes: BTreeSet<String>) {
        self.0.allow_array_dimensions(count, own_classes);
    }

    pub fn reach_mirror(&mut self, class: ClassId) {
        self.0.reach_mirror(class, Cause::Metadata);
    }
}

impl View {
    pub fn constant(&self, value: Value) -> Option<Const> {
        self.evaluation.states[value.index()].constant()
    }

    pub fn is_live(&self, value: Value) -> bool {
        !self.evaluation.states[value.index()].is_empty()
    }

    pub fn classes(&self, snapshot: &Snapshot, value: Value) -> Classes {
        self.evaluation.states[value.index()].classes(snapshot)
    }
}
