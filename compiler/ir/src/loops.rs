//! Finds natural loops. An irreducible cycle, which has several entries, is not a natural loop.

use cranelift_entity::EntityRef;

use crate::{Block, Cfg, Function};

pub struct Loop {
    pub header: Block,
    /// The loop's blocks in reverse postorder, including those of inner loops.
    pub blocks: Vec<Block>,
    pub is_innermost: bool,
}

pub struct Loops {
    /// Each loop comes after the loops that enclose it.
    pub all: Vec<Loop>,
    depths: Vec<u8>,
}

impl Loops {
    pub fn new(function: &Function, cfg: &Cfg) -> Loops {
        let mut all: Vec<Loop> = Vec::new();
        let mut depths = vec![0u8; function.blocks.len()];
        let mut latest: Vec<Option<usize>> = vec![None; function.blocks.len()];
        for &header in &cfg.order {
            let latches = cfg.predecessors(header).iter().filter(|&&latch| cfg.dominates(header, latch));
            let mut pending: Vec<Block> = latches.copied().collect();
            if pending.is_empty() {
                continue;
            }
            let this = Some(all.len());
            if let Some(outer) = std::mem::replace(&mut latest[header.index()], this) {
                all[outer].is_innermost = false;
            }
            let mut blocks = vec![header];
            while let Some(block) = pending.pop() {
                if std::mem::replace(&mut latest[block.index()], this) != this {
                    blocks.push(block);
                    pending.extend(cfg.predecessors(block));
                }
            }
            blocks.sort_unstable_by_key(|&block| cfg.rank(block));
            for block in &blocks {
                depths[block.index()] = depths[block.index()].saturating_add(1);
            }
            all.push(Loop { header, blocks, is_innermost: true });
        }
        Loops { all, depths }
    }

    /// Returns the number of loops that contain the block.
    pub fn depth(&self, block: Block) -> u8 {
        self.depths[block.index()]
    }
}

impl Loop {
    pub fn contains(&self, cfg: &Cfg, block: Block) -> bool {
        self.blocks.binary_search_by_key(&cfg.rank(block), |&member| cfg.rank(member)).is_ok()
    }
}
