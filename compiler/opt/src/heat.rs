//! Estimates how often code runs when there is no profile, and counts the calls of each method.
//!
//! Heat is a logarithmic measure of frequency. A loop or a recursion adds heat, and each call loses some, so that heat
//! fades with the distance from a loop. In a large program nearly all code lies in some cycle of calls and would be
//! hot. So only the methods that [`crate::ranking`] puts first keep their heat, within a budget of code size.

use cranelift_entity::EntityRef;
use rayon::prelude::*;
use rimage_analysis::World;
use rimage_ir::{Block, Cfg, Const, Function, Inst, Loop, Loops, Op, Terminator};
use rimage_universe::{Cond, MethodId, Origin};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cold::cold_blocks;
use crate::context::{Bodies, Context, Receivers};
use crate::odds::Odds;
use crate::ranking;

const PER_LOOP: i32 = 3;
/// An application's loops add more heat than those of the class library, most of which are short.
const PER_APPLICATION_LOOP: i32 = 6;
/// An application loop with a constant bound of at least this counts as two nested loops.
const LARGE_BOUND: i64 = 10_000;
const PER_CALL: i32 = 1;
/// A virtual call with more targets than this passes less heat to each.
const FEW_TARGETS: usize = 24;
const MAX: i32 = 16;

/// How much code, measured by [`cost`], may be hot and how much may be warm. Each budget is a fixed amount, plus the
/// program's size divided by the second number. The application and the class library have separate budgets, so that
/// reaching more of the library does not slow the application.
const HOT_BUDGET: (usize, usize) = (12_000, 80);
const WARM_BUDGET: (usize, usize) = (30_000, 20);
/// The foremost methods have the program's size divided by this.
const FOREMOST_SHARE: usize = 100;

/// Code with at least this heat may grow to become faster.
pub const WARM: i32 = 4;
pub const HOT: i32 = 8;
/// This level differs from [`HOT`] only if the heat comes from a profile.
pub const VERY_HOT: i32 = 12;

#[derive(Default)]
pub struct Heat {
    methods: FxHashMap<MethodId, i32>,
    /// The number of calls of each method. A direct call counts as 1, and a virtual call as 2.
    calls: FxHashMap<MethodId, u32>,
    /// The methods that are outside the budget, each with the highest heat that its calls may have.
    limits: FxHashMap<MethodId, i32>,
    /// The hot methods at the top of the ranking, which may grow most.
    foremost: FxHashSet<MethodId>,
}

/// The heat of each block of one function.
pub struct BlockHeat {
    base: i32,
    limit: i32,
    /// The heat that enclosing loops add to each block, or `None` for a cold block.
    gains: Vec<Option<i32>>,
    /// The heat of each block according to a profile, which replaces `base` and `gains`.
    measured: Option<Vec<i32>>,
    /// See [`Odds::chances`]. Only hot code has them.
    chances: Vec<f64>,
}

impl BlockHeat {
    pub fn new(context: &Context, function: &Function) -> BlockHeat {
        let cfg = Cfg::new(function);
        let (loops, cold) = (Loops::new(function, &cfg), cold_blocks(function, &cfg));
        let long: Vec<&Loop> = loops.all.iter().filter(|cycle| has_large_bound(function, cycle)).collect();
        let gain = |block: Block| {
            let is_in_long = is_application(context, function.method) && long.iter().any(|it| it.contains(&cfg, block));
            let depth = i32::from(loops.depth(block)) + i32::from(is_in_long);
            (!cold[block.index()]).then(|| per_loop(context, function.method) * depth)
        };
        let base = context.heat.methods.get(&function.method).copied().unwrap_or(0);
        let measured = context.measured.as_ref().and_then(|measured| measured.heat(function, &cfg));
        let limit = context.heat.limits.get(&function.method).copied().filter(|_| measured.is_none());
        let may_be_hot = limit.is_none() && (base >= HOT || !loops.all.is_empty());
        BlockHeat {
            chances: if may_be_hot { Odds::new(function).chances(&cfg, &loops, &cold) } else { Vec::new() },
            base,
            limit: limit.unwrap_or(i32::MAX),
            gains: function.blocks.keys().map(gain).collect(),
            measured,
        }
    }

    /// Returns a block's heat, or `None` if the block is cold.
    pub fn of(&self, block: Block) -> Option<i32> {
        let gain = self.gains[block.index()]?;
        Some(self.measured.as_ref().map_or(self.base + gain, |heats| heats[block.index()]))
    }

    /// Returns a block's heat as limited by the budget, for decisions about calls. Loops without calls are cheap to
    /// optimize, and use [`BlockHeat::of`].
    pub fn within_budget(&self, block: Block) -> Option<i32> {
        self.of(block).map(|heat| heat.min(self.limit))
    }

    /// Whether the loop calls anything outside its cold blocks.
    pub fn has_calls(&self, function: &Function, cycle: &Loop) -> bool {
        let usual = cycle.blocks.iter().filter(|&&block| self.of(block).is_some());
        usual.flat_map(|&block| &function[block].insts).any(|&value| function[value].op.is_call())
    }

    pub fn chance(&self, block: Block) -> f64 {
        self.chances.get(block.index()).copied().unwrap_or(1.0)
    }

    pub fn is_measured(&self) -> bool {
        self.measured.is_some()
    }

    pub fn is_in_loop(&self, block: Block) -> bool {
        self.gains[block.index()].is_some_and(|gain| gain > 0)
    }
}

