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

    /// Null if there is no memory.
    fn rt_stack_take() -> Option<&'static Stack> {
        rt.stacks.lock(rt.platform).take(rt)
    }

    fn rt_stacks_want_collection() -> u32 {
        rt.stacks.lock(rt.platform).wants_collection().into()
    }

    fn rt_stack_free(stack: &'static Stack) {
        rt.stacks.lock(rt.platform).free(rt, stack);
    }

    /// Gives 0 if there is no memory to set aside the frames that are in its way.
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

    /// Stores the code offsets that the Java frames return to, innermost first, and gives their number.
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

    /// Stores as much of a class's, method's, file's or module's name as fits. Gives its length, or -1 for none.
    fn rt_position_text(handle: u32, which: u32, array: usize, capacity: u32) -> i32 {
        let tables = &rt.code.tables;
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
