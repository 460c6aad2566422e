//! Orders the methods by how often they are likely to run, without a profile.
//!
//! Each branch is even, a loop repeats a fixed number of times, and a virtual call goes to each target alike. A call
//! that closes a cycle is left out. Only sums, products and quotients are used, so every host gets the same order.

use cranelift_entity::EntityRef;
use rayon::prelude::*;
use rimage_analysis::Program;
use rimage_ir::{Block, Cfg, Function, Loops};
use rimage_universe::MethodId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cold::cold_blocks;
use crate::context::{Bodies, Context};
use crate::heat::{per_loop, targets};

/// A method is taken to run no more often than this, or whatever lies beneath a deep nest would outrank all else.
const MAX_FREQUENCY: f64 = 1e6;
/// Deeper loops are no likelier to be long.
const MAX_DEPTH: u8 = 3;

/// The likeliest first. Those that only cold code calls come last.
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

/// Reverse postorder.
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

/// Each callee with how often one run of the function calls it, the likeliest first, so that the search follows those.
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
        // A loop is sure to be left, and its exit takes nothing from its body.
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