fn has_large_bound(function: &Function, cycle: &Loop) -> bool {
    let Terminator::If { condition, .. } = function[cycle.header].terminator else { return false };
    let is_large = |&operand| match function.as_const(operand) {
        Some(Const::Int(bound)) => i64::from(bound) >= LARGE_BOUND,
        Some(Const::Long(bound)) => bound >= LARGE_BOUND,
        _ => false,
    };
    matches!(function[condition].op, Op::Compare(Cond::Lt | Cond::Le | Cond::Gt | Cond::Ge))
        && function[condition].args.iter().any(is_large)
}

pub fn is_application(context: &Context, method: MethodId) -> bool {
    context.universe[context.universe[method].owner].origin == Origin::Application
}

pub fn per_loop(context: &Context, method: MethodId) -> i32 {
    if is_application(context, method) { PER_APPLICATION_LOOP } else { PER_LOOP }
}

struct Edge {
    callee: MethodId,
    is_direct: bool,
    /// The heat that the call adds, or `None` if the call is in a cold block.
    gain: Option<i32>,
}

impl Heat {
    pub fn new(context: &Context, bodies: &Bodies) -> Heat {
        let edges: FxHashMap<MethodId, Vec<Edge>> =
            bodies.par_iter().map(|(&method, body)| (method, edges(context, body))).collect();
        let mut heat = Heat::default();
        for edge in edges.values().flatten() {
            *heat.calls.entry(edge.callee).or_default() += if edge.is_direct { 1 } else { 2 };
        }
        let mut pending: Vec<MethodId> = bodies.keys().copied().collect();
        while let Some(caller) = pending.pop() {
            let base = heat.methods.get(&caller).copied().unwrap_or(0);
            for edge in edges.get(&caller).into_iter().flatten() {
                let known = heat.methods.entry(edge.callee).or_default();
                // A recursive call adds heat once, and not in each iteration of this loop.
                let base = if edge.callee == caller { 0 } else { base };
                if let Some(passed) = edge.gain.map(|gain| (base + gain).min(MAX)).filter(|passed| passed > known) {
                    *known = passed;
                    pending.push(edge.callee);
                }
            }
        }
        heat.keep_within_budget(context, bodies);
        heat
    }

    fn keep_within_budget(&mut self, context: &Context, bodies: &Bodies) {
        let total: usize = bodies.keys().filter_map(|&method| context.cost(method)).sum();
        let mut of_library = [HOT_BUDGET, WARM_BUDGET].map(|(fixed, fraction)| fixed + total / fraction);
        if total <= of_library[0] {
            return;
        }
        let (mut of_application, after_foremost) = (of_library, of_library[0] - total / FOREMOST_SHARE);
        for method in ranking::by_frequency(context, bodies) {
            let [hot, warm] = if is_application(context, method) { &mut of_application } else { &mut of_library };
            if *hot == 0 {
                self.limits.insert(method, if *warm > 0 { WARM } else { WARM - 1 });
            }
            let Some(heat) = self.methods.get_mut(&method).filter(|heat| **heat > 0) else { continue };
            let size = context.cost(method).unwrap_or(0);
            *heat = if *hot > 0 { *heat } else { (*heat).min(if *warm > 0 { WARM } else { 0 }) };
            self.foremost.extend((*hot > after_foremost && *heat >= HOT).then_some(method));
            *hot = hot.saturating_sub(if *heat > WARM { size } else { 0 });
            *warm = warm.saturating_sub(size);
        }
    }

    pub fn is_foremost(&self, method: MethodId) -> bool {
        self.foremost.contains(&method)
    }

    pub fn has_one_call(&self, method: MethodId) -> bool {
        self.calls.get(&method).is_none_or(|&calls| calls <= 1)
    }
}

fn edges(context: &Context, function: &Function) -> Vec<Edge> {
    let heat = BlockHeat::new(context, function);
    let mut edges = Vec::new();
    for (block, data) in function.blocks.iter() {
        for inst in data.insts.iter().map(|&value| &function[value]) {
            let targets = targets(context, function, inst);
            let loss = PER_CALL * if targets.len() > FEW_TARGETS { 3 } else { 1 };
            edges.extend(targets.iter().map(|&callee| {
                let recursion = if callee == function.method { per_loop(context, callee) } else { 0 };
                let gain = heat.gains[block.index()].map(|gain| gain + recursion - loss);
                Edge { callee, is_direct: matches!(inst.op, Op::Call(_)), gain }
            }));
        }
    }
    edges
}

/// Returns the distinct methods that an instruction can call. In an open image, only those that it is likely to call.
pub fn targets(context: &Context, function: &Function, inst: &Inst) -> Vec<MethodId> {
    let mut targets = match inst.op {
        Op::Call(callee) => vec![callee],
        Op::CallVirtual(method) => {
            let likely = || context.likely(&context.world.likely, function, inst);
            let receivers = match context.world.open.is_some().then(likely) {
                Some(None) => Receivers::default(),
                Some(Some(likely)) if likely.len() <= World::FEW_RECEIVERS => likely.clone(),
                _ => context.receivers(&function[inst.args[0]].fact.classes, method),
            };
            receivers.iter().map(|receiver| receiver.1).collect()
        }
        _ => Vec::new(),
    };
    targets.sort_unstable();
    targets.dedup();
    targets
}
