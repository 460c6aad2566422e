//! Orders the methods by their estimated frequency, without a profile.
//!
//! The estimate assumes that all sides of a branch are equally likely, that a loop repeats a fixed number of times, and
//! that a virtual call goes to each target equally often. A call that closes a cycle is ignored. Only sums, products
//! and quotients are used, so every build machine gets the same order.

use cranelift_entity::EntityRef;
use rayon::prelude::*;
use rimage_analysis::Program;
use rimage_ir::{Block, Cfg, Function, Loops};
use rimage_universe::MethodId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cold::cold_blocks;
use crate::context::{Bodies, Context};
use crate::heat::{per_loop, targets};

/// A method's frequency is capped at this, or the methods under a deep nest of loops would outrank all others.
const MAX_FREQUENCY: f64 = 1e6;
/// Loops that are nested more deeply than this do not raise the estimate further.
const MAX_DEPTH: u8 = 3;

/// Returns the methods with the most frequent first. Those that only cold code calls come last.
pub fn by_frequency(context: &Context, bodies: &Bodies) -> Vec<MethodId> {
    let calls: FxHashMap<MethodId, Vec<(MethodId, f64)>> =
        bodies.par_iter().map(|(&method, body)| (method, calls(context, body))).collect();
    let roots = Program::ROOTS.map(|root| context.universe.helper(root));
    let mut frequencies: FxHashMap<MethodId, f64> = roots.iter().map(|&root| (root, 1.0)).collect();
    let mut done = FxHashSet::default();
    for caller in callers_first(&roots, &calls) {
        done.insert(caller);
        let frequency = frequencies.get(&caller).copied().unwrap_or(0.0).min(MAX_FREQUENCY);
        for &(callee, times) in calls[&caller].iter().filter(|call| !done.contains(&call.0)) {
            *frequencies.entry(callee).or_default() += frequency * times;
        }
    }
    let frequency = |method: &MethodId| frequencies.get(method).copied().unwrap_or(0.0);
    let mut methods: Vec<MethodId> = bodies.keys().copied().collect();
    methods.sort_by(|a, b| frequency(b).total_cmp(&frequency(a)));
    methods
}

/// Returns the call graph's methods in reverse postorder.
fn callers_first(roots: &[MethodId], calls: &FxHashMap<MethodId, Vec<(MethodId, f64)>>) -> Vec<MethodId> {
    let mut seen: FxHashSet<MethodId> = roots.iter().copied().collect();
    let (mut path, mut order): (Vec<_>, _) = (roots.iter().map(|&root| (root, 0)).collect(), Vec::new());
    while let Some((method, next)) = path.pop() {
        match calls[&method].get(next) {
            Some(&(callee, _)) => {
                path.push((method, next + 1));
                path.extend((calls.contains_key(&callee) && seen.insert(callee)).then_some((callee, 0)));
            }
            None => order.push(method),
        }
    }
    order.reverse();
    order
}

/// Returns each callee with the number of times that one run of the function calls it. The most frequent come first, so
/// that the depth-first search follows them first.
fn calls(context: &Context, function: &Function) -> Vec<(MethodId, f64)> {
    let cfg = Cfg::new(function);
    let (loops, cold) = (Loops::new(function, &cfg), cold_blocks(function, &cfg));
    let mut chances = vec![0.0; function.blocks.len()];
    chances[Function::ENTRY.index()] = 1.0;
    let mut calls = Vec::new();
    for &block in cfg.order.iter().filter(|block| !cold[block.index()]) {
        let (chance, depth) = (f64::min(chances[block.index()], 1.0), loops.depth(block));
        let next: Vec<Block> =
            function[block].terminator.successors().into_iter().filter(|next| !cold[next.index()]).collect();
        // Every loop is assumed to end, so its exit gets the block's whole probability and takes none from the loop's
        // body.
        let staying = next.iter().filter(|&&next| loops.depth(next) >= depth).count() as f64;
        for next in next {
            chances[next.index()] += if loops.depth(next) < depth { chance } else { chance / staying };
        }
        let times = chance * f64::from(1 << (per_loop(context, function.method) * i32::from(depth.min(MAX_DEPTH))));
        for &value in &function[block].insts {
            let targets = targets(context, function, &function[value]);
            calls.extend(targets.iter().map(|&callee| (callee, times / targets.len() as f64)));
        }
    }
    calls.sort_by(|a, b| b.1.total_cmp(&a.1));
    calls
}
