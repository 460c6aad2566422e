//! Decides where references are spilled to frame slots for the collector, and where they are reloaded.
//!
//! Invariant: a live reference is valid in a register, in its slot, or in both. A collection updates slots but not
//! registers. So every live reference is stored before a call, unless it already has been, and is reloaded at its next
//! use. A slow path does both within its cold block, which keeps them off the fast path.
//!
//! The planner works in three steps:
//!
//! 1. It walks the blocks in reverse postorder, choosing a state at each block's entry and tracking it through the
//!    block.
//! 2. It adds moves to each edge whose source state differs from its target's entry state.
//! 3. It assigns slots by greedy coloring.

use cranelift_entity::SecondaryMap;
use rimage_ir::{Block, Cfg, Function, Loops, Terminator, Value};
use rimage_universe::Kind;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::liveness::{Liveness, Numbering, Set};

/// How an instruction can cause a collection after which the function continues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Collects {
    #[default]
    Never,
    /// The instruction can collect on its usual path.
    InCall,
    /// The instruction can collect on a cold path that rejoins the usual one.
    InSlowPath,
    /// The instruction can collect only on the way to an exception handler in this function.
    InFailure,
}

pub(crate) type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Moves {
    pub loads: Values,
    pub stores: Values,
}

impl Moves {
    pub fn is_empty(&self) -> bool {
        self.loads.is_empty() && self.stores.is_empty()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Safepoint {
    /// The references that the collector must update.
    pub roots: Values,
    /// The references that the cold path stores before its call, and those that it reloads afterwards.
    pub saved: Values,
    pub restored: Values,
}

#[derive(Default)]
pub(crate) struct Spills {
    pub before: FxHashMap<Value, Moves>,
    pub before_terminator: FxHashMap<Block, Moves>,
    pub on_edge: FxHashMap<(Block, Block), Moves>,
    pub safepoints: FxHashMap<Value, Safepoint>,
    /// The slot of each reference that is ever stored.
    pub slots: SecondaryMap<Value, Option<u32>>,
    pub slot_count: u32,
}

/// Where each live reference is valid.
#[derive(Clone, Default)]
struct State {
    in_register: Set,
    in_slot: Set,
}

/// The facts about a loop that decide the state at its header.
struct LoopSummary {
    collects: bool,
    has_hot_call: bool,
    hot_uses: Set,
}

struct Planner<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    collects: &'a SecondaryMap<Value, Collects>,
    references: &'a Numbering,
    live: Liveness<'a>,
    /// The references that are used before the next call, and so are worth keeping in a register.
    used_soon: Liveness<'a>,
    is_stored: Set,
    spills: Spills,
}

impl Spills {
    pub fn plan(function: &Function, cfg: &Cfg, loops: &Loops, collects: &SecondaryMap<Value, Collects>) -> Spills {
        if collects.values().all(|&how| how == Collects::Never) {
            return Spills::default();
        }
        let references = &Numbering::new(function, cfg, &[Kind::Ref]);
        let is_call = |inst| collects[inst] == Collects::InCall;
        let mut planner = Planner {
            function,
            cfg,
            collects,
            references,
            live: Liveness::new(function, cfg, references, None),
            used_soon: Liveness::new(function, cfg, references, Some(&is_call)),
            is_stored: references.empty_set(),
            spills: Spills::default(),
        };
        let summaries: FxHashMap<_, _> =
            loops.all.iter().map(|it| (it.header, planner.summarize(&it.blocks))).collect();
        let (mut entries, mut exits) = (SecondaryMap::new(), SecondaryMap::new());
        for &block in &cfg.order {
            entries[block] = planner.entry_state(block, &exits, summaries.get(&block));
            exits[block] = planner.plan_block(block, entries[block].clone(), loops.depth(block) > 0);
        }
        for &block in &cfg.order {
            for &predecessor in cfg.predecessors(block).iter().filter(|&&it| !is_handler(function, it, block)) {
                planner.plan_edge((predecessor, block), &exits[predecessor], &entries[block]);
            }
        }
        planner.assign_slots();
        planner.spills
    }
}

pub(crate) fn is_handler(function: &Function, predecessor: Block, block: Block) -> bool {
    matches!(function[predecessor].terminator, Terminator::Try { landing, .. } if landing == block)
}

impl Planner<'_> {
    fn values(&self, indices: impl Iterator<Item = usize>) -> Values {
        indices.map(|index| self.references.values[index]).collect()
    }

    fn summarize(&self, blocks: &[Block]) -> LoopSummary {
        let mut summary = LoopSummary { collects: false, has_hot_call: false, hot_uses: self.references.empty_set() };
        for data in blocks.iter().map(|&block| &self.function[block]) {
            summary.collects |= data.insts.iter().any(|&inst| self.collects[inst] != Collects::Never);
            if !data.cold {
                summary.has_hot_call |= data.insts.iter().any(|&inst| self.collects[inst] == Collects::InCall);
                summary
                    .hot_uses
                    .extend(data.insts.iter().flat_map(|&it| self.references.among(&self.function[it].args)));
            }
        }
        summary
    }

