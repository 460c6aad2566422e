//! Inlines `jsr` subroutines, which class files before version 51 may use for `finally`.
//!
//! Each call gets its own copy of the subroutine. `jsr` becomes a pushed null, which stands for the return address,
//! and a jump; `ret` becomes a jump to the instruction after the call. An instruction that several active routines
//! can reach belongs to the outermost, which is how a jump or an exception leaves a subroutine without `ret`.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;

use crate::prelude::*;
use crate::{Bytecode, Catch, Kind, Label, Op, Plain};

/// Each level of nested subroutines multiplies the code, so a short method could otherwise exhaust memory.
const MAX_INSTRUCTIONS: usize = 1 << 20;

/// One copy of a subroutine, or the method's main body.
struct Instance {
    entry: Label,
    /// The instructions that the routine can reach without a call.
    reach: Rc<[bool]>,
    /// The calling instance, and the label of its `jsr`.
    caller: Option<(usize, Label)>,
}

struct Inliner<'a> {
    old: &'a Bytecode,
    instances: Vec<Instance>,
    reaches: BTreeMap<Label, Rc<[bool]>>,
    new: Bytecode,
    /// Until all instances are copied, each jump in `new` holds an index into this list of instance and old label.
    targets: Vec<(usize, Label)>,
    placed: BTreeMap<(usize, Label), Label>,
}

pub(crate) fn inline(old: Bytecode) -> Result<Bytecode, String> {
    if !old.ops.iter().any(|op| matches!(op, Op::Jsr(_) | Op::Ret(_))) {
        return Ok(old);
    }
    let new = Bytecode { ops: Vec::new(), lines: Vec::new(), offsets: Vec::new(), handlers: Vec::new(), ..old };
    let (reaches, placed) = Default::default();
    let mut inliner = Inliner { old: &old, instances: Vec::new(), reaches, new, targets: Vec::new(), placed };
    inliner.instantiate(0, None)?;
    let mut next = 0;
    while next < inliner.instances.len() {
        inliner.copy(next)?;
        if inliner.new.ops.len() > MAX_INSTRUCTIONS {
            return Err("Subroutines are nested too deeply".into());
        }
        next += 1;
    }
    let Inliner { mut new, targets, placed, .. } = inliner;
    let resolve = |label: &mut Label| *label = placed[&targets[*label as usize]];
    new.ops.iter_mut().for_each(|op| op.for_each_label(resolve));
    new.handlers.iter_mut().for_each(|handler| resolve(&mut handler.target));
    Ok(new)
}

impl Inliner<'_> {
    fn instantiate(&mut self, entry: Label, caller: Option<(usize, Label)>) -> Result<usize, String> {
        if caller.is_some_and(|(caller, _)| self.active(caller).any(|outer| self.instances[outer].entry == entry)) {
            return Err("Recursive call to jsr entry".into());
        }
        if !self.reaches.contains_key(&entry) {
            self.reaches.insert(entry, reach(self.old, entry)?.into());
        }
        self.instances.push(Instance { entry, reach: self.reaches[&entry].clone(), caller });
        Ok(self.instances.len() - 1)
    }

    /// The instance and its callers, innermost first.
    fn active(&self, instance: usize) -> impl Iterator<Item = usize> {
        core::iter::successors(Some(instance), |&inner| self.instances[inner].caller.map(|(outer, _)| outer))
    }

    fn owner(&self, instance: usize, label: Label) -> Option<usize> {
        self.active(instance).filter(|&active| self.instances[active].reach[label as usize]).last()
    }

    /// Returns a provisional label for a jump. `label` must be reachable in `instance`.
    fn target(&mut self, instance: usize, label: Label) -> Label {
        self.targets.push((self.owner(instance, label).unwrap_or(instance), label));
        self.targets.len() as Label - 1
    }

    fn copy(&mut self, instance: usize) -> Result<(), String> {
        let old = self.old;
        let mut starts = Vec::with_capacity(old.ops.len() + 1);
        for (label, op) in (0..).zip(&old.ops) {
            starts.push(self.new.ops.len() as Label);
            if self.owner(instance, label) == Some(instance) {
                self.placed.insert((instance, label), self.new.ops.len() as Label);
                self.copy_op(instance, label, op)?;
                self.new.lines.resize(self.new.ops.len(), old.lines[label as usize]);
                self.new.offsets.resize(self.new.ops.len(), old.offsets[label as usize]);
            }
        }
        starts.push(self.new.ops.len() as Label);
        for catch in &old.handlers {
            let (start, end) = (starts[catch.start as usize], starts[catch.end as usize]);
            if start < end {
                let target = self.target(instance, catch.target);
                self.new.handlers.push(Catch { start, end, target, class: catch.class.clone() });
            }
        }
        Ok(())
    }

    fn copy_op(&mut self, instance: usize, label: Label, op: &Op) -> Result<(), String> {
        match *op {
            Op::Jsr(entry) => {
                let callee = self.instantiate(entry, Some((instance, label)))?;
                self.new.ops.push(Op::Plain(Plain::Null));
                self.jump(callee, entry);
            }
            Op::Ret(slot) => {
                // A routine starts by storing its return address, and `ret` may use that of an outer routine.
                let stores_slot = |&active: &usize| {
                    let first = &self.old.ops[self.instances[active].entry as usize];
                    matches!(first, Op::Plain(Plain::Store(Kind::Ref, stored)) if *stored == slot)
                };
                let returning = self.active(instance).find(stores_slot).unwrap_or(instance);
                let (caller, call) = self.instances[returning].caller.ok_or("Illegal return from subroutine")?;
                self.jump(caller, call + 1);
            }
            _ => {
                let mut op = op.clone();
                op.for_each_label(|target| *target = self.target(instance, *target));
                let leaves_copy = op.falls_through() && self.owner(instance, label + 1) != Some(instance);
                self.new.ops.push(op);
                if leaves_copy {
                    self.jump(instance, label + 1);
                }
            }
        }
        Ok(())
    }

    fn jump(&mut self, instance: usize, label: Label) {
        let target = self.target(instance, label);
        self.new.ops.push(Op::Plain(Plain::Goto(target)));
    }
}

fn reach(code: &Bytecode, entry: Label) -> Result<Vec<bool>, String> {
    let mut reached = vec![false; code.ops.len()];
    let mut pending = vec![entry];
    while let Some(label) = pending.pop() {
        let op = code.ops.get(label as usize).ok_or("Falling off the end of the code")?;
        if core::mem::replace(&mut reached[label as usize], true) {
            continue;
        }
        if !matches!(op, Op::Jsr(_)) {
            pending.extend(op.targets());
        }
        pending.extend(op.falls_through().then_some(label + 1));
        let covering = code.handlers.iter().filter(|catch| (catch.start..catch.end).contains(&label));
        pending.extend(covering.map(|catch| catch.target));
    }
    Ok(reached)
}
