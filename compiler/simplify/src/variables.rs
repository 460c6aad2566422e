//! Builds SSA form for variables that several blocks assign, by adding block parameters where their values meet.
//!
//! A lookup walks backwards through single predecessors until it finds an assignment or a merge. At a merge it adds a
//! parameter, whose arguments are looked up in the same way at the end. `tidy` removes the redundant parameters.

use rimage_ir::{Args, Block, BlockData, Cfg, Function, Terminator, Value};
use rustc_hash::FxHashMap;

/// A variable is identified by a value, whose kind and fact hold for all its assignments. All definitions must be made
/// before the first lookup.
pub struct Variables {
    cfg: Cfg,
    at_exit: FxHashMap<(Value, Block), Value>,
    at_entry: FxHashMap<(Value, Block), Value>,
    /// The variable and the block of each new parameter, in the order of creation.
    params: Vec<(Value, Block)>,
}

impl Variables {
    /// Splits edges so that only jumps lead to a block with several predecessors.
    pub fn new(function: &mut Function) -> Variables {
        let cfg = Cfg::new(function);
        for &block in &cfg.order {
            let mut terminator = std::mem::take(&mut function[block].terminator);
            if !matches!(terminator, Terminator::Jump(..)) {
                terminator.map_successors(|target| match cfg.predecessors(target) {
                    [_] => target,
                    _ => function
                        .blocks
                        .push(BlockData { terminator: Terminator::Jump(target, Args::new()), ..Default::default() }),
                });
            }
            function[block].terminator = terminator;
        }
        Variables {
            cfg: Cfg::new(function),
            at_exit: FxHashMap::default(),
            at_entry: FxHashMap::default(),
            params: Vec::new(),
        }
    }

    /// The reachable blocks in reverse postorder.
    pub fn blocks(&self) -> Vec<Block> {
        self.cfg.order.clone()
    }

    /// Records an assignment. The last assignment in a block replaces earlier ones.
    pub fn define(&mut self, variable: Value, block: Block, value: Value) {
        self.at_exit.insert((variable, block), value);
    }

    /// Returns the variable's value at the start of the block. Every path to the block must assign the variable.
    pub fn on_entry(&mut self, function: &mut Function, variable: Value, block: Block) -> Value {
        let mut current = block;
        let value = loop {
            if let Some(&value) = self.at_entry.get(&(variable, current)) {
                break value;
            }
            match *self.cfg.predecessors(current) {
                [] => panic!("{variable} is not assigned on every path to {block}"),
                [only] => match self.at_exit.get(&(variable, only)) {
                    Some(&value) => break value,
                    None => current = only,
                },
                _ => {
                    let param = function.add_param(current, function.kind(variable));
                    function[param].fact = function[variable].fact.clone();
                    self.at_entry.insert((variable, current), param);
                    self.params.push((variable, current));
                }
            }
        };
        self.at_entry.insert((variable, block), value);
        value
    }

    /// Adds the arguments for the new parameters to the jumps, which may create further parameters.
    pub fn finish(mut self, function: &mut Function) {
        let mut next = 0;
        while let Some(&(variable, block)) = self.params.get(next) {
            for from in self.cfg.predecessors(block).to_vec() {
                let assigned = self.at_exit.get(&(variable, from)).copied();
                let value = assigned.unwrap_or_else(|| self.on_entry(function, variable, from));
                if let Terminator::Jump(_, args) = &mut function[from].terminator {
                    args.push(value);
                }
            }
            next += 1;
        }
    }
}
