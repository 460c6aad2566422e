//! Profile-guided optimization. A profile describes each body as the analysis left it, and its counts are attached to
//! that body's blocks.
//!
//! A profile only guides choices between equivalent code, so a wrong profile can cost only speed and size.

mod file;
mod instrument;

use cranelift_entity::EntityRef;
use rayon::prelude::*;
use rimage_ir::{Block, Cfg, Function, Op, Terminator};
use rimage_simplify::{expand, negated};
use rimage_universe::{ClassId, Kind, MethodId};
use rustc_hash::FxHashMap;

use crate::context::{Bodies, Context};
use crate::guards;
use crate::heat::{HOT, VERY_HOT, WARM};
use crate::odds::Odds;
pub use file::Profile;
use file::{Counts, Key};
pub use instrument::instrument;

/// In each row, the most frequent blocks that together make up the given share of the work get the given heat.
const SHARES: [(f64, i32); 3] = [(0.90, VERY_HOT), (0.98, HOT), (0.998, WARM)];
/// A virtual call tests for at most `MAX_TESTS` classes, each of which has at least `TESTED_SHARE` of its receivers.
const MAX_TESTS: usize = 3;
const TESTED_SHARE: f32 = 0.15;
/// A branch that is taken less often than this is laid out with the cold code.
const RARE: f32 = 0.005;

pub struct Measured {
    /// How often each method in the profile was called.
    calls: FxHashMap<MethodId, u64>,
    /// For each row of [`SHARES`], the lowest count that a block with that heat has.
    thresholds: [f32; SHARES.len()],
}

impl Measured {
    /// Returns the heat of each block, or `None` if the profile does not know the method.
    pub fn heat(&self, function: &Function, cfg: &Cfg) -> Option<Vec<i32>> {
        let calls = *self.calls.get(&function.method)? as f32;
        let heat = |runs: f32| {
            let level = self.thresholds.iter().position(|&least| runs * calls >= least);
            // More frequent blocks get a little extra heat, so that within a level their calls are inlined first.
            level.map_or(0, |at| {
                SHARES[at].1 + ((runs * calls / self.thresholds[at]) as u64).max(1).ilog(4).min(3) as i32
            })
        };
        Some(runs(function, cfg).into_iter().map(heat).collect())
    }
}

/// Returns how often each block runs. A block that a pass has created is assumed to run as often as its immediate
/// dominator.
fn runs(function: &Function, cfg: &Cfg) -> Vec<f32> {
    let mut runs = vec![0.0; function.blocks.len()];
    for &block in &cfg.order {
        runs[block.index()] = function[block].runs.unwrap_or(cfg.idom(block).map_or(1.0, |above| runs[above.index()]));
    }
    runs
}

/// Gives every block of a profiled function a frequency, by which inlining then scales the callee's frequencies.
pub fn fill_gaps(function: &mut Function) {
    if function[Function::ENTRY].runs.is_some() {
        let runs = runs(function, &Cfg::new(function));
        function.blocks.values_mut().zip(runs).for_each(|(block, runs)| block.runs = Some(runs));
    }
}

/// Returns the virtual calls of a body in order, each as its block and its index in that block.
fn virtual_calls(function: &Function) -> Vec<(Block, usize)> {
    let positions = function.blocks.iter().flat_map(|(block, data)| (0..data.insts.len()).map(move |at| (block, at)));
    positions.filter(|&(block, at)| matches!(function[function[block].insts[at]].op, Op::CallVirtual(_))).collect()
}

