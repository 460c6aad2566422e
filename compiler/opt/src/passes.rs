//! The table of passes, and the one loop that runs, checks and dumps them.

use std::collections::BTreeSet;

use rimage_ir::{Function, display, tidy, verify};
use rimage_simplify::{fold, make_selects, thread_jumps};

use crate::context::Context;
use crate::{
    Level, boxes, caught, cold, counted, guards, initialization, inlining, loads, merges, open, peeling, scalars, simd,
    unfolding, versioning,
};

/// A pass takes a tidy function, and returns whether it changed the function.
type Run = fn(&Context, &mut Function) -> bool;

struct Pass {
    name: &'static str,
    run: Run,
    /// The levels at which the pass runs. The list is empty for a pass that the back end needs, which always runs.
    levels: &'static [Level],
}

const ALL: &[Level] = &[Level::Quick, Level::Speed, Level::Size];
const THOROUGH: &[Level] = &[Level::Speed, Level::Size];
const SPEED: &[Level] = &[Level::Speed];

const FOLD: Pass = Pass { name: "fold", run: |mut context, function| fold(function, &mut context), levels: ALL };
const INLINE: Pass = Pass { name: "inline", run: inlining::run, levels: ALL };
const INLINE_LAST: Pass = Pass { name: "inline-last", run: inlining::run_last, levels: THOROUGH };
const UNFOLD: Pass = Pass { name: "unfold", run: unfolding::run, levels: SPEED };
const CAUGHT: Pass = Pass { name: "caught", run: caught::run, levels: SPEED };
const SLOW_PATHS: Pass = Pass { name: "slow-paths", run: cold::mark_slow_paths, levels: SPEED };
const SIMD: Pass = Pass { name: "simd", run: simd::run, levels: SPEED };
const KEEP_CLASSES: Pass = Pass { name: "keep-classes", run: versioning::keep_classes, levels: SPEED };
const UNSWITCH: Pass = Pass { name: "unswitch", run: versioning::unswitch, levels: SPEED };
const MERGES: Pass = Pass { name: "merges", run: merges::run, levels: SPEED };
const BOXES: Pass = Pass { name: "boxes", run: boxes::run, levels: THOROUGH };
const COUNTED: Pass = Pass { name: "counted", run: counted::run, levels: SPEED };
const THREAD_JUMPS: Pass = Pass { name: "thread-jumps", run: |_, function| thread_jumps(function), levels: THOROUGH };
const LOADS: Pass = Pass { name: "loads", run: loads::run, levels: THOROUGH };
const SCALARS: Pass = Pass { name: "scalars", run: scalars::run, levels: THOROUGH };
const GUARDS: Pass = Pass { name: "guards", run: guards::run, levels: SPEED };
const PEEL: Pass = Pass { name: "peel", run: peeling::run, levels: SPEED };
const SELECTS: Pass = Pass { name: "selects", run: |_, function| make_selects(function, false), levels: THOROUGH };
const INITIALIZATION: Pass = Pass { name: "initialization", run: initialization::run, levels: &[] };
const OPEN: Pass = Pass { name: "open", run: open::run, levels: &[] };
const COLD: Pass = Pass { name: "cold", run: cold::run, levels: &[] };

/// The passes that run before the bodies are frozen for inlining.
const LOCAL: &[Pass] = &[FOLD, THREAD_JUMPS, LOADS, SLOW_PATHS];

/// The passes that follow each round of inlining. A forwarded load or a scalar-replaced object can reveal a receiver's
/// class.
const AFTER_INLINING: &[Pass] = &[THREAD_JUMPS, LOADS, BOXES, MERGES, SCALARS];

