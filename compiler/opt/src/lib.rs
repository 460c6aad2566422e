//! Whole-program optimization.
//!
//! First every function is simplified on its own. Those bodies are then frozen, and each function that is still
//! called inlines from them, so no result depends on the order in which workers finish.

mod boxes;
mod caught;
mod cold;
mod context;
mod counted;
mod guards;
mod heat;
mod initialization;
mod inlining;
mod loads;
mod merges;
mod odds;
mod open;
mod passes;
mod peeling;
mod profile;
mod ranking;
mod scalars;
mod simd;
mod snippet;
mod unfolding;
mod versioning;
mod writes;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rimage_analysis::Program;
use rimage_ir::{Classes, Function, Op};
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, MethodId, Universe};
use rustc_hash::FxHashSet;

use context::Context;
pub use passes::all_passes;
pub use profile::{Profile, instrument};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// `-Ob`, for the shortest build.
    Quick,
    /// `-O2`, for the fastest code.
    #[default]
    Speed,
    /// `-Os`, which omits the optimizations that add code.
    Size,
}

#[derive(Default)]
pub struct Options {
    pub level: Level,
    pub profile: Option<Profile>,
    /// Whether the back end can run a loop on vectors that are wider than the IR's.
    pub has_wide_vectors: bool,
    /// The names of the passes to skip. A pass that the back end needs runs anyway.
    pub disabled: Vec<String>,
    /// Whether to verify the IR after each pass, and panic if it is invalid.
    pub verify: bool,
    /// The IR of each method whose description contains this text is dumped after each pass.
    pub dump: Option<String>,
}

/// Optimizes the functions, and drops those that are no longer called. Returns the requested dumps.
pub fn optimize(universe: &Universe, snapshot: &Snapshot, program: &mut Program, options: &Options) -> String {
    let mut bodies = std::mem::take(&mut program.functions);
    let mut context = Context::new(universe, snapshot, &program.world, options, &bodies);
    context.measured = options.profile.as_ref().map(|profile| profile::apply(&context, profile, &mut bodies));
    let mut dumps: String = bodies.par_iter_mut().map(|(_, body)| passes::prepare(&context, body)).collect();
    context.freeze(&bodies);

    let mut dispatch: BTreeMap<MethodId, BTreeMap<ClassId, MethodId>> = BTreeMap::new();
    let mut selectors: FxHashSet<(MethodId, Classes)> = FxHashSet::default();
    let mut wave: BTreeSet<MethodId> = program.world.roots(universe).into_iter().collect();
    while !wave.is_empty() {
        let finish = |method: MethodId| {
            let mut function = bodies[&method].clone();
            (passes::finish(&context, &mut function), function)
        };
        let finished: Vec<(String, Function)> = std::mem::take(&mut wave).into_par_iter().map(finish).collect();
        for (dump, function) in finished {
            for inst in function.insts.values() {
                match inst.op {
                    Op::Call(callee) => drop(wave.insert(callee)),
                    Op::CallVirtual(method) => {
                        let classes = &function[inst.args[0]].fact.classes;
                        if selectors.insert((method, classes.clone())) {
                            let receivers = context.receivers(classes, method);
                            wave.extend(receivers.iter().map(|receiver| receiver.1));
                            dispatch.entry(method).or_default().extend(receivers.iter().copied());
                        }
                    }
                    op => wave.extend(op.helper().map(|helper| universe.helper(helper))),
                }
            }
            dumps += &dump;
            program.functions.insert(function.method, function);
        }
        wave.retain(|method| !program.functions.contains_key(method));
    }
    program.world.dispatch = dispatch;
    dumps
}

/// Runs the named passes on one function in the given order, for tests.
pub fn run_passes(
    universe: &Universe,
    snapshot: &Snapshot,
    program: &Program,
    function: &mut Function,
    names: &[&str],
) {
    let options = Options { verify: true, ..Options::default() };
    let mut context = Context::new(universe, snapshot, &program.world, &options, &program.functions);
    context.freeze(&program.functions);
    passes::run_named(&context, function, names);
}
