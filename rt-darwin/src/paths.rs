//! Names in the file system and what they stand for. A path is the address of a C string. Where a function takes
//! a directory's descriptor too, a null path means that descriptor's own file.

use core::ffi::c_char;
use core::mem::{MaybeUninit, zeroed};

use libc::{
    AT_SYMLINK_NOFOLLOW, ATTR_BIT_MAP_COUNT, ATTR_CMN_ACCTIME, ATTR_CMN_CRTIME, ATTR_CMN_MODTIME, MNT_NOWAIT, attrlist,
    getcwd, realpath, stat, statfs, timespec,
};
use rt_posix::bindings::errno;
use rt_posix::files::{Status, status};
use rt_posix::uninterrupted;

const NANOS_PER_SECOND: i64 = 1_000_000_000;
const NAME_MAX: i64 = 255;

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_status(directory: i32, path: *const u8, flags: i32, out: &mut MaybeUninit<Status>) -> i32 {
    // SAFETY: zeros are a valid `stat`.
    let mut stat: stat = unsafe { zeroed() };
    let target = &raw mut stat;
    let result = on_descriptor_or_path!(path, fstat(directory, target), fstatat(directory, path, target, flags));
    out.write(status(&stat, Some([stat.st_birthtime, stat.st_birthtime_nsec])));
    result
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_space(descriptor: i32, path: *const u8, out: &mut MaybeUninit<[i64; 5]>) -> i32 {
    // SAFETY: zeros are a valid `statfs`.
    let mut volume: statfs = unsafe { zeroed() };
    let result = on_descriptor_or_path!(path, fstatfs(descriptor, &raw mut volume), statfs(path, &raw mut volume));
    out.write(longs!(volume.f_bsize, volume.f_blocks, volume.f_bfree, volume.f_bavail, NAME_MAX));
    result
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_set_times(directory: i32, path: *const u8, times: *const [timespec; 2], flags: i32) -> i32 {
    on_descriptor_or_path!(path, futimens(directory, times), utimensat(directory, path, times, flags))
}

/// Sets those of a file's times whose `ATTR_CMN_` bits are set in `common`. The times are in nanoseconds.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_set_all_times(
    descriptor: i32,
    path: *const u8,
    common: u32,
    created: i64,
    modified: i64,
    accessed: i64,
    options: u32,
) -> i32 {
    let (mut times, mut bytes) = ([timespec { tv_sec: 0, tv_nsec: 0 }; 3], 0);
    let all = [(ATTR_CMN_CRTIME, created), (ATTR_CMN_MODTIME, modified), (ATTR_CMN_ACCTIME, accessed)];
    for (time, (_, nanos)) in times.iter_mut().zip(all.iter().filter(|(bit, _)| common & bit != 0)) {
        *time = timespec { tv_sec: nanos / NANOS_PER_SECOND, tv_nsec: nanos % NANOS_PER_SECOND };
        bytes += size_of::<timespec>();
    }
    // SAFETY: zeros are a valid `attrlist`.
    let list = attrlist { bitmapcount: ATTR_BIT_MAP_COUNT, commonattr: common, ..unsafe { zeroed() } };
    let (list, times) = (&raw const list, times.as_ptr());
    on_descriptor_or_path!(
        path,
        fsetattrlist(descriptor, list, times, bytes, options),
        setattrlist(path, list, times, bytes, options)
    )
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_working_directory(buffer: *mut c_char, bytes: usize) -> isize {
    // SAFETY: Java passes a buffer of that many bytes.
    if unsafe { getcwd(buffer, bytes) }.is_null() { -errno() as isize } else { 0 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_real_path(path: *const c_char, buffer: *mut c_char) -> i32 {
    // SAFETY: Java passes a C string, and room for the longest path.
    if unsafe { realpath(path, buffer) }.is_null() { -errno() } else { 0 }
}

imports! {
    fn rt_access(path: *const u8, mode: i32) -> i32 = access(path, mode) via uninterrupted;
    fn rt_set_link_mode(directory: i32, path: *const u8, mode: u32) -> i32
        = fchmodat(directory, path, mode, AT_SYMLINK_NOFOLLOW) via uninterrupted;
    fn rt_make_directory(path: *const u8, mode: u32) -> i32 = mkdir(path, mode);
    fn rt_make_node(path: *const u8, mode: u32, device: i64) -> i32
        = mknod(path, mode, device) via uninterrupted;
    fn rt_link(existing: *const u8, path: *const u8) -> i32 = link(existing, path) via uninterrupted;
    fn rt_symlink(target: *const u8, path: *const u8) -> i32 = symlink(target, path);
    fn rt_clone_file(existing: *const u8, path: *const u8, flags: u32) -> i32 = clonefile(existing, path, flags);
    fn rt_read_link(path: *const u8, buffer: *mut u8, bytes: usize) -> isize = readlink(path, buffer, bytes);

    /// Stores the `statfs` of the file system that holds a file.
    fn rt_volume(path: *const u8, out: *mut statfs) -> i32 = statfs(path, out) via uninterrupted;
    /// Stores a `statfs` for each mounted file system that fits, and returns their number. With null it only counts.
    fn rt_volumes(out: *mut statfs, bytes: i32) -> i32 = getfsstat(out, bytes, MNT_NOWAIT);

    fn rt_get_attribute(descriptor: i32, name: *const u8, value: *mut u8, bytes: usize) -> isize
        = fgetxattr(descriptor, name, value, bytes, 0, 0);
    fn rt_set_attribute(descriptor: i32, name: *const u8, value: *const u8, bytes: usize) -> i32
        = fsetxattr(descriptor, name, value, bytes, 0, 0);
    fn rt_remove_attribute(descriptor: i32, name: *const u8) -> i32 = fremovexattr(descriptor, name, 0);
    fn rt_list_attributes(descriptor: i32, names: *mut u8, bytes: usize) -> isize
        = flistxattr(descriptor, names, bytes, 0);
}
