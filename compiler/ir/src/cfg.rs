//! Block order, predecessors and dominators. A `Cfg` must be computed again once an edge is added.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use crate::{Block, Function};

const UNREACHED: u32 = u32::MAX;

#[derive(Clone)]
struct Node {
    /// The block's index in `order`.
    rank: u32,
    idom: Block,
    predecessors: SmallVec<[Block; 2]>,
    children: SmallVec<[Block; 2]>,
    /// The preorder numbers, in the dominator tree, of the blocks that this block dominates.
    subtree: std::ops::Range<u32>,
}

pub struct Cfg {
    /// The reachable blocks in reverse postorder.
    pub order: Vec<Block>,
    nodes: Vec<Node>,
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        let blank = Node {
            rank: UNREACHED,
            idom: Function::ENTRY,
            predecessors: SmallVec::new(),
            children: SmallVec::new(),
            subtree: 0..0,
        };
        let order = reverse_postorder(function);
        let mut nodes = vec![blank; function.blocks.len()];
        for (rank, &block) in order.iter().enumerate() {
            nodes[block.index()].rank = rank as u32;
            for successor in function[block].terminator.successors() {
                nodes[successor.index()].predecessors.push(block);
            }
        }
        let mut cfg = Cfg { order, nodes };
        cfg.find_dominators();
        cfg.number_subtrees();
        cfg
    }

    /// The reachable predecessors in reverse postorder, once for each edge.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.nodes[block.index()].predecessors
    }

    /// The predecessors that come before `block` in reverse postorder.
    pub fn advancing(&self, block: Block) -> impl Iterator<Item = Block> {
        self.predecessors(block).iter().copied().filter(move |&from| self.rank(from) < self.rank(block))
    }

    /// The predecessors that do not come before `block` in reverse postorder. Every cycle has such a retreating edge.
    pub fn retreating(&self, block: Block) -> impl Iterator<Item = Block> {
        self.predecessors(block).iter().copied().filter(move |&from| self.rank(from) >= self.rank(block))
    }

    /// Returns the immediate dominator, or `None` for the entry block.
    pub fn idom(&self, block: Block) -> Option<Block> {
        (block != Function::ENTRY).then(|| self.nodes[block.index()].idom)
    }

    /// Returns the blocks that `block` immediately dominates, in reverse postorder. A preorder walk of the tree
    /// therefore visits a block after all its predecessors, except those of retreating edges.
    pub fn children(&self, block: Block) -> &[Block] {
        &self.nodes[block.index()].children
    }

    /// Every block also dominates itself.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.nodes[dominator.index()].subtree.contains(&self.nodes[block.index()].subtree.start)
    }

    /// Returns the block's index in `order`.
    pub fn rank(&self, block: Block) -> u32 {
        self.nodes[block.index()].rank
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.rank(block) != UNREACHED
    }

    /// Computes immediate dominators with the iterative algorithm of Cooper, Harvey and Kennedy. A block's dominator is
    /// the nearest common dominator of its predecessors, and sweeps repeat until none changes. A graph without
    /// retreating edges needs one sweep.
    fn find_dominators(&mut self) {
        let mut first_sweep = true;
        loop {
            let mut again = false;
            for index in 1..self.order.len() {
                let block = self.order[index];
                let mut idom = self.predecessors(block)[0];
                for &predecessor in &self.predecessors(block)[1..] {
                    if first_sweep && self.rank(predecessor) >= index as u32 {
                        again = true;
                    } else {
                        idom = self.common_dominator(idom, predecessor);
                    }
                }
                again |= !first_sweep && self.nodes[block.index()].idom != idom;
                self.nodes[block.index()].idom = idom;
            }
            if !again {
                return;
            }
            first_sweep = false;
        }
    }

    fn common_dominator(&self, mut first: Block, mut second: Block) -> Block {
        while first != second {
            if self.rank(first) > self.rank(second) {
                first = self.nodes[first.index()].idom;
            } else {
                second = self.nodes[second.index()].idom;
            }
        }
        first
    }

    fn number_subtrees(&mut self) {
        let mut sizes = vec![1; self.nodes.len()];
        for &block in self.order[1..].iter().rev() {
            sizes[self.nodes[block.index()].idom.index()] += sizes[block.index()];
        }
        let mut next = vec![1; self.nodes.len()];
        self.nodes[Function::ENTRY.index()].subtree = 0..self.order.len() as u32;
        for &block in &self.order[1..] {
            let parent = self.nodes[block.index()].idom.index();
            let start = next[parent];
            next[parent] += sizes[block.index()];
            next[block.index()] = start + 1;
            self.nodes[block.index()].subtree = start..next[parent];
            self.nodes[parent].children.push(block);
        }
    }
}

/// Lists the reachable blocks. Where the graph allows several orders, a terminator's first successor comes first.
pub(crate) fn reverse_postorder(function: &Function) -> Vec<Block> {
    let mut seen = vec![false; function.blocks.len()];
    let mut order = Vec::with_capacity(function.blocks.len());
    let mut stack = vec![(Function::ENTRY, function[Function::ENTRY].terminator.successors())];
    while let Some((block, successors)) = stack.last_mut() {
        match successors.pop() {
            Some(next) if !std::mem::replace(&mut seen[next.index()], true) => {
                stack.push((next, function[next].terminator.successors()));
            }
            Some(_) => {}
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
