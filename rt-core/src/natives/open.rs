//! The natives of an open image's table of types.

use crate::heap::Types;

natives! { rt;
    /// Returns the new type's number, or -1. Only one thread at a time may call this.
    fn rt_open_add_type(mirror: usize, parent: u32, size: u32, references: usize, count: u32) -> i32 {
        let (memory, first) = (rt.code.memory, references + rimage_abi::object::array_base(4) as usize);
        // SAFETY: the array has that many elements, and does not move during a leaf.
        let references = unsafe { core::slice::from_raw_parts(first as *const u32, count as usize) };
        let number = Types { memory, header: rt.header }.add(memory.heap_offset(mirror), parent, size, references);
        number.map_or(-1, u32::cast_signed)
    }

    /// About how many bytes Java code may still use of the current stack.
    fn rt_open_stack_room() -> usize {
        let here = 0u8;
        (&raw const here as usize).saturating_sub(rt.current().limit.get())
    }

    fn rt_open_instance_size(number: u32) -> u32 {
        rt.code.memory.shape(number).instance_size()
    }
}
