//! Walks Java frames by their frame pointers, and resumes one at its handler.
//!
//! On both ISAs a frame pointer points at the caller's frame pointer, with the return address above it.

use core::arch::asm;

use rimage_abi::sites::{Handler, Site, Tables};
use rimage_abi::thread::Thread;

use crate::heap::Visitor;
use crate::memory::Ref;

/// The image's compiled code.
#[derive(Clone, Copy)]
pub struct Code {
    pub start: usize,
    pub tables: Tables<'static>,
}

/// A frame that is waiting for a call to return.
#[derive(Clone, Copy)]
pub struct Frame {
    pointer: usize,
    pub return_offset: u32,
}

pub struct Frames {
    code: usize,
    /// The frame below the next one.
    callee: usize,
    entry: usize,
}

impl Code {
    /// The frames above `callee`, up to the one that entered Java.
    ///
    /// # Safety
    /// `callee` is a frame on the thread's stack, and every frame from there to the entry keeps a frame pointer and
    /// stays suspended while the result, or a frame that it gave, is in use.
    pub unsafe fn frames_above(&self, callee: usize, thread: &Thread) -> Frames {
        Frames { code: self.start, callee, entry: thread.entry_frame as usize }
    }

    pub fn update_roots(&self, frames: Frames, visit: Visitor) {
        // Recursion returns to the same site again and again.
        let mut last: (u32, Option<Site>) = (0, None);
        for frame in frames {
            if frame.return_offset != last.0 {
                last = (frame.return_offset, self.tables.site(frame.return_offset));
            }
            let Some(site) = &last.1 else { continue };
            self.tables.roots(site, |distance| {
                let slot = (frame.pointer - distance as usize) as *mut Ref;
                // SAFETY: the compiler recorded this slot of the suspended frame as holding a reference.
                unsafe { slot.write(visit(slot.read())) }
            });
        }
    }

    /// Continues at the nearest handler. Returns if there is none.
    ///
    /// # Safety
    /// The frames are the calling thread's, and no Rust frame below them has anything to drop.
    pub unsafe fn unwind(&self, frames: Frames, thread: *mut Thread, exception: Ref) {
        for frame in frames {
            if let Some(Handler { landing, frame_size }) =
                self.tables.site(frame.return_offset).and_then(|it| it.handler)
            {
                let (target, stack) = (self.start + landing as usize, frame.pointer - frame_size as usize);
                // SAFETY: a landing pad expects just these four registers, since a call with a handler preserves no
                // other. The caller vouches for the frames that are abandoned.
                unsafe {
                    #[cfg(target_arch = "x86_64")]
                    asm!("mov rbp, rsi", "mov rsp, rdi", "jmp rcx", in("rsi") frame.pointer, in("rdi") stack,
                        in("rcx") target, in("rax") u64::from(exception), in("r15") thread, options(noreturn));
                    #[cfg(target_arch = "aarch64")]
                    asm!("mov x29, x2", "mov sp, x3", "br x4", in("x2") frame.pointer, in("x3") stack,
                        in("x4") target, in("x0") u64::from(exception), in("x21") thread, options(noreturn));
                }
            }
        }
    }
}

impl Iterator for Frames {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        // SAFETY: by the contract of `frames_above`, this is a live frame record.
        let [pointer, return_address] = unsafe { (self.callee as *const [usize; 2]).read() };
        // The second test ends the walk of a stack that a crash has damaged.
        if pointer >= self.entry || pointer <= self.callee {
            return None;
        }
        self.callee = pointer;
        Some(Frame { pointer, return_offset: return_address.wrapping_sub(self.code) as u32 })
    }
}