    /// Chooses where each live reference is at a block's entry. Any choice that keeps the invariant is correct, because
    /// moves on the edges make up the difference. This choice keeps moves off hot edges.
    fn entry_state(
        &self,
        block: Block,
        exits: &SecondaryMap<Block, State>,
        loop_summary: Option<&LoopSummary>,
    ) -> State {
        let live = &self.live.at_entry[block];
        let mut state = State { in_register: live.clone(), in_slot: live.clone() };
        let has_hot_edge = self.cfg.advancing(block).any(|it| !self.function[it].cold);
        for predecessor in self.cfg.advancing(block).filter(|&it| !has_hot_edge || !self.function[it].cold) {
            if is_handler(self.function, predecessor, block) {
                state.in_register.clear();
            } else {
                state.in_register.intersect_with(&exits[predecessor].in_register);
                state.in_slot.intersect_with(&exits[predecessor].in_slot);
            }
        }
        state.in_register.intersect_with(&self.used_soon.at_entry[block]);
        if let Some(summary) = loop_summary {
            if summary.collects {
                state.in_slot.clone_from(live);
            }
            state.in_register.clear();
            if !summary.has_hot_call {
                state.in_register.extend(live.intersection(&summary.hot_uses));
            }
        }
        state.in_register.extend(live.difference(&state.in_slot));
        state
    }

    fn load(&self, state: &mut State, operands: &[Value]) -> Values {
        self.values(self.references.among(operands).filter(|&index| !state.in_register.put(index)))
    }

    /// Plans the moves within a block, and returns the state at its end.
    fn plan_block(&mut self, block: Block, mut state: State, is_in_loop: bool) -> State {
        let data = &self.function[block];
        let (mut live_after, mut soon_after) = (Vec::new(), Vec::new());
        if data.insts.iter().any(|&inst| self.collects[inst] != Collects::Never) {
            for (liveness, sets) in [(&self.live, &mut live_after), (&self.used_soon, &mut soon_after)] {
                liveness.walk_back(block, |inst, set| {
                    sets.extend((self.collects[inst] != Collects::Never).then(|| set.clone()));
                });
            }
        }
        state.in_register.extend(self.references.among(&data.params));
        for &inst in &data.insts {
            let result = self.references.index(inst);
            let mut moves = Moves { loads: self.load(&mut state, &self.function[inst].args), stores: Values::new() };
            if self.collects[inst] != Collects::Never {
                let (mut roots, used_soon) =
                    live_after.pop().zip(soon_after.pop()).expect("each safepoint has its sets");
                result.into_iter().for_each(|result| roots.remove(result));
                // These are the roots that stay in registers along the usual path.
                let mut kept = self.references.empty_set();
                match (self.collects[inst], &data.terminator) {
                    (Collects::InFailure, &Terminator::Try { landing, .. }) => {
                        roots.clone_from(&self.live.at_entry[landing]);
                        if is_in_loop {
                            kept.clone_from(&roots);
                        }
                    }
                    (Collects::InSlowPath, _) => {
                        kept.extend(roots.intersection(&used_soon).filter(|&root| state.in_register[root]));
                        state.in_register.clone_from(&kept);
                    }
                    _ => state.in_register.clear(),
                }
                moves.stores = self.values(roots.difference(&kept).filter(|&root| !state.in_slot.put(root)));
                let safepoint = Safepoint {
                    roots: self.values(roots.ones()),
                    saved: self.values(kept.difference(&state.in_slot)),
                    restored: self.values(kept.ones().filter(|_| self.collects[inst] == Collects::InSlowPath)),
                };
                self.is_stored.union_with(&roots);
                self.spills.safepoints.insert(inst, safepoint);
            }
            state.in_register.extend(result);
            if !moves.is_empty() {
                self.spills.before.insert(inst, moves);
            }
        }
        let loads = self.load(&mut state, data.terminator.operands());
        if !loads.is_empty() {
            self.spills.before_terminator.insert(block, Moves { loads, stores: Values::new() });
        }
        state
    }

    fn plan_edge(&mut self, edge: (Block, Block), from: &State, to: &State) {
        let loads = self.values(to.in_register.difference(&from.in_register));
        let moves = Moves { loads, stores: self.values(to.in_slot.difference(&from.in_slot)) };
        self.is_stored.union_with(&to.in_slot);
        if !moves.is_empty() {
            self.spills.on_edge.insert(edge, moves);
        }
    }

    /// Assigns slots. Two references may share a slot unless one is live where the other is defined.
    fn assign_slots(&mut self) {
        let Planner { function, references, is_stored, spills, .. } = self;
        for &block in &self.cfg.order {
            let mut definitions = Vec::new();
            let is_wanted = |value| references.index(value).is_some_and(|index| is_stored[index]);
            let at_start = self.live.walk_back(block, |inst, live| {
                definitions.extend(is_wanted(inst).then(|| (inst, live.clone())));
            });
            let params = function[block].params.iter().filter(|&&param| is_wanted(param));
            definitions.extend(params.map(|&param| (param, at_start.clone())));
            for (value, live) in definitions.into_iter().rev() {
                let mut taken = Set::with_capacity(spills.slot_count as usize + 1);
                taken.extend(live.ones().filter_map(|it| Some(spills.slots[references.values[it]]? as usize)));
                let slot = taken.zeroes().next().expect("the set has a spare bit") as u32;
                spills.slots[value] = Some(slot);
                spills.slot_count = spills.slot_count.max(slot + 1);
            }
        }
    }
}