pub fn apply(context: &Context, profile: &Profile, bodies: &mut Bodies) -> Measured {
    let counts_of = |(&method, body): (&MethodId, &Function)| {
        let counts = profile.methods.get(&Key::of(context.universe, body))?;
        let fits = counts.blocks.len() == body.blocks.len() && counts.calls.len() == virtual_calls(body).len();
        fits.then_some((method, counts))
    };
    let known: FxHashMap<MethodId, &Counts> = bodies.par_iter().filter_map(counts_of).collect();

    let blocks = known.iter().flat_map(|(method, counts)| counts.blocks.iter().zip(bodies[method].blocks.values()));
    let mut work: Vec<(u64, usize)> = blocks.map(|(&count, block)| (count, block.insts.len() + 1)).collect();
    work.sort_unstable_by(|a, b| b.cmp(a));
    let weight = |&(count, size): &(u64, usize)| count as f64 * size as f64;
    let total: f64 = work.iter().map(weight).sum();
    let thresholds = SHARES.map(|(share, _)| {
        let mut left = total * share;
        let last = work.iter().find(|&block| {
            left -= weight(block);
            left <= 0.0
        });
        last.map_or(1.0, |block| block.0.max(1) as f32)
    });

    bodies.par_iter_mut().for_each(|(method, body)| {
        if let Some(counts) = known.get(method).filter(|counts| counts.blocks[0] > 0) {
            annotate(context, body, counts, thresholds[SHARES.len() - 1]);
        }
    });
    Measured { calls: known.into_iter().map(|(method, counts)| (method, counts.blocks[0])).collect(), thresholds }
}

fn annotate(context: &Context, function: &mut Function, counts: &Counts, warm: f32) {
    for (block, &count) in function.blocks.values_mut().zip(&counts.blocks) {
        block.runs = Some(count as f32 / counts.blocks[0] as f32);
        block.cold |= count == 0;
    }
    // Later calls are expanded first, so that the earlier ones keep their blocks and indices.
    for ((block, index), seen) in virtual_calls(function).into_iter().zip(&counts.calls).rev() {
        let (call, total) = (&function[function[block].insts[index]], counts.blocks[block.index()] as f32);
        let (Op::CallVirtual(method), true) = (call.op, total >= warm) else { continue };
        let share = |&(class, _): &(ClassId, MethodId)| {
            seen.get(&context.universe.java_name(class)).map_or(0.0, |&count| count as f32 / total)
        };
        let receivers = context.receivers(&function[call.args[0]].fact.classes, method);
        let mut common: Vec<_> =
            receivers.iter().map(|it| (*it, share(it))).filter(|it| it.1 >= TESTED_SHARE).collect();
        common.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (tested, shares): (Vec<_>, Vec<f32>) = common.into_iter().take(MAX_TESTS).unzip();
        if shares.iter().sum::<f32>() >= 0.5 {
            expand(function, block, index, &guards::snippet(function, call, &tested, call.op, &shares));
        }
    }
    rimage_ir::tidy(function, context.universe);
}

/// Marks the rare side of each branch as cold, and puts the likelier side first, so that the back end falls through to
/// it.
pub fn arrange_branches(function: &mut Function, cfg: &Cfg) {
    let odds = Odds::new(function);
    let guess =
        |&block: &Block| function[block].terminator.successors().first().map_or(0.5, |&then| odds.of(block, then));
    for (&block, guess) in cfg.order.iter().zip(Vec::from_iter(cfg.order.iter().map(guess))) {
        let Terminator::If { condition, then, otherwise } = function[block].terminator else { continue };
        let total = function[block].runs.unwrap_or(0.0);
        let own = |side: Block| {
            function[side].runs.filter(|_| cfg.predecessors(side).len() == 1 && function[block].runs.is_some())
        };
        let (first, second) = match (own(then), own(otherwise)) {
            (None, None) => (guess as f32, 1.0 - guess as f32),
            (first, second) => {
                (first.unwrap_or(total - second.unwrap_or(0.0)), second.unwrap_or(total - first.unwrap_or(0.0)))
            }
        };
        let (rare, runs) = if first < second { (then, first) } else { (otherwise, second) };
        // The threshold is capped, because a loop's exit is rare for each iteration but not for each call of the
        // function.
        if own(rare).is_some() && runs < RARE * total.min(1.0) {
            function[rare].cold = true;
        }
        let inst = function[condition].clone();
        if let (Op::Compare(cond), true) = (inst.op, first < second)
            && !matches!(function.kind(inst.args[0]), Kind::Float | Kind::Double)
        {
            let condition = function.append(block, Op::Compare(negated(cond)), &inst.args, inst.kind, inst.pos);
            function[block].terminator = Terminator::If { condition, then: otherwise, otherwise: then };
        }
    }
}
