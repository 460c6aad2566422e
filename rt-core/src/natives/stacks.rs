//! Exceptions, stack traces, the stack's reserve, and continuations.

use rimage_abi::sites::{Position, Tables};

use super::elements;
use crate::Stream;
use crate::continuations::Stack;
use crate::memory::Ref;
use crate::report::{FATAL_EXIT_CODE, Line};
use crate::threads::Thread;
use crate::unpaged::{UNPAGED, with_room};

natives! { rt;
    fn rimage_throw(thread: &Thread, exception: Ref) -> ! {
        let segment = thread.segment();
        thread.pinned.exit_frame.set(0);
        // SAFETY: the throwing stub set the exit frame, and nothing here needs a drop.
        unsafe { rt.code.unwind(segment, &thread.pinned, exception) };
        Line::new(rt.platform, Stream::Error).text("fatal error: an exception left the launcher").exit(FATAL_EXIT_CODE)
    }

    fn rt_open_stack_reserve() {
        let thread = rt.current();
        if thread.reserve_users.replace(thread.reserve_users.get() + 1) == 0 {
            thread.set_limit(rt, thread.limit.get() - rt.stack_reserve());
        }
    }

    fn rt_close_stack_reserve() {
        let thread = rt.current();
        if thread.reserve_users.replace(thread.reserve_users.get() - 1) == 1 {
            thread.set_limit(rt, thread.limit.get() + rt.stack_reserve());
        }
    }

    /// Returns null if there is no memory.
    fn rt_stack_take() -> Option<&'static Stack> {
        rt.stacks.lock(rt.platform).take(rt)
    }

    fn rt_stacks_want_collection() -> u32 {
        rt.stacks.lock(rt.platform).wants_collection().into()
    }

    fn rt_stack_free(stack: &'static Stack) {
        rt.stacks.lock(rt.platform).free(rt, stack);
    }

    /// Returns 0 if there is no memory to copy out the frames that occupy the stack's slot.
    fn rt_stack_resume(stack: &'static Stack) -> u32 {
        let claim = || rt.stacks.lock(rt.platform).slots.claim(rt, stack);
        if UNPAGED && with_room(rt, 2 * rt.continuation_stack_size(), claim).is_none() {
            return 0;
        }
        // A collection must not see the switch half done.
        let thread = rt.current();
        thread.return_to_java(rt);
        // SAFETY: this is a transition, and Java resumes a stack only while it is not mounted.
        unsafe { stack.resume(rt, thread) };
        1
    }

    fn rt_stack_park() {
        let thread = rt.current();
        thread.return_to_java(rt);
        // SAFETY: this is a transition, and the thread is on the stack that it has mounted.
        thread.mounted.get().inspect(|stack| unsafe { stack.park(rt, thread) });
    }

    /// Stores the code offsets that the Java frames return to, innermost first, and returns their number.
    fn rt_backtrace(array: usize, capacity: u32) -> u32 {
        // SAFETY: the compiler calls this import through a stub that sets the exit frame. The array is an `int[]` of
        // that capacity.
        unsafe { rt.code.backtrace(rt.current().segment(), elements(array, capacity)) }
    }

    fn rt_position_at(code_offset: u32) -> i32 {
        checked_handle(&rt.code.tables, code_offset << 1)
    }

    fn rt_position_caller(handle: u32) -> i32 {
        let tables = &rt.code.tables;
        position(tables, handle).map_or(-1, |at| checked_handle(tables, at.scope << 1 | 1))
    }

    fn rt_position_line(handle: u32) -> u32 {
        let tables = &rt.code.tables;
        position(tables, handle).map_or(0, |at| tables.source(at).line)
    }

    /// Stores a class's, method's, file's or module's name if it fits. Returns its length, or -1 for none.
    fn rt_position_text(handle: u32, which: u32, array: usize, capacity: u32) -> i32 {
        let tables = &rt.code.tables;
        let text = position(tables, handle).map(|at| tables.source(at)).and_then(|source| match which {
            0 => Some(source.class),
            1 => Some(source.method),
            2 => source.file,
            _ => source.module,
        });
        // SAFETY: the array is a `byte[]` of that capacity.
        let mut out = unsafe { Output::new(array, capacity) };
        text.map_or(-1, |[first, second]| out.put(first).put(second).length as i32)
    }

    /// As `rt_position_text`, for the descriptor of the position's method.
    fn rt_position_descriptor(handle: u32, array: usize, capacity: u32) -> i32 {
        let tables = &rt.code.tables;
        // SAFETY: the array is a `byte[]` of that capacity.
        let mut out = unsafe { Output::new(array, capacity) };
        position(tables, handle).map_or(-1, |at| out.put(tables.descriptor(at)).length as i32)
    }

    /// As `rt_position_text`, for the message of the null check at a code offset.
    fn rt_null_message(code_offset: u32, array: usize, capacity: u32) -> i32 {
        let tables = &rt.code.tables;
        // SAFETY: the array is a `byte[]` of that capacity.
        let mut out = unsafe { Output::new(array, capacity) };
        tables.site(code_offset).inspect(|site| tables.null_message(site, &mut |text| _ = out.put(text)));
        if out.length == 0 { -1 } else { out.length as i32 }
    }
}

/// A Java array that receives a text, if the text fits.
struct Output<'a> {
    bytes: &'a mut [u8],
    /// The length of the whole text, even if that does not fit.
    length: usize,
}

impl Output<'_> {
    /// # Safety
    /// The array is a `byte[]` of that capacity, and no collection comes while the result is in use.
    unsafe fn new(array: usize, capacity: u32) -> Self {
        // SAFETY: the caller's contract.
        Output { bytes: unsafe { elements(array, capacity) }, length: 0 }
    }

    #[inline(never)]
    fn put(&mut self, text: &[u8]) -> &mut Self {
        if let Some(room) = self.bytes.get_mut(self.length..self.length + text.len()) {
            room.copy_from_slice(text);
        }
        self.length += text.len();
        self
    }
}

/// Decodes the `int` by which Java names a position. An even handle is twice a site's code offset. An odd one is twice
/// a scope plus one, and names the call at which that scope was inlined.
#[inline(never)]
fn position(tables: &Tables, handle: u32) -> Option<Position> {
    if handle & 1 == 0 { tables.site(handle >> 1)?.position } else { tables.caller(handle >> 1) }
}

fn checked_handle(tables: &Tables, handle: u32) -> i32 {
    position(tables, handle).map_or(-1, |_| handle as i32)
}
