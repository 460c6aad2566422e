//! What calls between Java and C need: `dlsym`, a few functions for it to find, and `MAP_JIT`.
//!
//! A `MAP_JIT` region is stricter than on macOS. Only the thread that mapped it can write it, while its protection is
//! off. It can run only once the protection is on again and the instruction cache has been invalidated for all of it.

use std::arch::naked_asm;
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char, c_void};

use crate::image::{self, Exports};
use crate::translate::*;
use crate::{d, l, memory};

thread_local! {
    /// The regions that cannot run yet.
    static FRESH: RefCell<Vec<(usize, usize)>> = const { RefCell::new(Vec::new()) };
    static IS_WRITING: Cell<bool> = const { Cell::new(false) };
}

pub unsafe fn map_jit(bytes: usize, access: i32, flags: i32) -> isize {
    let is_usual = access == d::PROT_READ | d::PROT_WRITE | d::PROT_EXEC && !IS_WRITING.get();
    require("MAP_JIT", is_usual && flags == d::MAP_PRIVATE | d::MAP_ANON | d::MAP_JIT);
    let start = memory::reserve(bytes);
    FRESH.with_borrow_mut(|regions| regions.push((start, bytes)));
    start as isize
}

stand_ins! {
    fn pthread_jit_write_protect_np(is_protected: i32) {
        IS_WRITING.set(is_protected == 0);
        let access = if is_protected == 0 { l::PROT_READ | l::PROT_WRITE } else { l::PROT_READ };
        FRESH.with_borrow(|regions| regions.iter().for_each(|&(start, bytes)| _ = l::mprotect(start as _, bytes, access)));
    }

    fn dlsym(library: *mut c_void, name: *const c_char) -> usize {
        let name = CStr::from_ptr(name).to_string_lossy();
        if library == d::RTLD_DEFAULT {
            return crate::find(&name).unwrap_or(0);
        }
        (*library.cast::<Exports>()).get(&format!("_{name}")).copied().unwrap_or(0)
    }

    /// A library is opened by its path, and may need only libSystem.
    fn dlopen(path: *const c_char, flags: i32) -> *const Exports {
        require("dlopen", flags == d::RTLD_LAZY);
        if as_path(path.cast()).is_file() { Box::leak(image::load_library(CStr::from_ptr(path)).into()) } else { std::ptr::null() }
    }

    fn dlerror() -> *const c_char {
        c"the test loader finds no such file".as_ptr()
    }

    fn _NSGetEnviron() -> *const *const *const c_char {
        unsafe extern "C" {
            static environ: *const *const c_char;
        }
        &raw const environ
    }

    fn exit(code: i32) {
        l::exit(code)
    }
}

/// What needs no translation, and what the `libc` crate does not declare.
pub fn find_others(name: &str) -> Option<usize> {
    unsafe extern "C" {
        fn ldexp();
        fn ldexpf();
        fn ldiv();
    }
    Some(match name {
        "ldexp" => ldexp as *const (),
        "ldexpf" => ldexpf as _,
        "ldiv" => ldiv as _,
        "qsort" => l::qsort as _,
        "snprintf" => snprintf as _,
        "srand" => l::srand as _,
        "strchr" => l::strchr as _,
        "strcmp" => l::strcmp as _,
        "sys_icache_invalidate" => sys_icache_invalidate as _,
        _ => return None,
    } as usize)
}

unsafe extern "C" fn sys_icache_invalidate(start: usize, bytes: usize) {
    require("sys_icache_invalidate", !IS_WRITING.get());
    let is_covered = |region: &mut (usize, usize)| start <= region.0 && region.0 + region.1 <= start + bytes;
    FRESH.with_borrow_mut(|regions| {
        for (start, bytes) in regions.extract_if(.., is_covered) {
            l::mprotect(start as _, bytes, l::PROT_READ | l::PROT_EXEC);
        }
    });
}

/// Apple passes all the optional arguments on the stack.
#[unsafe(naked)]
unsafe extern "C" fn snprintf() {
    unsafe extern "C" {
        fn vsnprintf(out: usize, bytes: usize, format: usize, list: &mut [usize; 4]) -> i32;
    }
    /// Linux's `va_list` with no registers left.
    unsafe extern "C" fn print(out: usize, bytes: usize, format: usize, stack: usize) -> i32 {
        vsnprintf(out, bytes, format, &mut [stack, 0, 0, 0])
    }
    naked_asm!("mov x3, sp", "b {}", sym print)
}
