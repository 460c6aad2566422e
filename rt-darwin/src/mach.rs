//! The parts of Mach's interface that the `libc` crate lacks or deprecates.

pub const VM_FLAGS_OVERWRITE: i32 = 0x4000;

unsafe extern "C" {
    pub safe static mach_task_self_: u32;
    pub safe fn mach_host_self() -> u32;
    pub fn sys_icache_invalidate(address: usize, bytes: usize);
    pub fn mach_vm_remap(
        task: u32,
        to: &mut u64,
        bytes: u64,
        mask: u64,
        flags: i32,
        source_task: u32,
        from: u64,
        copies: i32,
        access: &mut i32,
        most_access: &mut i32,
        inheritance: i32,
    ) -> i32;
}
