//! Memory in pages of 16 KiB.

use std::ffi::c_void;

use crate::translate::*;
use crate::{d, l};

pub const PAGE: usize = 16 << 10;
const LINUX_PAGE: usize = 4 << 10;
pub static TASK: u32 = 0x203;

/// Whole pages that cannot be used yet, or zero.
pub unsafe fn reserve(bytes: usize) -> usize {
    let (bytes, flags) = (bytes.next_multiple_of(PAGE), l::MAP_PRIVATE | l::MAP_ANONYMOUS | l::MAP_NORESERVE);
    let block = l::mmap(std::ptr::null_mut(), bytes + PAGE, l::PROT_NONE, flags, -1, 0);
    if block == l::MAP_FAILED {
        return 0;
    }
    let start = (block as usize).next_multiple_of(PAGE);
    l::munmap(block, start - block as usize);
    l::munmap((start + bytes) as _, block as usize + PAGE - start);
    start
}

fn on_pages(address: usize, bytes: usize, call: impl FnOnce(*mut c_void, usize) -> i32) -> i32 {
    if address.is_multiple_of(PAGE) {
        checked(call(address as _, bytes.next_multiple_of(PAGE)))
    } else {
        fail(d::EINVAL)
    }
}

stand_ins! {
    fn mmap(address: usize, bytes: usize, access: i32, flags: i32, descriptor: i32, offset: i64) -> isize {
        if flags & d::MAP_JIT != 0 {
            require("MAP_JIT", address == 0 && descriptor == -1);
            return crate::foreign::map_jit(bytes, access, flags);
        }
        let access = linux_flags("mmap's access", access, pairs![PROT_READ, PROT_WRITE]);
        let flags = linux_flags("mmap", flags, pairs![MAP_SHARED, MAP_PRIVATE, MAP_FIXED, MAP_ANON]);
        let is_fixed = flags & l::MAP_FIXED != 0;
        require("mmap", (address != 0) == is_fixed && (descriptor == -1) == (flags & l::MAP_ANON != 0));
        if bytes == 0 || !(address | offset as usize).is_multiple_of(PAGE) {
            return fail(d::EINVAL);
        }
        let (place, bytes) = (if is_fixed { address } else { reserve(bytes) }, bytes.next_multiple_of(PAGE));
        if place == 0 {
            return fail(d::ENOMEM);
        }
        let flags = flags | l::MAP_FIXED | l::MAP_NORESERVE;
        let result = checked(l::mmap(place as _, bytes, access, flags, descriptor, offset) as isize);
        if result == -1 && !is_fixed {
            l::munmap(place as _, bytes);
        }
        result
    }

    fn munmap(address: usize, bytes: usize) -> i32 {
        on_pages(address, bytes, |start, bytes| l::munmap(start, bytes))
    }

    fn msync(address: usize, bytes: usize, flags: i32) -> i32 {
        on_pages(address, bytes, |start, bytes| l::msync(start, bytes, linux_flags("msync", flags, pairs![MS_SYNC])))
    }

    /// Neither advice changes any contents on macOS.
    fn madvise(address: usize, bytes: usize, advice: i32) -> i32 {
        require("madvise", matches!(advice, d::MADV_WILLNEED | d::MADV_DONTNEED));
        on_pages(address, bytes, |start, bytes| l::madvise(start, bytes, l::MADV_WILLNEED))
    }

    fn mincore(address: usize, bytes: usize, out: *mut u8) -> i32 {
        let mut states = vec![0; bytes.next_multiple_of(PAGE) / LINUX_PAGE];
        let result = on_pages(address, bytes, |start, bytes| l::mincore(start, bytes, states.as_mut_ptr()));
        states.iter().step_by(PAGE / LINUX_PAGE).enumerate().for_each(|(page, state)| out.add(page).write(state & 1));
        result
    }

    fn memset_pattern16(start: *mut u8, pattern: &[u8; 16], bytes: usize) {
        (0..bytes).for_each(|index| start.add(index).write(pattern[index % 16]));
    }
}

/// What needs no translation, and what the `libc` crate does not declare though the macOS JDK imports it.
pub fn find_others(name: &str) -> Option<usize> {
    Some(match name {
        "memcmp" => l::memcmp as *const (),
        "memcpy" | "memmove" => memmove as _,
        "memset" => memset as _,
        "strlen" => l::strlen as _,
        "bzero" => bzero as _,
        "mach_vm_remap" => mach_vm_remap as _,
        "mach_task_self_" => (&raw const TASK).cast(),
        _ => return None,
    } as usize)
}

/// What is left after whole blocks of this size goes byte by byte, so that other threads can see half of a word.
const BLOCK: usize = 32;

unsafe extern "C" fn memmove(to: *mut u8, from: *const u8, bytes: usize) -> *mut u8 {
    let blocks = bytes / BLOCK * BLOCK;
    let move_byte = |index| to.add(index).write_volatile(from.add(index).read_volatile());
    if to.cast_const() < from {
        to.copy_from(from, blocks);
        (blocks..bytes).for_each(move_byte);
    } else {
        (blocks..bytes).rev().for_each(move_byte);
        to.copy_from(from, blocks);
    }
    to
}

unsafe extern "C" fn memset(start: *mut u8, value: i32, bytes: usize) -> *mut u8 {
    let blocks = bytes / BLOCK * BLOCK;
    start.write_bytes(value as u8, blocks);
    (blocks..bytes).for_each(|index| start.add(index).write_volatile(value as u8));
    start
}

unsafe extern "C" fn bzero(start: *mut u8, bytes: usize) {
    memset(start, 0, bytes);
}

/// Only as a private copy over a chosen place.
unsafe extern "C" fn mach_vm_remap(
    task: u32,
    to: &mut usize,
    bytes: usize,
    mask: usize,
    flags: i32,
    source_task: u32,
    from: usize,
    copies: i32,
    access: &mut i32,
    most_access: &mut i32,
    inheritance: i32,
) -> i32 {
    let is_copy =
        copies != 0 && flags == d::VM_FLAGS_FIXED | d::VM_FLAGS_OVERWRITE && inheritance == d::VM_INHERIT_COPY;
    let is_aligned = mask == 0 && (*to | from | bytes).is_multiple_of(PAGE);
    require("mach_vm_remap", task == TASK && source_task == TASK && is_copy && is_aligned);
    (*to as *mut u8).copy_from_nonoverlapping(from as *const u8, bytes);
    [*access, *most_access] = [d::VM_PROT_READ | d::VM_PROT_WRITE; 2];
    d::KERN_SUCCESS
}
