//! Splits bytecode into spans, which are straight-line code with one list of exception handlers, and finds the locals
//! that are live at the start of each span.

use rimage_universe::{Code, Insn, Label};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// A set of local variable slots.
#[derive(Clone, PartialEq)]
pub struct Locals(SmallVec<[u64; 1]>);

impl Locals {
    fn none(code: &Code) -> Locals {
        Locals(smallvec![0; usize::from(code.max_locals).div_ceil(64)])
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.0[slot / 64] & 1 << (slot % 64) != 0
    }

    fn set(&mut self, slot: u16, live: bool) {
        let (word, bit) = (&mut self.0[usize::from(slot / 64)], 1 << (slot % 64));
        *word = if live { *word | bit } else { *word & !bit };
    }

    fn add_all(&mut self, other: &Locals) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }
}

pub struct Span {
    start: Label,
    pub end: Label,
    /// The number of edges that lead here. An exception handler counts as two, so that it is always treated as a merge.
    pub edges: u32,
    /// An index into [`Flow::handler_lists`], or `None` if an exception simply leaves the function.
    pub handlers: Option<usize>,
    pub live: Locals,
}

pub struct Flow {
    spans: Vec<Span>,
    /// Each list holds indices into [`Code::handlers`], in order of precedence.
    pub handler_lists: Vec<Vec<usize>>,
}

/// Returns an instruction's jump targets, and whether it can also fall through to the next instruction.
fn branches(insn: &Insn) -> (SmallVec<[Label; 2]>, bool) {
    match insn {
        Insn::IfZero(_, _, target) | Insn::If(_, _, target) => (smallvec![*target], true),
        Insn::Goto(target) => (smallvec![*target], false),
        Insn::Switch { cases, default } => (cases.iter().map(|case| case.1).chain([*default]).collect(), false),
        Insn::Return(_) | Insn::Throw | Insn::Fail { .. } => (smallvec![], false),
        _ => (smallvec![], true),
    }
}

impl Flow {
    pub fn new(code: &Code) -> Flow {
        let length = code.insns.len() as Label;
        let mut starts: Vec<Label> = vec![0, length];
        starts.extend(code.handlers.iter().flat_map(|handler| [handler.start, handler.end, handler.target]));
        for (insn, next) in code.insns.iter().zip(1..) {
            let (targets, continues) = branches(insn);
            if !(targets.is_empty() && continues) {
                starts.extend(targets.into_iter().chain([next]));
            }
        }
        starts.sort_unstable();
        starts.dedup();

        let mut flow = Flow { spans: Vec::new(), handler_lists: Vec::new() };
        let mut known_lists: FxHashMap<Vec<usize>, usize> = FxHashMap::default();
        for (&start, &end) in starts.iter().zip(&starts[1..]) {
            let covers = |&index: &usize| (code.handlers[index].start..code.handlers[index].end).contains(&start);
            let list: Vec<usize> = (0..code.handlers.len()).filter(covers).collect();
            let handlers = (code.synchronized || !list.is_empty()).then(|| {
                *known_lists.entry(list).or_insert_with_key(|list| {
                    flow.handler_lists.push(list.clone());
                    flow.handler_lists.len() - 1
                })
            });
            flow.spans.push(Span { start, end, edges: (start == 0).into(), handlers, live: Locals::none(code) });
        }
        let successors: Vec<SmallVec<[usize; 2]>> = flow.spans.iter().map(|span| flow.successors(code, span)).collect();
        for &successor in successors.iter().flatten() {
            flow.spans[successor].edges += 1;
        }
        for handler in &code.handlers {
            let index = flow.index(handler.target);
            flow.spans[index].edges += 2;
        }
        flow.find_live_locals(code, &successors);
        flow
    }

    pub fn span(&self, start: Label) -> &Span {
        &self.spans[self.index(start)]
    }

    pub fn live_at_handlers(&self, code: &Code, list: usize) -> Locals {
        let mut live = Locals::none(code);
        for &handler in &self.handler_lists[list] {
            live.add_all(&self.span(code.handlers[handler].target).live);
        }
        live
    }

    fn index(&self, start: Label) -> usize {
        self.spans.partition_point(|span| span.start < start)
    }

    fn successors(&self, code: &Code, span: &Span) -> SmallVec<[usize; 2]> {
        let (targets, continues) = branches(&code.insns[span.end as usize - 1]);
        let next = (continues && (span.end as usize) < code.insns.len()).then_some(span.end);
        targets.into_iter().chain(next).map(|label| self.index(label)).collect()
    }

    fn find_live_locals(&mut self, code: &Code, successors: &[SmallVec<[usize; 2]>]) {
        let mut changed = self.spans.iter().any(|span| span.edges > 1);
        while std::mem::take(&mut changed) {
            for index in (0..self.spans.len()).rev() {
                let span = &self.spans[index];
                let mut live = Locals::none(code);
                successors[index].iter().for_each(|&successor| live.add_all(&self.spans[successor].live));
                for insn in code.insns[span.start as usize..span.end as usize].iter().rev() {
                    match *insn {
                        Insn::Load(_, slot) | Insn::Increment(slot, _) => live.set(slot, true),
                        Insn::Store(_, slot) => live.set(slot, false),
                        _ => {}
                    }
                }
                if let Some(list) = span.handlers {
                    live.add_all(&self.live_at_handlers(code, list));
                }
                changed |= live != span.live;
                self.spans[index].live = live;
            }
        }
    }
}
