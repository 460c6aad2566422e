//! The functions that compiled code and the Java half call, and that need no operating system.
//!
//! They share one contract: the caller is compiled Java code, an object arrives as its address, and every range of
//! memory that the arguments name is valid. That is also what lets each of them borrow the runtime.

use core::ptr;
use core::slice;

use rimage_abi::object::{HASH_SHIFT, STATUS_OFFSET, array_base};
use rimage_abi::sites::{Position, Tables};
use rimage_abi::thread::Thread;

use crate::memory::Ref;
use crate::report::{FATAL_EXIT_CODE, Line};
use crate::runtime::runtime;

/// Defines natives that have the runtime at hand under the given name.
macro_rules! natives {
    ($runtime:ident; $($(#[$doc:meta])* fn $name:ident($($argument:ident: $ty:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $ty),*) $(-> $result)? {
            // SAFETY: Java code is running, so the runtime has started and no other native is active.
            let $runtime = unsafe { runtime() };
            $body
        }
    )*};
}

natives! { rt;
    fn rimage_allocate(_thread: *mut Thread, type_number: u32, length: u32) -> u64 {
        rt.heap.allocate(&mut rt.threads, type_number, length).into()
    }

    fn rimage_clone(_thread: *mut Thread, object: Ref) -> u64 {
        rt.heap.clone_object(&mut rt.threads, object).into()
    }

    fn rimage_throw(thread: *mut Thread, exception: Ref) -> ! {
        // SAFETY: the throwing stub set the exit frame. Its frames are this thread's, and nothing here needs a drop.
        unsafe {
            let frames = rt.threads.frames();
            rt.threads.main.pinned.exit_frame = 0;
            rt.threads.code.unwind(frames, thread, exception);
        }
        Line::new(rt.platform).text("fatal error: an exception left the launcher").exit(FATAL_EXIT_CODE)
    }

    fn rt_collect() {
        rt.heap.collect(&mut rt.threads);
    }

    fn rt_exit(code: i32) -> ! {
        rt.platform.exit(code)
    }

    fn rt_first_argument() -> i32 {
        rt.first_argument
    }

    fn rt_max_memory() -> i64 {
        rt.heap.max_size().into()
    }

    fn rt_total_memory() -> i64 {
        rt.heap.size().into()
    }

    fn rt_free_memory() -> i64 {
        let Thread { allocation_top, allocation_end, .. } = rt.threads.main.pinned;
        i64::from(rt.heap.size() - rt.heap.used()) + (allocation_end - allocation_top) as i64
    }

    fn rt_open_stack_reserve() {
        rt.threads.main.pinned.stack_limit = rt.threads.main.stack_limit - rt.threads.main.stack_reserve;
    }

    fn rt_close_stack_reserve() {
        rt.threads.main.pinned.stack_limit = rt.threads.main.stack_limit;
    }

    fn rt_identity_hash(object: usize) -> u32 {
        let memory = rt.heap.memory();
        let place = memory.reference(object) + STATUS_OFFSET;
        let mut status: u32 = memory.read(place);
        while status >> HASH_SHIFT == 0 {
            // Marsaglia's xorshift.
            let state = &mut rt.threads.main.hash_state;
            *state ^= *state << 13;
            *state ^= *state >> 17;
            *state ^= *state << 5;
            status |= *state << HASH_SHIFT;
            memory.write(place, status);
        }
        status >> HASH_SHIFT
    }

    fn rt_copy_references(from: usize, from_offset: usize, to: usize, to_offset: usize, bytes: usize) {
        let memory = rt.heap.memory();
        let start = memory.reference(to + to_offset);
        // SAFETY: the module's contract.
        unsafe { rt_copy(from, from_offset, to, to_offset, bytes) };
        memory.dirty(start..start + bytes as u32);
    }

    /// Stores the code offsets that the Java frames return to, innermost first, and gives their number.
    fn rt_backtrace(array: usize, capacity: u32) -> u32 {
        // SAFETY: the compiler calls this import through a stub that sets the exit frame. The array is an `int[]` of
        // that capacity.
        let (frames, out) = unsafe { (rt.threads.frames(), elements::<u32>(array, capacity)) };
        out.iter_mut().zip(frames).map(|(element, frame)| *element = frame.return_offset).count() as u32
    }

    fn rt_position_at(code_offset: u32) -> i32 {
        checked_handle(&rt.threads.code.tables, code_offset << 1)
    }

    fn rt_position_caller(handle: u32) -> i32 {
        let tables = &rt.threads.code.tables;
        position(tables, handle).map_or(-1, |at| checked_handle(tables, at.scope << 1 | 1))
    }

    fn rt_position_line(handle: u32) -> u32 {
        let tables = &rt.threads.code.tables;
        position(tables, handle).map_or(0, |at| tables.source(at).line)
    }

    /// Stores as much of a class's, method's, file's or module's name as fits. Gives its length, or -1 for none.
    fn rt_position_text(handle: u32, which: u32, array: usize, capacity: u32) -> i32 {
        let tables = &rt.threads.code.tables;
        let text = position(tables, handle).map(|at| tables.source(at)).and_then(|source| match which {
            0 => Some(source.class),
            1 => Some(source.method),
            2 => source.file,
            _ => source.module,
        });
        let Some([first, second]) = text else { return -1 };
        // SAFETY: the array is a `byte[]` of that capacity.
        let out = unsafe { elements::<u8>(array, capacity) };
        out.iter_mut().zip(first.iter().chain(second)).for_each(|(element, byte)| *element = *byte);
        (first.len() + second.len()) as i32
    }
}

