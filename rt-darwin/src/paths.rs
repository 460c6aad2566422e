//! Names in the file system and what they stand for. A path is the address of a C string. Where a function takes
//! a directory's descriptor too, a null path means that descriptor's own file.

use core::mem::MaybeUninit;

use crate::calls::errno;
use crate::constants::*;
use crate::layouts::{AttributeList, Blank, Status, Time, Volume};
use crate::libsystem::{getcwd, realpath};
use crate::shared::uninterrupted;

const NANOS_PER_SECOND: i64 = 1_000_000_000;
const NAME_MAX: i64 = 255;

/// Calls the first function if the path is null, and otherwise the second.
macro_rules! on_itself_or {
    ($path:ident, $first:ident $of_descriptor:tt, $second:ident $of_path:tt) => {
        // SAFETY: Java passes a C string or null, and any other pointer is to what the call reads or stores.
        uninterrupted(|| unsafe { if $path.is_null() { call!($first $of_descriptor) } else { call!($second $of_path) } })
            as i32
    };
}

/// Stores a file's attributes in the order that `FileStatus.java` names.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_status(directory: i32, path: *const u8, flags: i32, out: &mut MaybeUninit<[i64; 17]>) -> i32 {
    let mut status = Status::blank();
    let result = on_itself_or!(path, fstat(directory, &mut status), fstatat(directory, path, &mut status, flags));
    let Status { accessed, modified, changed, created, .. } = status;
    out.write([
        status.mode.into(),
        status.inode as i64,
        status.device.into(),
        status.special_device.into(),
        status.links.into(),
        status.user.into(),
        status.group.into(),
        status.size,
        accessed.seconds,
        accessed.nanos,
        modified.seconds,
        modified.nanos,
        changed.seconds,
        changed.nanos,
        created.seconds,
        created.nanos,
        1,
    ]);
    result
}

fn space(descriptor: i32, path: *const u8, out: &mut MaybeUninit<[i64; 5]>) -> i32 {
    let mut volume = Volume::blank();
    let result = on_itself_or!(path, fstatfs(descriptor, &mut volume), statfs(path, &mut volume));
    let Volume { block_size, blocks, free_blocks, usable_blocks, .. } = volume;
    out.write([block_size.into(), blocks as i64, free_blocks as i64, usable_blocks as i64, NAME_MAX]);
    result
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_space(path: *const u8, out: &mut MaybeUninit<[i64; 5]>) -> i32 {
    space(-1, path, out)
}

#[unsafe(no_mangle)]
extern "C" fn rt_space_of(descriptor: i32, out: &mut MaybeUninit<[i64; 5]>) -> i32 {
    space(descriptor, core::ptr::null(), out)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_set_mode(directory: i32, path: *const u8, mode: u32) -> i32 {
    on_itself_or!(path, fchmod(directory, mode as u16), fchmodat(directory, path, mode as u16, 0))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_set_times(directory: i32, path: *const u8, times: *const [Time; 2], flags: i32) -> i32 {
    on_itself_or!(path, futimens(directory, times), utimensat(directory, path, times, flags))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_set_owner(directory: i32, path: *const u8, user: u32, group: u32, flags: i32) -> i32 {
    on_itself_or!(path, fchown(directory, user, group), fchownat(directory, path, user, group, flags))
}

/// Sets those of a file's times, in nanoseconds, that the `ATTR_CMN_` bits of `common` choose.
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
    let (mut times, mut bytes) = ([Time::blank(); 3], 0);
    let all = [(ATTR_CMN_CRTIME, created), (ATTR_CMN_MODTIME, modified), (ATTR_CMN_ACCTIME, accessed)];
    for (time, (_, nanos)) in times.iter_mut().zip(all.iter().filter(|(bit, _)| common & bit != 0)) {
        *time = Time { seconds: nanos / NANOS_PER_SECOND, nanos: nanos % NANOS_PER_SECOND };
        bytes += size_of::<Time>();
    }
    let (list, times) = (&AttributeList { groups: ATTR_BIT_MAP_COUNT, common, ..Blank::blank() }, times.as_ptr());
    on_itself_or!(
        path,
        fsetattrlist(descriptor, list, times, bytes, options),
        setattrlist(path, list, times, bytes, options)
    )
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_working_directory(buffer: *mut u8, bytes: usize) -> isize {
    // SAFETY: Java passes a buffer of that many bytes.
    if unsafe { getcwd(buffer, bytes) }.is_null() { -errno() as isize } else { 0 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_real_path(path: *const u8, buffer: *mut [u8; PATH_MAX]) -> i32 {
    // SAFETY: Java passes a C string, and room for the longest path.
    if unsafe { realpath(path, buffer.cast()) }.is_null() { -errno() } else { 0 }
}

imports! {
    fn rt_access(path: *const u8, mode: i32) -> i32 = access(path, mode) via uninterrupted;
    fn rt_set_link_mode(directory: i32, path: *const u8, mode: u32) -> i32
        = fchmodat(directory, path, mode as u16, AT_SYMLINK_NOFOLLOW) via uninterrupted;
    fn rt_make_directory(path: *const u8, mode: u32) -> i32 = mkdir(path, mode as u16);
    fn rt_make_node(path: *const u8, mode: u32, device: i64) -> i32
        = mknod(path, mode as u16, device as i32) via uninterrupted;
    fn rt_unlink(directory: i32, path: *const u8, flags: i32) -> i32 = unlinkat(directory, path, flags);
    fn rt_rename(from_directory: i32, from: *const u8, to_directory: i32, to: *const u8) -> i32
        = renameat(from_directory, from, to_directory, to);
    fn rt_link(existing: *const u8, path: *const u8) -> i32 = link(existing, path) via uninterrupted;
    fn rt_symlink(target: *const u8, path: *const u8) -> i32 = symlink(target, path);
    fn rt_clone_file(existing: *const u8, path: *const u8, flags: u32) -> i32 = clonefile(existing, path, flags);
    fn rt_read_link(path: *const u8, buffer: *mut u8, bytes: usize) -> isize = readlink(path, buffer, bytes);

    /// Stores the `statfs` of the file system that holds a file.
    fn rt_volume(path: *const u8, out: *mut Volume) -> i32 = statfs(path, &mut *out) via uninterrupted;
    /// Stores a `statfs` for each mounted file system that fits, and gives their number. With null it only counts.
    fn rt_volumes(out: *mut Volume, bytes: i32) -> i32 = getfsstat(out, bytes, MNT_NOWAIT);

    fn rt_get_attribute(descriptor: i32, name: *const u8, value: *mut u8, bytes: usize) -> isize
        = fgetxattr(descriptor, name, value, bytes, 0, 0);
    fn rt_set_attribute(descriptor: i32, name: *const u8, value: *const u8, bytes: usize) -> i32
        = fsetxattr(descriptor, name, value, bytes, 0, 0);
    fn rt_remove_attribute(descriptor: i32, name: *const u8) -> i32 = fremovexattr(descriptor, name, 0);
    fn rt_list_attributes(descriptor: i32, names: *mut u8, bytes: usize) -> isize
        = flistxattr(descriptor, names, bytes, 0);
}
