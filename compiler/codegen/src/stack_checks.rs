//! Chooses the methods that test for stack overflow: one on every cycle of calls, and one on every long chain of calls.
//!
//! The stack that the unchecked methods can use beyond the limit is then bounded, and the runtime leaves that much
//! space.

use rimage_analysis::Program;
use rimage_ir::Op;
use rimage_universe::{Helper, Mark, MethodId, Universe};
use rustc_hash::FxHashMap;

/// The most consecutive frames without a check.
const LONGEST_CHAIN: u32 = 16;
/// The most bytes that one argument of a call takes on the stack.
const ARGUMENT_SIZE: u32 = 8;

/// A call graph. Its nodes are the program's functions in order, followed by one node for each virtually called method.
pub(crate) struct StackChecks {
    nodes: FxHashMap<MethodId, usize>,
    callees: Vec<Vec<usize>>,
    is_checked: Vec<bool>,
    /// The nodes, ordered so that each comes after its unchecked callees.
    order: Vec<usize>,
    argument_bytes: Vec<u32>,
}

impl StackChecks {
    pub fn new(universe: &Universe, program: &Program) -> StackChecks {
        let nodes: FxHashMap<_, _> = program.functions.keys().copied().zip(0..).collect();
        let selectors: FxHashMap<_, _> = program.world.dispatch.keys().copied().zip(nodes.len()..).collect();
        let (mut callees, mut argument_bytes) = (Vec::new(), Vec::new());
        for function in program.functions.values() {
            let insts = || function.blocks.values().flat_map(|block| &block.insts).map(|&inst| &function[inst]);
            let called = insts().filter_map(|inst| match inst.op {
                Op::Call(method) => nodes.get(&method).copied(),
                Op::CallVirtual(method) => selectors.get(&method).copied(),
                _ => None,
            });
            callees.push(called.collect());
            argument_bytes.push(insts().map(|inst| inst.args.len() as u32 * ARGUMENT_SIZE).max().unwrap_or(0));
        }
        let targets = program.world.dispatch.values().map(|row| row.values().filter_map(|to| nodes.get(to).copied()));
        callees.extend(targets.map(Iterator::collect));

        let mut may_check: Vec<_> =
            program.functions.keys().map(|&it| !universe[it].marks.has(Mark::NoStackCheck)).collect();
        may_check.resize(callees.len(), false);
        // Any code may call a throwing helper implicitly, which could close a cycle, so those helpers always check.
        let helpers = Helper::ALL.iter().filter(|helper| helper.signature().0.ends_with("/Throw"));
        let mut helpers: Vec<_> = helpers.filter_map(|&helper| nodes.get(&universe.helper(helper)).copied()).collect();
        // So may the interpreter's call of an entry.
        let calls_entry =
            |function: &&rimage_ir::Function| function.insts.values().any(|it| matches!(it.op, Op::CallEntry(_)));
        helpers.extend(program.functions.values().filter(calls_entry).map(|function| nodes[&function.method]));
        let (is_checked, order) = choose(&callees, &may_check, &helpers);
        StackChecks { nodes, callees, is_checked, order, argument_bytes }
    }

    pub fn is_checked(&self, method: MethodId) -> bool {
        self.is_checked[self.nodes[&method]]
    }

    /// Returns the most stack that can be used between two checks, given the functions' frame sizes in order.
    pub fn slack(&self, frame_sizes: impl Iterator<Item = u32>) -> u32 {
        let mut frames: Vec<_> = frame_sizes.zip(&self.argument_bytes).map(|(frame, more)| frame + more).collect();
        frames.resize(self.callees.len(), 0);
        let mut depths = frames.clone();
        for &node in &self.order {
            let below = |&callee: &usize| if self.is_checked[callee] { frames[callee] } else { depths[callee] };
            depths[node] += self.callees[node].iter().map(below).max().unwrap_or(0);
        }
        depths.into_iter().max().unwrap_or(0)
    }
}

/// Returns which nodes to check, and an order in which each node follows its unchecked callees. It cuts cycles until
/// none is left, and then cuts the chains that are too long.
fn choose(callees: &[Vec<usize>], may_check: &[bool], always: &[usize]) -> (Vec<bool>, Vec<usize>) {
    let mut is_checked = vec![false; callees.len()];
    always.iter().for_each(|&node| is_checked[node] = may_check[node]);
    let order = loop {
        let (order, cycles) = walk(callees, &is_checked, may_check);
        if cycles.is_empty() {
            break order;
        }
        cycles.into_iter().for_each(|node| is_checked[node] = true);
    };
    let mut chains = vec![0; callees.len()];
    for &node in &order {
        let unchecked = callees[node].iter().filter(|&&callee| !is_checked[callee]);
        chains[node] = unchecked.map(|&callee| chains[callee]).max().unwrap_or(0) + u32::from(may_check[node]);
        is_checked[node] |= may_check[node] && chains[node] > LONGEST_CHAIN;
    }
    (is_checked, order)
}

/// Walks the graph depth first, without following calls of checked nodes. Returns the postorder, and one node that may
/// be checked on each cycle that it finds.
fn walk(callees: &[Vec<usize>], is_checked: &[bool], may_check: &[bool]) -> (Vec<usize>, Vec<usize>) {
    let (mut order, mut cycles) = (Vec::new(), Vec::new());
    let mut is_seen = vec![false; callees.len()];
    let mut depth_on_path = vec![None; callees.len()];
    for root in 0..callees.len() {
        let mut path = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(node) = next {
                if !std::mem::replace(&mut is_seen[node], true) {
                    depth_on_path[node] = Some(path.len());
                    path.push((node, callees[node].iter()));
                } else if let Some(depth) = depth_on_path[node] {
                    let cycle = std::iter::once(node).chain(path[depth..].iter().rev().map(|step| step.0));
                    cycles.extend(cycle.into_iter().find(|&member| may_check[member]));
                }
            }
            let Some((node, rest)) = path.last_mut() else { break };
            next = rest.copied().find(|&callee| !is_checked[callee]);
            if next.is_none() {
                depth_on_path[*node] = None;
                order.push(*node);
                path.pop();
            }
        }
    }
    (order, cycles)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checked(callees: &[Vec<usize>], exempt: &[usize]) -> Vec<usize> {
        let may_check: Vec<_> = (0..callees.len()).map(|node| !exempt.contains(&node)).collect();
        let (is_checked, _) = choose(callees, &may_check, &[]);
        (0..callees.len()).filter(|&node| is_checked[node]).collect()
    }

    #[test]
    fn each_cycle_gets_one_check() {
        assert_eq!(checked(&[vec![1, 3], vec![2], vec![1, 4], vec![3], vec![]], &[]), [1, 3]);
    }

    #[test]
    fn cycles_through_an_exempt_node_are_all_cut() {
        assert_eq!(checked(&[vec![1, 2], vec![3], vec![3], vec![0]], &[0, 3]), [1, 2]);
    }

    #[test]
    fn a_long_chain_is_cut() {
        let chain: Vec<Vec<usize>> = (0..40).map(|node| (node + 1..40).take(1).collect()).collect();
        assert_eq!(checked(&chain, &[]), [6, 23]);
    }
}
