//! The Java call stack. Frames live in a vector, so deep Java recursion uses none of the host's stack.

use rimage_ir::Const;
use rimage_universe::{ClassId, Mark, MethodId, Universe};

use crate::abort::{Outcome, abort};
use crate::body::{Address, Bodies, Body};
use crate::sites::{Position, Site, Sites};

/// Code that recurses deeper is left to run time, where the real stack decides whether it overflows.
const MAX_FRAMES: usize = 2_000;

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    method: MethodId,
    /// The index of the frame's first register.
    pub base: usize,
    /// The step that the frame is running. In a caller's frame, this is the call.
    pub address: Address,
    /// The site of the frames below this one, cached once it has been computed.
    callers: Option<Site>,
}

#[derive(Default)]
pub struct Stack {
    /// The interpreter works on a copy of the innermost frame, and writes its address back before any operation that
    /// can call, allocate or fail.
    pub(crate) frames: Vec<Frame>,
    pub(crate) registers: Vec<Const>,
    pub(crate) bodies: Bodies,
    pub sites: Sites,
}

impl Stack {
    #[inline]
    pub(crate) fn push(&mut self, method: MethodId, body: Body, args: &[Const]) -> Outcome<Frame> {
        if self.frames.len() == MAX_FRAMES {
            return abort("it recurses too deeply");
        }
        let frame = Frame { method, base: self.registers.len(), address: body.entry, callers: None };
        self.registers.extend_from_slice(args);
        self.registers.extend_from_slice(&self.bodies.constants[body.constants.0 as usize..body.constants.1 as usize]);
        self.registers.resize(frame.base + body.registers as usize, Const::Null);
        self.frames.push(frame);
        Ok(frame)
    }

    /// Pops the innermost frame and returns its caller, unless the caller is among the outermost `floor` frames.
    #[inline]
    pub(crate) fn pop(&mut self, floor: usize) -> Option<Frame> {
        let frame = self.frames.pop()?;
        self.registers.truncate(frame.base);
        self.frames[floor..].last().copied()
    }

    /// Stores the result of the frame's current step, and advances the frame to the next step.
    #[inline]
    pub(crate) fn finish_step(&mut self, frame: &mut Frame, value: Const) {
        self.registers[frame.base + self.bodies.steps[frame.address as usize].result as usize] = value;
        frame.address += 1;
    }

    /// Searches the frames `floor..top` for the innermost handler. Returns the frame's index and its landing block.
    pub(crate) fn find_handler(&self, floor: usize, top: usize) -> Option<(usize, Address)> {
        (floor..top).rev().find_map(|at| Some((at, self.bodies.steps[self.frames[at].address as usize].landing?)))
    }

    /// Pops the frames above a handler, and returns the handler's frame at its landing block.
    pub(crate) fn unwind_to(&mut self, (index, address): (usize, Address)) -> Frame {
        self.registers.truncate(self.frames[index + 1].base);
        self.frames.truncate(index + 1);
        Frame { address, ..self.frames[index] }
    }

    /// Empties the stack after an abort, and returns the trace that it had.
    pub fn clear(&mut self, universe: &Universe) -> String {
        let trace = self.trace(universe);
        self.frames.clear();
        self.registers.clear();
        trace
    }

    /// The position of each frame, innermost first.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.frames.iter().rev().map(|frame| (frame.method, self.bodies.steps[frame.address as usize].line))
    }

    /// The method of the innermost frame, and its registers. These begin with its arguments.
    pub fn innermost(&self) -> Option<(MethodId, &[Const])> {
        self.frames.last().map(|frame| (frame.method, &self.registers[frame.base..]))
    }

    /// The class of each frame's method, innermost first.
    pub fn classes(&self, universe: &Universe) -> impl Iterator<Item = ClassId> {
        self.frames.iter().rev().map(|frame| universe[frame.method].owner)
    }

    /// The class that called the caller-sensitive method in the innermost frame.
    pub fn caller_class(&self, universe: &Universe) -> Option<ClassId> {
        let mut callers = self.frames.iter().rev().skip(1).map(|frame| &universe[frame.method]);
        callers.find(|method| !method.marks.has(Mark::Hidden)).map(|method| method.owner)
    }

    /// The current stack trace, as text.
    pub fn trace(&mut self, universe: &Universe) -> String {
        let site = self.site();
        self.sites.describe(universe, site)
    }

    /// The current stack trace. Only the frames that were pushed since the last call need to be visited.
    pub(crate) fn site(&mut self) -> Site {
        let known = self.frames.iter().rposition(|frame| frame.callers.is_some()).unwrap_or(0);
        self.frames[known..].iter_mut().fold(0, |callers, frame| {
            let position = (frame.method, self.bodies.steps[frame.address as usize].line);
            self.sites.at(position, *frame.callers.get_or_insert(callers))
        })
    }
}
