//! Walks Java frames by their frame pointers, and resumes one at its handler.
//!
//! On both ISAs a frame pointer points at the caller's frame pointer, with the return address above it.

use core::arch::asm;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

use rimage_abi::sites::{Handler, Site, Tables};
use rimage_abi::thread::Thread;

use crate::heap::Visitor;
use crate::memory::{Memory, Ref};
use crate::unpaged::UNPAGED;

/// The image's compiled code.
#[derive(Clone, Copy)]
pub struct Code {
    pub start: usize,
    pub tables: Tables<'static>,
    pub memory: Memory,
}

/// The Java frames on one stack: those between the stub that left Java and the stub that entered it.
#[derive(Clone, Copy, Default)]
pub struct Segment {
    /// The frame of the stub that left Java, or zero if there are no Java frames.
    pub exit_frame: usize,
    pub entry_frame: usize,
    /// The offset to add to an address in the frames while those are copied out of their stack.
    pub displacement: usize,
    /// If C called these frames, the address of the older segment that called C. Otherwise zero.
    pub beneath: usize,
}

impl Segment {
    fn locate(self, address: usize) -> usize {
        if UNPAGED && address != 0 { address.wrapping_add(self.displacement) } else { address }
    }
}

/// A frame that is waiting for a call to return.
#[derive(Clone, Copy)]
pub struct Frame {
    pointer: usize,
    pub return_offset: u32,
}

pub struct Frames {
    code: usize,
    rest: Segment,
}

impl Code {
    /// Walks the frames, innermost first.
    ///
    /// # Safety
    /// The segment's frames stay suspended while the result, or a frame that it gave, is in use.
    pub unsafe fn frames(&self, segment: Segment) -> Frames {
        Frames { code: self.start, rest: segment }
    }

    /// # Safety
    /// The segment's frames are suspended, and no other thread looks at them.
    #[inline(never)]
    pub unsafe fn update_roots(&self, segment: Segment, visit: Visitor) {
        // The last lookup is cached, because recursive calls return to the same site again and again.
        let mut last: (u32, Option<Site>) = (0, None);
        // SAFETY: the caller's contract.
        for frame in unsafe { self.frames(segment) } {
            if frame.return_offset != last.0 {
                last = (frame.return_offset, self.tables.site(frame.return_offset));
            }
            let Some(site) = &last.1 else { continue };
            self.tables.roots(site, |distance| {
                let slot = (frame.pointer - distance as usize) as *mut u32;
                // SAFETY: the compiler recorded this slot of the suspended frame as holding a reference.
                unsafe { slot.write(self.memory.encode(visit(self.memory.decode(slot.read())))) }
            });
        }
    }

    /// Stores the code offsets that the frames return to, and returns their number.
    ///
    /// # Safety
    /// The segment's frames are suspended.
    pub unsafe fn backtrace(&self, segment: Segment, out: &mut [u32]) -> u32 {
        // SAFETY: the caller's contract.
        let frames = unsafe { self.frames(segment) };
        out.iter_mut().zip(frames).fold(0, |count, (element, frame)| {
            *element = frame.return_offset;
            count + 1
        })
    }

    /// Finds a call's handler through a cache, since decoding the tables is most of the cost of a throw.
    fn handler(&self, offset: u32) -> Option<Handler> {
        /// Each entry is a call's offset, the distance to its handler or zero, and the size of its frame.
        static RECENT: [AtomicU64; 64] = [const { AtomicU64::new(0) }; 64];
        let entry = &RECENT[(offset.wrapping_mul(0x9e37_79b9) >> 26) as usize];
        let known = entry.load(Relaxed);
        if (known >> 32) as u32 == offset {
            let distance = i32::from((known >> 16) as i16);
            return (distance != 0).then_some(Handler {
                landing: offset.wrapping_add_signed(distance),
                frame_size: (known as u16).into(),
            });
        }
        let handler = self.tables.site(offset).and_then(|site| site.handler);
        let short = |it: Handler| {
            let distance =
                i16::try_from(it.landing.wrapping_sub(offset) as i32).ok().filter(|&distance| distance != 0)?;
            Some(u64::from(distance as u16) << 16 | u64::from(u16::try_from(it.frame_size).ok()?))
        };
        handler.map_or(Some(0), short).inspect(|short| entry.store(u64::from(offset) << 32 | short, Relaxed));
        handler
    }

    /// Continues at the nearest handler. Returns if there is none.
    ///
    /// # Safety
    /// The segment is the calling thread's, and no Rust frame below it has anything to drop.
    pub unsafe fn unwind(&self, segment: Segment, thread: &Thread, exception: Ref) {
        // SAFETY: the frames wait for this call.
        for frame in unsafe { self.frames(Segment { beneath: 0, ..segment }) } {
            let Some(Handler { landing, frame_size }) = self.handler(frame.return_offset) else { continue };
            let (target, stack) = (self.start + landing as usize, frame.pointer - frame_size as usize);
            // SAFETY: a landing pad expects just these four registers, since a call with a handler preserves no
            // other. The caller vouches for the frames that are abandoned.
            unsafe {
                #[cfg(target_arch = "x86_64")]
                asm!("mov rbp, rsi", "mov rsp, rdi", "jmp rcx", in("rsi") frame.pointer, in("rdi") stack,
                    in("rcx") target, in("rax") exception, in("r15") thread, options(noreturn));
                #[cfg(target_arch = "aarch64")]
                asm!("mov x29, x2", "mov sp, x3", "br x4", in("x2") frame.pointer, in("x3") stack,
                    in("x4") target, in("x0") exception, in("x21") thread, options(noreturn));
            }
        }
    }
}

impl Iterator for Frames {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        loop {
            if let frame @ Some(_) = self.next_in_segment() {
                return frame;
            }
            // SAFETY: by the contract of `frames`, this is null or a live segment.
            let beneath = *unsafe { (self.rest.locate(self.rest.beneath) as *const Segment).as_ref() }?;
            self.rest = Segment { displacement: self.rest.displacement, ..beneath };
        }
    }
}

impl Frames {
    fn next_in_segment(&mut self) -> Option<Frame> {
        let callee = self.rest.exit_frame;
        // SAFETY: by the contract of `frames`, this is null or a live frame record.
        let [pointer, return_address] = *unsafe { (self.rest.locate(callee) as *const [usize; 2]).as_ref() }?;
        // The second test ends the walk of a stack that a crash has damaged.
        if pointer >= self.rest.entry_frame || pointer <= callee {
            return None;
        }
        self.rest.exit_frame = pointer;
        Some(Frame { pointer: self.rest.locate(pointer), return_offset: return_address.wrapping_sub(self.code) as u32 })
    }
}
