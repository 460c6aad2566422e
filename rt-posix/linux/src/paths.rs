//! Names in the file system and what they stand for. A path is the address of a C string. Where a function takes
//! a directory's descriptor too, a null path means that descriptor's own file.

use core::mem::MaybeUninit;

use linux_raw_sys::errno::{ENOSYS, EPERM};
use linux_raw_sys::general::{
    AT_EMPTY_PATH, AT_FDCWD, AT_NO_AUTOMOUNT, STATX_BASIC_STATS, STATX_BTIME, stat, statfs, statx, timespec,
};

use rt_posix::files::{Status, status};
use rt_posix::uninterrupted;

use crate::system::filled_by;

/// A device's number as `stat` gives it.
fn device(major: u32, minor: u32) -> u64 {
    let (major, minor) = (u64::from(major), u64::from(minor));
    (major & !0xfff) << 32 | (minor & !0xff) << 12 | (major & 0xfff) << 8 | minor & 0xff
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_status(directory: i32, path: *const u8, flags: u32, out: &mut MaybeUninit<Status>) -> i32 {
    let (path, flags) = if path.is_null() { (c"".as_ptr().cast(), flags | AT_EMPTY_PATH) } else { (path, flags) };
    let flags = flags | AT_NO_AUTOMOUNT;
    let wanted = STATX_BASIC_STATS | STATX_BTIME;
    // SAFETY: the path is a C string, and the call stores one `statx`.
    let (result, s) = unsafe { filled_by::<statx>(|s| syscall!(__NR_statx, directory, path, flags, wanted, s)) };
    // Linux has had the call since 4.11. A sandbox that does not know it gives either error.
    if matches!(-result as u32, ENOSYS | EPERM) {
        // SAFETY: the path is a C string, and the call stores one `stat`.
        let (result, s) = unsafe { filled_by::<stat>(|s| syscall!(__NR_newfstatat, directory, path, s, flags)) };
        out.write(status(&s, None));
        return result;
    }
    let (device, special) = (device(s.stx_dev_major, s.stx_dev_minor), device(s.stx_rdev_major, s.stx_rdev_minor));
    out.write(longs! {
        s.stx_mode, s.stx_ino, device, special, s.stx_nlink, s.stx_uid, s.stx_gid, s.stx_size,
        s.stx_atime.tv_sec, s.stx_atime.tv_nsec, s.stx_mtime.tv_sec, s.stx_mtime.tv_nsec,
        s.stx_ctime.tv_sec, s.stx_ctime.tv_nsec, s.stx_btime.tv_sec, s.stx_btime.tv_nsec, s.stx_mask & STATX_BTIME
    });
    result
}

/// Stores the block size, the numbers of all, free and usable blocks, and the length of the longest name.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_space(descriptor: i32, path: *const u8, out: &mut MaybeUninit<[i64; 5]>) -> i32 {
    // SAFETY: a `statfs` holds only integers.
    let mut volume: statfs = unsafe { core::mem::zeroed() };
    let result =
        on_descriptor_or_path!(path, __NR_fstatfs(descriptor, &raw mut volume), __NR_statfs(path, &raw mut volume));
    out.write([volume.f_frsize, volume.f_blocks, volume.f_bfree, volume.f_bavail, volume.f_namelen]);
    result
}

imports! {
    fn rt_access(path: *const u8, mode: u32) -> i32 = __NR_faccessat(AT_FDCWD, path, mode) via uninterrupted;
    fn rt_set_times(directory: i32, path: *const u8, times: *const [timespec; 2], flags: u32) -> i32
        = __NR_utimensat(directory, path, times, flags) via uninterrupted;
    fn rt_make_directory(path: *const u8, mode: u32) -> i32 = __NR_mkdirat(AT_FDCWD, path, mode);
    fn rt_make_node(path: *const u8, mode: u32, device: u64) -> i32
        = __NR_mknodat(AT_FDCWD, path, mode, device) via uninterrupted;
    fn rt_read_directory(descriptor: i32, buffer: *mut u8, bytes: usize) -> isize
        = __NR_getdents64(descriptor, buffer, bytes) via uninterrupted;
    fn rt_link(existing: *const u8, path: *const u8) -> i32
        = __NR_linkat(AT_FDCWD, existing, AT_FDCWD, path, 0) via uninterrupted;
    fn rt_symlink(target: *const u8, path: *const u8) -> i32 = __NR_symlinkat(target, AT_FDCWD, path);
    fn rt_read_link(path: *const u8, buffer: *mut u8, bytes: usize) -> isize
        = __NR_readlinkat(AT_FDCWD, path, buffer, bytes);
    fn rt_working_directory(buffer: *mut u8, bytes: usize) -> isize = __NR_getcwd(buffer, bytes);

    fn rt_get_attribute(descriptor: i32, name: *const u8, value: *mut u8, bytes: usize) -> isize
        = __NR_fgetxattr(descriptor, name, value, bytes);
    fn rt_set_attribute(descriptor: i32, name: *const u8, value: *const u8, bytes: usize) -> i32
        = __NR_fsetxattr(descriptor, name, value, bytes, 0);
    fn rt_remove_attribute(descriptor: i32, name: *const u8) -> i32 = __NR_fremovexattr(descriptor, name);
    fn rt_list_attributes(descriptor: i32, names: *mut u8, bytes: usize) -> isize
        = __NR_flistxattr(descriptor, names, bytes);
}