/// Java names a position by an `int`: twice a site's code offset, or twice a scope plus one for that scope's caller.
#[inline(never)]
fn position(tables: &Tables, handle: u32) -> Option<Position> {
    if handle & 1 == 0 { tables.site(handle >> 1)?.position } else { tables.caller(handle >> 1) }
}

fn checked_handle(tables: &Tables, handle: u32) -> i32 {
    position(tables, handle).map_or(-1, |_| handle as i32)
}

/// # Safety
/// `array` is the address of a Java array of at least `length` `T`s, which stays put while the result is in use.
unsafe fn elements<'a, T>(array: usize, length: u32) -> &'a mut [T] {
    // SAFETY: the caller vouches for the elements.
    unsafe {
        slice::from_raw_parts_mut((array + array_base(size_of::<T>() as u32) as usize) as *mut T, length as usize)
    }
}

#[unsafe(no_mangle)]
extern "C" fn rimage_remainder(dividend: f64, divisor: f64) -> f64 {
    libm::fmod(dividend, divisor)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_copy(from: usize, from_offset: usize, to: usize, to_offset: usize, bytes: usize) {
    // SAFETY: the module's contract.
    unsafe { ptr::copy((from + from_offset) as *const u8, (to + to_offset) as *mut u8, bytes) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_fill(base: usize, offset: usize, bytes: usize, value: i32) {
    // SAFETY: the module's contract.
    unsafe { ptr::write_bytes((base + offset) as *mut u8, value as u8, bytes) }
}

/// The index of the first byte that differs, or -1.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_mismatch(a: usize, a_offset: usize, b: usize, b_offset: usize, bytes: usize) -> isize {
    let (a, b) = ((a + a_offset) as *const u8, (b + b_offset) as *const u8);
    if bytes < 8 {
        // SAFETY: the module's contract.
        return (0..bytes).find(|&at| unsafe { *a.add(at) != *b.add(at) }).map_or(-1, |at| at as isize);
    }
    let mut at = 0;
    loop {
        // SAFETY: the module's contract; `at` is never beyond the last whole word.
        let difference = unsafe { a.add(at).cast::<u64>().read_unaligned() ^ b.add(at).cast::<u64>().read_unaligned() };
        if difference != 0 {
            return (at + difference.trailing_zeros() as usize / 8) as isize;
        }
        if at == bytes - 8 {
            return -1;
        }
        at = (at + 8).min(bytes - 8);
    }
}
