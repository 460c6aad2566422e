//! Prints Java stacks without running Java code: for a crash, and for a dump of all threads.

use core::ops::Range;

use rimage_abi::sites::Source;

use crate::Stream;
use crate::report::{FATAL_EXIT_CODE, Line};
use crate::runtime::{Runtime, runtime};
use crate::stack::{Code, Segment};
use crate::threads::{Locked, Thread};

const MOST_FRAMES: usize = 256;
const DUMPER_STACK: usize = 64 << 10;

/// `push rbp; mov rbp, rsp` or `stp x29, x30, [sp, -16]!`, with which each method saves its caller's frame.
const PROLOGUE: [u8; 4] =
    if cfg!(target_arch = "x86_64") { [0x55, 0x48, 0x89, 0xe5] } else { [0xfd, 0x7b, 0xbf, 0xa9] };

/// Where a signal or an exception found a thread.
#[derive(Clone, Copy)]
pub struct Interruption {
    pub pc: usize,
    pub frame_pointer: usize,
}

/// Finds the method that contains `pc`. The tables describe only call sites, so this takes the nearest site with no
/// prologue between it and `pc`. The line stays unknown.
fn method_at(code: &Code, pc: usize) -> Option<Source<'static>> {
    let pc = u32::try_from(pc.checked_sub(code.start)?).ok()?;
    // This is a plain loop, because an adapter such as `find` would be unrolled and add 10 kB to every image.
    let mut offsets = code.tables.offsets();
    let mut before = None;
    let after = loop {
        match offsets.next()? {
            offset if offset > pc => break offset,
            offset => before = Some(offset),
        }
    };
    let is_in_same_method = |site: &u32| {
        // SAFETY: no offset lies beyond the site `after`, so these bytes are the image's code.
        let is_prologue = |offset| unsafe { *((code.start + offset as usize) as *const [u8; 4]) } == PROLOGUE;
        !(pc.min(*site)..pc.max(*site)).any(is_prologue)
    };
    let innermost = code.tables.site([before.unwrap_or(after), after].into_iter().find(is_in_same_method)?)?.position;
    let outermost = core::iter::successors(innermost, |position| code.tables.caller(position.scope)).last()?;
    Some(Source { line: 0, ..code.tables.source(outermost) })
}

/// # Safety
/// The thread's frames stand still.
unsafe fn print(runtime: &Runtime, stream: Stream, thread: &Thread, interruption: Option<Interruption>) {
    let name = thread.name.get().0;
    let name = name.split(|&byte| byte == 0).next().unwrap_or_default();
    Line::new(runtime.platform, stream).text("\"").bytes(name).text("\"").end();
    if let Some(source) = interruption.and_then(|at| method_at(&runtime.code, at.pc)) {
        Line::new(runtime.platform, stream).frame(&source).end();
    }
    let frame_pointer = interruption.map(|at| at.frame_pointer);
    let stack = thread.limit.get().saturating_sub(runtime.stack_margin())..thread.pinned.entry_frame.get();
    let interrupted = frame_pointer.filter(|pointer| stack.contains(pointer) && pointer.is_multiple_of(8)).unwrap_or(0);
    for segment @ Segment { exit_frame, .. } in thread.segments() {
        let segment = Segment { exit_frame: if exit_frame == 0 { interrupted } else { exit_frame }, ..segment };
        let tables = &runtime.code.tables;
        // SAFETY: the walk starts within the stack and only goes up it, as far as the entry.
        for frame in unsafe { runtime.code.frames(segment) }.take(MOST_FRAMES) {
            let innermost = tables.site(frame.return_offset).and_then(|site| site.position);
            for position in core::iter::successors(innermost, |position| tables.caller(position.scope)) {
                let source = tables.source(position);
                // A thread dump hides the runtime's own frames. A crash report shows them, since they may be at fault.
                if stream == Stream::Error || !source.class[0].starts_with(b"rimage.rt") {
                    Line::new(runtime.platform, stream).frame(&source).end();
                }
            }
        }
    }
}

/// If the faulting instruction is an implicit null check, returns the code that throws for it. That code is to be
/// called with the return address `pc + 1`.
///
/// # Safety
/// The runtime has started.
pub unsafe fn thrower_for_fault(pc: usize) -> Option<usize> {
    // SAFETY: the caller's contract.
    let runtime = unsafe { runtime() };
    let offset = u32::try_from(pc.checked_sub(runtime.code.start)? + 1).ok()?;
    runtime.code.tables.site(offset).map(|_| runtime.throws_null)
}

/// Prints the calling thread, which has crashed, and exits.
///
/// # Safety
/// The runtime has started, and the crashed code never resumes.
pub unsafe fn exit_after_crash(crash: Interruption) -> ! {
    // SAFETY: the caller's contract.
    unsafe {
        let runtime = runtime();
        if let Some(thread) = runtime.current_if_any() {
            Line::new(runtime.platform, Stream::Error).text("in thread ").flush();
            print(runtime, Stream::Error, thread, Some(crash));
        }
        runtime.platform.exit(FATAL_EXIT_CODE)
    }
}

/// Prints every thread on standard output. If the program can have several, a new thread does that asynchronously.
///
/// # Safety
/// The runtime has started. The caller is a signal handler, and describes what it has interrupted.
pub unsafe fn dump_threads(interruption: Interruption) {
    const TITLE: &str = "Full thread dump:\n";
    unsafe fn dump(_: usize, _: Range<usize>) {
        // SAFETY: the runtime has started.
        let runtime = unsafe { runtime() };
        let world = Locked::new(runtime, None);
        world.threads.stop(runtime, None);
        Line::new(runtime.platform, Stream::Output).text(TITLE).end();
        for thread in world.threads.iter().filter(|thread| thread.pinned.exit_frame.get() != 0) {
            // SAFETY: the world is stopped.
            unsafe { print(runtime, Stream::Output, thread, None) };
            Line::new(runtime.platform, Stream::Output).end();
        }
    }

    // SAFETY: `dump` takes no argument and never asks for its own thread. Without polls there is just this thread,
    // which stands still in the handler.
    unsafe {
        let runtime = runtime();
        if runtime.has_polls {
            // A handler can neither take the lock nor wait for its own thread to stop.
            runtime.platform.spawn_from_handler(DUMPER_STACK, dump, 0);
        } else if let Some(thread) = runtime.current_if_any() {
            Line::new(runtime.platform, Stream::Output).text(TITLE).end();
            print(runtime, Stream::Output, thread, Some(interruption));
            Line::new(runtime.platform, Stream::Output).end();
        }
    }
}
