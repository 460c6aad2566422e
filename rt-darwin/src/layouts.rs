//! Darwin's structures on arm64.

use crate::constants::PATH_MAX;

/// A structure of integers and raw pointers, for a call to fill.
///
/// # Safety
/// Zeros are a valid value.
pub unsafe trait Blank: Sized {
    fn blank() -> Self {
        // SAFETY: the trait's contract.
        unsafe { core::mem::zeroed() }
    }
}

macro_rules! layouts {
    ($($(#[$note:meta])* $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$note])*
        #[derive(Clone, Copy)]
        #[repr(C)]
        pub struct $name { $(pub $field: $type),* }

        // SAFETY: every field below is an integer, a raw pointer, or an array or structure of those.
        unsafe impl Blank for $name {}
    )*};
}

layouts! {
    /// `timespec`
    Time { seconds: i64, nanos: i64 }
    /// `stat`
    Status {
        device: i32, mode: u16, links: u16, inode: u64, user: u32, group: u32, special_device: i32,
        accessed: Time, modified: Time, changed: Time, created: Time, size: i64, rest: [u64; 5],
    }
    /// `statfs`
    Volume {
        block_size: u32, io_size: i32, blocks: u64, free_blocks: u64, usable_blocks: u64, files: [u64; 2],
        id: [i32; 2], owner: u32, kind: u32, flags: u32, subkind: u32,
        kind_name: [u8; 16], folder: [u8; PATH_MAX], source: [u8; PATH_MAX], rest: [u32; 8],
    }
    /// The part of a `dirent` before its name, which is all that is sure to be there.
    Entry { inode: u64, offset: u64, length: u16, name_length: u16, kind: u8, name: [u8; 0] }
    /// `flock`
    LockedRange { start: i64, length: i64, process: i32, kind: i16, whence: i16 }
    /// `attrlist`
    AttributeList { groups: u16, reserved: u16, common: u32, others: [u32; 4] }
    /// `termios`
    Terminal { other_modes: [u64; 3], local_modes: u64, characters: [u8; 20], speeds: [u64; 2] }
    /// `kevent`
    Event { descriptor: usize, filter: i16, flags: u16, filter_flags: u32, data: isize, user_data: usize }
    /// `sigaction`
    Action { handler: usize, mask: u32, flags: u32 }
    /// `stack_t`
    SignalStack { start: usize, size: usize, flags: i32 }
    /// `siginfo_t`
    SignalInfo { signal: i32, errno: i32, code: i32, process: i32, user: u32, status: i32, address: usize, rest: [u64; 9] }
    /// The start of a `ucontext_t`.
    Context { is_on_stack: i32, mask: u32, stack: SignalStack, link: usize, size: usize, machine: *const Machine }
    /// The start of an `mcontext_t`.
    Machine { exception: [u64; 2], x: [usize; 29], fp: usize, lr: usize, sp: usize, pc: usize }
    /// `pthread_attr_t`
    ThreadAttributes { opaque: [u64; 8] }
    /// `addrinfo`
    AddressInfo {
        flags: i32, family: i32, kind: i32, protocol: i32, size: u32, name: *const u8, address: *const u8,
        next: *const AddressInfo,
    }
}
