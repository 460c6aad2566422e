//! Runs the rounds of the analysis, and propagates states along calls.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rimage_ir::{Classes, Const, Function, Terminator};
use rimage_simplify::Simplifier;
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, FieldId, Helper, MethodId, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::evaluate::{Body, evaluate};
use crate::flows::{Dispatch, Effect, Flows, Input, MethodFlow, Selector};
use crate::heap::Heap;
use crate::program::Likely;
use crate::reasons::{Call, Callee, Cause, Reasons};
use crate::state::State;
use crate::strengthen::strengthen;
use crate::{Analysis, Program, World};

/// The smallest batch of methods that is worth giving to another thread.
const METHODS_PER_TASK: usize = 8;

pub struct Solver<'a> {
    pub universe: &'a mut Universe,
    pub snapshot: &'a mut Snapshot,
    pub flows: Flows,
    pub heap: Heap,
    pub world: World,
    pub reasons: Reasons,
    /// The methods that have a body, in the order in which they got it.
    pub methods: Vec<MethodId>,
    evaluations: usize,
    /// The fields that the proofs of committed initializers assume never to change.
    pub assumed_constant: Vec<FieldId>,
    pub simplifier: Simplifier,
    /// Each method's body, and the inputs whose changes make it stale.
    bodies: FxHashMap<MethodId, (Body, FxHashSet<Input>)>,
    /// The methods that have been reached, but have no body yet.
    arrivals: Vec<MethodId>,
    stale: BTreeSet<MethodId>,
    readers: FxHashMap<Input, Vec<MethodId>>,
    /// The selector of each dispatch, by its index in [`Flows::dispatches`].
    selectors: Vec<Selector>,
    /// For each type, the dispatches that get every newly instantiated subtype as a receiver.
    open_dispatches: FxHashMap<ClassId, Vec<usize>>,
    /// The dispatches that each method is a target of.
    dispatchers: FxHashMap<MethodId, Vec<usize>>,
    links: FxHashSet<(usize, MethodId)>,
}

