//! Orders the methods by their estimated frequency, without a profile.
//!
//! The estimate guesses the odds of each branch from its test, and assumes that a loop repeats a fixed number of times
//! and that a virtual call goes to each target equally often. A method of the application sums up its calls, but for
//! those that close a cycle. One of the class library takes its likeliest path from the application, on which no loop
//! makes up for more than the branches before it: the library's loops are short or rare, and the rest of the library
//! then has no say.
//!
//! Only sums, products and quotients are used, so every build machine gets the same order.

use std::collections::BinaryHeap;

use cranelift_entity::EntityRef;
use rayon::prelude::*;
use rimage_analysis::Program;
use rimage_ir::{Cfg, Function, Loops};
use rimage_universe::MethodId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cold::cold_blocks;
use crate::context::{Bodies, Context};
use crate::heat::{is_application, per_loop, targets};
use crate::odds::Odds;

/// A method's frequency is capped at this, or the methods under a deep nest of loops would outrank all others.
const MAX_FREQUENCY: f64 = 1e6;
/// Loops that are nested more deeply than this do not raise the estimate further.
const MAX_DEPTH: u8 = 3;
/// What remains of a frequency after a call within the class library.
const PER_CALL: f64 = 0.9;

type Calls = FxHashMap<MethodId, Vec<(MethodId, f64)>>;

/// Returns the methods with the most frequent first. Those that only cold code calls come last.
pub fn by_frequency(context: &Context, bodies: &Bodies) -> Vec<MethodId> {
    let calls: Calls = bodies.par_iter().map(|(&method, body)| (method, calls(context, body))).collect();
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
    follow_into_library(context, &calls, &mut frequencies);
    let frequency = |method: &MethodId| frequencies.get(method).copied().unwrap_or(0.0);
    let mut methods: Vec<MethodId> = bodies.keys().copied().collect();
    methods.sort_by(|a, b| frequency(b).total_cmp(&frequency(a)));
    methods
}

/// Replaces the frequencies of the class library's methods, with Dijkstra's algorithm.
fn follow_into_library(context: &Context, calls: &Calls, frequencies: &mut FxHashMap<MethodId, f64>) {
    // The bits of positive numbers are ordered as the numbers are.
    let mut pending = BinaryHeap::from(Program::ROOTS.map(|root| (1f64.to_bits(), context.universe.helper(root))));
    frequencies.retain(|&method, _| is_application(context, method));
    for (caller, frequency) in frequencies.iter() {
        let callees = calls.get(caller).into_iter().flatten();
        pending.extend(callees.map(|&(callee, times)| ((frequency.min(MAX_FREQUENCY) * times).to_bits(), callee)));
    }
    while let Some((bits, method)) = pending.pop() {
        if !is_application(context, method) && !frequencies.contains_key(&method) {
            frequencies.insert(method, f64::from_bits(bits));
            let callees = calls.get(&method).into_iter().flatten().filter(|call| !frequencies.contains_key(&call.0));
            pending.extend(
                callees.map(|&(callee, times)| ((f64::from_bits(bits) * times.min(1.0) * PER_CALL).to_bits(), callee)),
            );
        }
    }
}

/// Returns the call graph's methods in reverse postorder.
fn callers_first(roots: &[MethodId], calls: &Calls) -> Vec<MethodId> {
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
    let (chances, mut calls) = (Odds::new(function).chances(&cfg, &loops, &cold), Vec::new());
    for &block in cfg.order.iter().filter(|block| !cold[block.index()]) {
        let (chance, depth) = (chances[block.index()], loops.depth(block));
        let times = chance * f64::from(1 << (per_loop(context, function.method) * i32::from(depth.min(MAX_DEPTH))));
        for &value in &function[block].insts {
            let targets = targets(context, function, &function[value]);
            calls.extend(targets.iter().map(|&callee| (callee, times / targets.len() as f64)));
        }
    }
    calls.sort_by(|a, b| b.1.total_cmp(&a.1));
    calls
}
