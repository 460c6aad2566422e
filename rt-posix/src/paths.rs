//! Names in the file system and what they stand for. A path is the address of a C string. Where a function takes
//! a directory's descriptor too, a null path means that descriptor's own file.

use core::mem::MaybeUninit;

use linux_raw_sys::general::{AT_EMPTY_PATH, AT_FDCWD, stat, statfs, timespec};

use crate::syscall::uninterrupted;

fn or_itself(path: *const u8, flags: u32) -> (*const u8, u32) {
    if path.is_null() { (c"".as_ptr().cast(), flags | AT_EMPTY_PATH) } else { (path, flags) }
}

/// Stores the fields of `stat` in one order for every ISA, which `FileStatus.java` names.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_status(directory: i32, path: *const u8, flags: u32, out: &mut MaybeUninit<[i64; 14]>) -> i32 {
    let (path, flags) = or_itself(path, flags);
    let mut status = MaybeUninit::<stat>::zeroed();
    // SAFETY: the path is a C string, and the call stores one `stat`.
    let result = uninterrupted(|| unsafe { syscall!(__NR_newfstatat, directory, path, status.as_mut_ptr(), flags) });
    // SAFETY: it holds only integers, and began as zeros.
    let status = unsafe { status.assume_init() };
    macro_rules! longs {
        ($($field:ident)*) => { [$(status.$field as i64),*] };
    }
    out.write(longs!(st_mode st_ino st_dev st_rdev st_nlink st_uid st_gid st_size
        st_atime st_atime_nsec st_mtime st_mtime_nsec st_ctime st_ctime_nsec));
    result as i32
}

/// Stores the block size, and the numbers of all, free and usable blocks.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_space(path: *const u8, out: &mut MaybeUninit<[i64; 4]>) -> i32 {
    let mut space = MaybeUninit::<statfs>::zeroed();
    // SAFETY: Java passes a C string, and the call stores one `statfs`.
    let result = uninterrupted(|| unsafe { syscall!(__NR_statfs, path, space.as_mut_ptr()) });
    // SAFETY: it holds only integers, and began as zeros.
    let space = unsafe { space.assume_init() };
    out.write([space.f_frsize, space.f_blocks, space.f_bfree, space.f_bavail]);
    result as i32
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_access(path: *const u8, mode: u32) -> i32 {
    // SAFETY: Java passes a C string.
    uninterrupted(|| unsafe { syscall!(__NR_faccessat, AT_FDCWD, path, mode) }) as i32
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_set_mode(directory: i32, path: *const u8, mode: u32) -> i32 {
    // SAFETY: Java passes a C string or null, and the first call takes none.
    uninterrupted(|| unsafe {
        if path.is_null() {
            syscall!(__NR_fchmod, directory, mode)
        } else {
            syscall!(__NR_fchmodat, directory, path, mode)
        }
    }) as i32
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_set_times(directory: i32, path: *const u8, times: *const [timespec; 2], flags: u32) -> i32 {
    // SAFETY: Java passes two times, and a C string or null, which the kernel takes as we do.
    uninterrupted(|| unsafe { syscall!(__NR_utimensat, directory, path, times, flags) }) as i32
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_set_owner(directory: i32, path: *const u8, user: u32, group: u32, flags: u32) -> i32 {
    let (path, flags) = or_itself(path, flags);
    // SAFETY: the path is a C string.
    uninterrupted(|| unsafe { syscall!(__NR_fchownat, directory, path, user, group, flags) }) as i32
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_make_directory(path: *const u8, mode: u32) -> i32 {
    // SAFETY: Java passes a C string.
    unsafe { syscall!(__NR_mkdirat, AT_FDCWD, path, mode) as i32 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_read_directory(descriptor: i32, buffer: *mut u8, bytes: usize) -> isize {
    // SAFETY: Java passes a buffer of that many bytes.
    uninterrupted(|| unsafe { syscall!(__NR_getdents64, descriptor, buffer, bytes) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_unlink(path: *const u8, flags: u32) -> i32 {
    // SAFETY: Java passes a C string.
    unsafe { syscall!(__NR_unlinkat, AT_FDCWD, path, flags) as i32 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_rename(from: *const u8, to: *const u8) -> i32 {
    // SAFETY: Java passes two C strings.
    unsafe { syscall!(__NR_renameat, AT_FDCWD, from, AT_FDCWD, to) as i32 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_link(existing: *const u8, path: *const u8) -> i32 {
    // SAFETY: Java passes two C strings.
    uninterrupted(|| unsafe { syscall!(__NR_linkat, AT_FDCWD, existing, AT_FDCWD, path, 0) }) as i32
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_symlink(target: *const u8, path: *const u8) -> i32 {
    // SAFETY: Java passes two C strings.
    unsafe { syscall!(__NR_symlinkat, target, AT_FDCWD, path) as i32 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_read_link(path: *const u8, buffer: *mut u8, bytes: usize) -> isize {
    // SAFETY: Java passes a C string, and a buffer of that many bytes.
    unsafe { syscall!(__NR_readlinkat, AT_FDCWD, path, buffer, bytes) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_working_directory(buffer: *mut u8, bytes: usize) -> isize {
    // SAFETY: Java passes a buffer of that many bytes.
    unsafe { syscall!(__NR_getcwd, buffer, bytes) }
}