impl<'a> Solver<'a> {
    pub fn new(universe: &'a mut Universe, snapshot: &'a mut Snapshot) -> Solver<'a> {
        let mut solver = Solver {
            heap: Heap::new(universe),
            universe,
            snapshot,
            flows: Flows::default(),
            world: World::default(),
            reasons: Reasons::default(),
            methods: Vec::new(),
            evaluations: 0,
            assumed_constant: Vec::new(),
            simplifier: Simplifier::default(),
            bodies: FxHashMap::default(),
            arrivals: Vec::new(),
            stale: BTreeSet::new(),
            readers: FxHashMap::default(),
            selectors: Vec::new(),
            open_dispatches: FxHashMap::default(),
            dispatchers: FxHashMap::default(),
            links: FxHashSet::default(),
        };
        Program::ROOTS.into_iter().for_each(|helper| solver.call_root(helper));
        if solver.universe.options.is_instrumented {
            solver.call_root(Helper::NoteReceiver);
        }
        solver
    }

    /// Returns a pair of counters that changes whenever the analysis finds anything new.
    pub fn extent(&self) -> (usize, usize) {
        (self.evaluations, self.heap.objects.len())
    }

    pub fn body(&self, method: MethodId) -> &Body {
        &self.bodies[&method].0
    }

    pub fn callers(&self, method: MethodId) -> Vec<MethodId> {
        let dispatches = self.dispatchers.get(&method).into_iter().flatten();
        let inputs =
            dispatches.map(|&index| Input::Dispatch(self.selectors[index].clone())).chain([Input::Result(method)]);
        let callers: BTreeSet<MethodId> =
            inputs.filter_map(|input| self.readers.get(&input)).flatten().copied().collect();
        callers.into_iter().collect()
    }

    /// Runs rounds until nothing changes.
    pub fn solve(&mut self) {
        loop {
            self.prepare_arrivals();
            self.scan_heap();
            if !self.stale.is_empty() {
                self.evaluate_stale();
            } else if self.arrivals.is_empty() {
                return;
            }
        }
    }

    fn call_root(&mut self, helper: Helper) {
        self.call_with_anything(self.universe.helper(helper));
    }

    pub fn call_with_anything(&mut self, method: MethodId) {
        let args: Vec<State> = self.universe[method].argument_kinds().map(State::anything).collect();
        self.call(method, &args);
    }

    fn prepare_arrivals(&mut self) {
        let mut methods = std::mem::take(&mut self.arrivals);
        methods.sort_unstable();
        for function in self.simplifier.bodies(self.universe, self.snapshot, &methods) {
            let method = function.method;
            // A `void` method is assumed to return before it is evaluated. Its callers then need not wait, so each
            // round has more parallel work.
            if function.blocks.values().any(|block| block.terminator == Terminator::Return(None)) {
                self.add_result(method, &State::Number);
            }
            self.bodies.insert(method, (Body::new(function), FxHashSet::default()));
            self.methods.push(method);
            self.stale.insert(method);
        }
    }

    fn evaluate_stale(&mut self) {
        self.evaluations += self.stale.len();
        let methods: Vec<MethodId> = std::mem::take(&mut self.stale).into_iter().collect();
        let (universe, snapshot, flows, bodies) = (&*self.universe, &*self.snapshot, &self.flows, &self.bodies);
        let evaluate = |method: &MethodId| {
            let (body, registered) = &bodies[method];
            let mut evaluation = evaluate(universe, snapshot, flows, body);
            evaluation.inputs.retain(|input| !registered.contains(input));
            (evaluation.inputs, evaluation.effects)
        };
        let (inputs, effects): (Vec<Vec<Input>>, Vec<Vec<Effect>>) =
            methods.par_iter().with_min_len(METHODS_PER_TASK).map(evaluate).unzip();
        // All readers are registered before any state changes, so that none misses a change.
        let mut new_inputs = Vec::new();
        for (&method, inputs) in methods.iter().zip(inputs) {
            let Some((_, registered)) = self.bodies.get_mut(&method) else { continue };
            for input in inputs.into_iter().filter(|input| registered.insert(input.clone())) {
                self.readers.entry(input.clone()).or_default().push(method);
                new_inputs.push((method, input));
            }
        }
        for (method, input) in new_inputs {
            match input {
                Input::Field(field) => self.read_field(field, Cause::Method(method)),
                Input::ObjectField(object, field) => self.read_object_field(object, field),
                _ => {}
            }
        }
        for (&method, effects) in methods.iter().zip(effects) {
            effects.into_iter().for_each(|effect| self.apply(method, effect));
        }
    }

    pub fn notify(&mut self, input: &Input) {
        self.stale.extend(self.readers.get(input).into_iter().flatten());
    }

    fn apply(&mut self, method: MethodId, effect: Effect) {
        let cause = Cause::Method(method);
        match effect {
            Effect::Call(callee, args) => self.call(callee, &args),
            Effect::Dispatch(selector, args) => self.dispatch(selector, &args),
            Effect::Return(state) => self.add_result(method, &state),
            Effect::Write(field, state) => self.write_field(field, &state),
            Effect::Allocate(class) => self.allocate(class, cause),
            Effect::AllocateAnyArray => self.allocate_any_array(cause),
            Effect::Use(object) => self.reach_object(object, cause),
            Effect::Initialize(class) if !self.world.initializers.contains_key(&class) => {
                let initializer = self.universe.initializer(class);
                self.world.initializers.insert(class, initializer);
                self.call(initializer, &[]);
                self.reach_mirror(class, cause);
                self.read_field(World::initialized_field(self.universe), cause);
            }
            Effect::Initialize(_) => {}
        }
    }

    fn call(&mut self, method: MethodId, args: &[State]) {
        let flow = self.flows.methods.entry(method).or_insert_with(|| {
            self.arrivals.push(method);
            MethodFlow { params: args.iter().map(|_| State::Empty).collect(), result: State::Empty }
        });
        if join_arguments(&mut flow.params, args, method, self.universe, self.snapshot)
            && self.bodies.contains_key(&method)
        {
            self.stale.insert(method);
        }
    }

    fn add_result(&mut self, method: MethodId, state: &State) {
        let universe = &*self.universe;
        let flow = self.flows.methods.entry(method).or_default();
        if flow.result.join(state, universe, self.snapshot, || result_class(universe, method)) {
            self.notify(&Input::Result(method));
            for index in self.dispatchers.get(&method).cloned().unwrap_or_default() {
                self.add_dispatch_result(index, method);
            }
        }
    }

    fn add_dispatch_result(&mut self, index: usize, target: MethodId) {
        let (universe, result) = (&*self.universe, &self.flows.methods[&target].result);
        if self.flows.dispatches[index].result.join(result, universe, self.snapshot, || result_class(universe, target))
        {
            self.notify(&Input::Dispatch(self.selectors[index].clone()));
        }
    }

    fn dispatch(&mut self, selector: Selector, args: &[State]) {
        if let Some(&index) = self.flows.selectors.get(&selector) {
            let dispatch = &mut self.flows.dispatches[index];
            if join_arguments(&mut dispatch.args, args, selector.0, self.universe, self.snapshot) {
                for (class, target) in dispatch.receivers.clone() {
                    self.pass_arguments(index, class, target);
                }
            }
            return;
        }
        let index = self.flows.dispatches.len();
        self.flows.dispatches.push(Dispatch { args: args.into(), ..Dispatch::default() });
        self.flows.selectors.insert(selector.clone(), index);
        self.selectors.push(selector.clone());
        let receivers = match selector.1 {
            Classes::OneOf(set) => set.to_vec(),
            open => {
                let bound = open.bounds().first().copied().unwrap_or(self.universe.known().object);
                self.open_dispatches.entry(bound).or_default().push(index);
                self.flows.subtypes.get(&bound).cloned().unwrap_or_default()
            }
        };
        receivers.into_iter().for_each(|class| self.add_receiver(index, class));
    }

    /// Adds a newly instantiated class to the subtypes of `supertype`, and to the receivers of the virtual calls on it.
    pub fn add_subtype(&mut self, supertype: ClassId, class: ClassId) {
        let subtypes = self.flows.subtypes.entry(supertype).or_default();
        subtypes.push(class);
        if subtypes.len() == 1 {
            self.notify(&Input::Inhabited(supertype));
        }
        for index in self.open_dispatches.get(&supertype).cloned().unwrap_or_default() {
            self.add_receiver(index, class);
        }
    }

    fn add_receiver(&mut self, index: usize, class: ClassId) {
        let method = self.selectors[index].0;
        let table = self.world.dispatch.entry(method).or_default();
        let target = *table.entry(class).or_insert_with(|| self.universe.select(class, method));
        self.flows.dispatches[index].receivers.push((class, target));
        self.pass_arguments(index, class, target);
        if self.links.insert((index, target)) {
            self.dispatchers.entry(target).or_default().push(index);
            self.flows.dispatches[index].targets.push(target);
            if self.flows.dispatches[index].targets.len() == 1 {
                self.notify(&Input::Dispatch(self.selectors[index].clone()));
            }
            self.add_dispatch_result(index, target);
        }
    }

    fn pass_arguments(&mut self, index: usize, class: ClassId, target: MethodId) {
        let mut args = self.flows.dispatches[index].args.clone();
        if !matches!(args[0], State::Const(Const::Object(_))) {
            args[0] = State::instances(class);
        }
        self.call(target, &args);
    }

    fn strengthened(&self) -> Vec<(Function, Vec<Call>)> {
        let (universe, snapshot, flows) = (&*self.universe, &*self.snapshot, &self.flows);
        let bodies: Vec<&Body> = self.bodies.values().map(|(body, _)| body).collect();
        bodies
            .par_iter()
            .with_min_len(METHODS_PER_TASK)
            .map(|body| {
                strengthen(universe, flows, &self.world, &body.function, evaluate(universe, snapshot, flows, body))
            })
            .collect()
    }

    pub fn note_first_receivers(&mut self) {
        self.world.first_receivers = self.likely_receivers(&self.strengthened());
    }

    fn likely_receivers(&self, bodies: &[(Function, Vec<Call>)]) -> Likely {
        const FEW: usize = World::FEW_RECEIVERS;
        let mut likely = Likely::default();
        for call in bodies.iter().flat_map(|body| &body.1) {
            let Callee::Dispatch(index) = call.callee else { continue };
            let known = likely.entry((call.position.method, call.position.line, self.selectors[index].0)).or_default();
            let receivers = self.flows.dispatches[index].receivers.iter().take(FEW + 1);
            *known = BTreeSet::from_iter(known.iter().chain(receivers).copied()).into_iter().take(FEW + 1).collect();
        }
        likely
    }

    pub fn finish(mut self) -> Analysis {
        self.snapshot.fill_intern_table(self.universe, &self.heap.objects);
        self.world.written_fields = self.written_fields().collect();
        self.world.changing_fields = self.changing_fields().collect();
        let strengthened = self.strengthened();
        if self.universe.options.is_open {
            self.world.likely = self.likely_receivers(&strengthened);
        }
        let mut program = Program { world: self.world, functions: Default::default() };
        for (function, calls) in strengthened {
            self.reasons.add_function(&function, calls);
            program.functions.insert(function.method, function);
        }
        self.reasons.receivers = self.flows.dispatches.into_iter().map(|dispatch| dispatch.receivers).collect();
        Analysis { program, reasons: self.reasons, objects: self.heap.objects, simplifier: self.simplifier }
    }
}

fn result_class(universe: &Universe, method: MethodId) -> Option<ClassId> {
    universe.loaded(&universe[method].result.as_ref()?.name)
}

fn join_arguments(
    states: &mut [State],
    args: &[State],
    method: MethodId,
    universe: &Universe,
    snapshot: &Snapshot,
) -> bool {
    let method = &universe[method];
    let mut grew = false;
    for (index, (state, arg)) in states.iter_mut().zip(args).enumerate() {
        grew |= state.join(arg, universe, snapshot, || match index.checked_sub(usize::from(!method.is_static())) {
            Some(param) => universe.loaded(&method.params[param].name),
            None => Some(method.owner),
        });
    }
    grew
}
