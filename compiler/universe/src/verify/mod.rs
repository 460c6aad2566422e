//! Verifies the types in an application method by inference (JVMS 4.10.2), for every class file version.
//!
//! The verifier checks the kinds and depth of the stack, local variables, the assignability of arguments, fields,
//! results and array elements, the use of objects before their constructor, protected access, and the targets of
//! `invokespecial`.
//!
//! It does not read `StackMapTable`, so a wrong one is not an error. It erases unreachable code instead of checking it.
//! As on the JVM, any reference passes for an interface type.

mod instruction;
mod types;

use std::collections::{BTreeMap, BTreeSet};

use rimage_jdk::class;
use types::{Checked, Frame, Slot};

use crate::classfile::{Bytecode, Op};
use crate::*;

/// Bounds on the work. A frame is kept for each jump target and merged along each edge, so a short method could
/// otherwise exhaust memory or time.
const MAX_SLOTS_KEPT: usize = 1 << 24;
const MAX_SLOTS_MERGED: usize = 1 << 29;

struct Verifier<'a> {
    universe: &'a mut Universe,
    method: MethodId,
    class: ClassId,
    code: &'a Bytecode,
    /// The instruction being checked.
    label: Label,
    /// The frames at the entry and at the targets of jumps and handlers.
    frames: BTreeMap<Label, Frame>,
    pending: BTreeSet<Label>,
    slots_kept: usize,
    slots_merged: usize,
    /// The instructions that pass an object as a class that cannot be loaded. They are replaced by code that throws.
    unprovable: BTreeMap<Label, LinkError>,
}

/// Accepts the method or returns what is wrong. Afterwards `code` holds only instructions that passed the check.
pub(crate) fn check(universe: &mut Universe, method: MethodId, code: &mut Bytecode) -> Checked {
    let mut is_target = vec![false; code.ops.len()];
    code.ops.iter_mut().for_each(|op| op.for_each_label(|label| is_target[*label as usize] = true));
    code.handlers.iter().for_each(|catch| is_target[catch.target as usize] = true);

    let class = universe[method].owner;
    let (frames, pending, slots_kept, slots_merged, unprovable) = Default::default();
    let mut verifier =
        Verifier { universe, method, class, code, label: 0, frames, pending, slots_kept, slots_merged, unprovable };
    let mut is_reached = vec![false; code.ops.len()];
    verifier.run(&is_target, &mut is_reached).map_err(|cause| match code.lines.get(verifier.label as usize) {
        Some(line @ 1..) => format!("{cause} at line {line}"),
        _ => cause,
    })?;

    let mut unprovable = verifier.unprovable;
    for (label, op) in (0..).zip(&mut code.ops) {
        if let Some(error) = unprovable.remove(&label) {
            *op = Op::Plain(universe.fail(&error));
        } else if !is_reached[label as usize] {
            *op = Op::Plain(universe.fail(&Failure::Verify.because("unreachable code")));
        }
    }
    code.handlers.retain(|catch| is_reached[catch.target as usize]);
    Ok(())
}

impl Verifier<'_> {
    fn run(&mut self, is_target: &[bool], is_reached: &mut [bool]) -> Checked {
        for class in self.code.handlers.iter().filter_map(|catch| catch.class.as_ref()) {
            if !self.is_assignable(class, class!(Throwable)) {
                return Err("Catch type is not a subclass of Throwable".into());
            }
        }
        let entry = self.entry_frame()?;
        self.flow_to(0, &entry)?;
        while let Some(start) = self.pending.pop_first() {
            let mut frame = self.frames[&start].clone();
            for label in start.. {
                let op = self.code.ops.get(label as usize).ok_or("Falling off the end of the code")?;
                if label != start && is_target[label as usize] {
                    self.flow_to(label, &frame)?;
                    break;
                }
                (self.label, is_reached[label as usize]) = (label, true);
                self.flow_to_handlers(&frame)?;
                self.step(op, &mut frame)?;
                if frame.stack.len() > self.code.max_stack.into() {
                    return Err("Operand stack overflow".into());
                }
                if !op.falls_through() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn entry_frame(&self) -> Checked<Frame> {
        let method = &self.universe[self.method];
        let is_constructor = &*method.name == "<init>";
        let mut frame = Frame { locals: Vec::new(), stack: Vec::new(), this_is_uninitialized: is_constructor };
        if !method.is_static() {
            frame.push(if is_constructor { Slot::UninitializedThis } else { Slot::named(self.class_name()) });
        }
        method.params.iter().for_each(|param| frame.push(Slot::of(param)));
        if frame.stack.len() > self.code.max_locals.into() {
            return Err("Arguments can't fit into locals".into());
        }
        frame.locals = std::mem::take(&mut frame.stack);
        frame.locals.resize(self.code.max_locals.into(), Slot::Top);
        Ok(frame)
    }

    fn class_name(&self) -> &Name {
        &self.universe[self.class].name
    }

    fn flow_to(&mut self, target: Label, frame: &Frame) -> Checked {
        let slots = frame.locals.len() + frame.stack.len();
        self.slots_merged += slots;
        self.slots_kept += if self.frames.contains_key(&target) { 0 } else { slots };
        if self.slots_kept > MAX_SLOTS_KEPT || self.slots_merged > MAX_SLOTS_MERGED {
            return Err("Too many variables and branches to check".into());
        }
        let changed = match self.frames.get_mut(&target) {
            Some(known) => known.merge(frame)?,
            None => self.frames.insert(target, frame.clone()).is_none(),
        };
        self.pending.extend(changed.then_some(target));
        Ok(())
    }

    fn flow_to_handlers(&mut self, frame: &Frame) -> Checked {
        let label = self.label;
        for catch in self.code.handlers.iter().filter(|catch| (catch.start..catch.end).contains(&label)) {
            let stack = vec![Slot::named(catch.class.as_deref().unwrap_or(class!(Throwable)))];
            self.flow_to(catch.target, &Frame { locals: frame.locals.clone(), stack, ..*frame })?;
        }
        Ok(())
    }

    fn is_assignable(&mut self, from: &str, to: &str) -> bool {
        if from == to || to == class!(Object) {
            return true;
        }
        if let Some(wanted) = Type::reference(to).component() {
            return Type::reference(from).component().is_some_and(|given| match (given.storage, wanted.storage) {
                (Storage::Ref, Storage::Ref) => self.is_assignable(&given.name, &wanted.name),
                (given, wanted) => given == wanted,
            });
        }
        match (self.universe.load_reference(to), self.universe.load_reference(from)) {
            (Ok(to), Ok(from)) => self.universe.is_interface(to) || self.universe.is_subtype(from, to),
            // A value whose class cannot be loaded can only be null, or an array of nulls, since the last case rejects
            // all else.
            (Ok(to), Err(_)) => !from.starts_with('[') || self.universe.is_interface(to),
            (Err(_), Err(_)) if !from.starts_with('[') => true,
            (Err(error), _) => {
                self.unprovable.insert(self.label, error);
                true
            }
        }
    }
}