/// The passes that run last. Their order matters:
///
/// - `loads` follows `peel`, because the peeled iteration holds the loads that later iterations repeat.
/// - `unswitch` comes again when those loads have made further conditions invariant.
/// - `selects` follows all jump threading, which needs branches.
/// - `counted` needs loops from which the invariant work has been removed.
/// - `initialization` follows `peel`, so that folding has removed repeated initialization checks.
const LATE: &[Pass] =
    &[INLINE_LAST, CAUGHT, UNSWITCH, PEEL, LOADS, UNSWITCH, PEEL, LOADS, SELECTS, COUNTED, INITIALIZATION, OPEN, COLD];

const TABLES: [&[Pass]; 4] = [LOCAL, &[KEEP_CLASSES, UNFOLD, SIMD, INLINE, GUARDS], AFTER_INLINING, LATE];

/// The most rounds of inlining, which also limits its depth.
const MAX_ROUNDS: usize = 16;

/// Returns the names of all passes, in alphabetical order.
pub fn all_passes() -> BTreeSet<&'static str> {
    TABLES.into_iter().flatten().map(|pass| pass.name).collect()
}

fn named(name: &str) -> &'static Pass {
    let pass = TABLES.into_iter().flatten().find(|pass| pass.name == name);
    pass.unwrap_or_else(|| panic!("there is no pass named {name}"))
}

pub fn prepare(context: &Context, function: &mut Function) -> String {
    let mut runner = Runner::new(context, function);
    runner.inspect("analysis");
    runner.run_all(LOCAL);
    runner.dump.unwrap_or_default()
}

pub fn finish(context: &Context, function: &mut Function) -> String {
    let mut runner = Runner::new(context, function);
    for _ in 0..if context.options.level == Level::Quick { 1 } else { MAX_ROUNDS } {
        // Guards are a last resort, because more inlining may still reveal the receiver's class.
        let inlined = runner.run_all(&[KEEP_CLASSES, UNFOLD, SIMD, INLINE]) || runner.run(&GUARDS);
        if !(runner.run_all(AFTER_INLINING) || inlined) {
            break;
        }
    }
    runner.run_all(LATE);
    runner.dump.unwrap_or_default()
}

pub fn run_named(context: &Context, function: &mut Function, names: &[&str]) {
    tidy(function, context.universe);
    let mut runner = Runner::new(context, function);
    for name in names {
        runner.run(named(name));
    }
}

struct Runner<'a> {
    context: &'a Context<'a>,
    function: &'a mut Function,
    dump: Option<String>,
}

impl<'a> Runner<'a> {
    fn new(context: &'a Context, function: &'a mut Function) -> Runner<'a> {
        let is_wanted = |wanted: &String| context.universe.describe_method(function.method).contains(wanted);
        Runner { dump: context.options.dump.as_ref().is_some_and(is_wanted).then(String::new), context, function }
    }

    fn run_all(&mut self, passes: &[Pass]) -> bool {
        passes.iter().fold(false, |changed, pass| self.run(pass) | changed)
    }

    /// Runs a pass. If an optional pass changes the function, folding runs afterwards, at most twice in a row.
    fn run(&mut self, pass: &Pass) -> bool {
        let changed = self.run_alone(pass);
        if changed && !pass.levels.is_empty() && self.run_alone(&FOLD) && pass.name != FOLD.name {
            self.run_alone(&FOLD);
        }
        changed
    }

    fn run_alone(&mut self, pass: &Pass) -> bool {
        let options = self.context.options;
        let is_wanted = pass.levels.contains(&options.level) && !options.disabled.iter().any(|name| name == pass.name);
        let changed = (pass.levels.is_empty() || is_wanted) && (pass.run)(self.context, self.function);
        if changed {
            tidy(self.function, self.context.universe);
            self.inspect(pass.name);
        }
        changed
    }

    fn inspect(&mut self, stage: &str) {
        let text = || display(self.function, self.context.universe);
        if self.context.options.verify
            && let Err(fault) = verify(self.function)
        {
            panic!("invalid IR after `{stage}`: {fault}\n{}", text());
        }
        if let Some(dump) = &mut self.dump {
            *dump += &format!("# after {stage}\n{}\n", text());
        }
    }
}
