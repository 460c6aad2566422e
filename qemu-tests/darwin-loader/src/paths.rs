//! Names in the file system, and their attributes.

use std::ffi::{CString, c_void};
use std::fs;
use std::mem::zeroed;
use std::path::{Path, PathBuf};

use crate::translate::*;
use crate::{d, l};

/// Linux's name space for attributes that a program may set. Darwin has none.
const USER: &[u8] = b"user.";

pub struct Stream {
    own: *mut l::DIR,
    entry: d::dirent,
}

pub fn directory(descriptor: i32) -> i32 {
    require("Linux's AT_FDCWD", descriptor != l::AT_FDCWD);
    if descriptor == d::AT_FDCWD { l::AT_FDCWD } else { descriptor }
}

fn link_flags(flags: i32) -> i32 {
    linux_flags("a call on a path", flags, pairs![AT_SYMLINK_NOFOLLOW])
}

/// Linux has no time of creation here, so it is that of the last change.
unsafe fn status(out: &mut d::stat, call: impl FnOnce(&mut l::stat) -> i32) -> i32 {
    let mut it = zeroed();
    let result = checked(call(&mut it));
    *out = zeroed();
    (out.st_dev, out.st_rdev, out.st_ino, out.st_size) = (it.st_dev as _, it.st_rdev as _, it.st_ino, it.st_size);
    (out.st_mode, out.st_nlink, out.st_uid, out.st_gid) = (it.st_mode as _, it.st_nlink as _, it.st_uid, it.st_gid);
    (out.st_atime, out.st_atime_nsec) = (it.st_atime, it.st_atime_nsec);
    (out.st_mtime, out.st_mtime_nsec) = (it.st_mtime, it.st_mtime_nsec);
    (out.st_ctime, out.st_ctime_nsec) = (it.st_ctime, it.st_ctime_nsec);
    (out.st_birthtime, out.st_birthtime_nsec) = (it.st_mtime, it.st_mtime_nsec);
    result
}

unsafe fn mounts() -> Vec<(PathBuf, d::statfs)> {
    let table = fs::read_to_string("/proc/self/mounts").unwrap_or_default();
    let mount = |line: &str| {
        let (words, mut volume): (Vec<_>, d::statfs) = (line.split(' ').collect(), zeroed());
        store_text(&mut volume.f_mntfromname, words[0].as_bytes());
        store_text(&mut volume.f_mntonname, words[1].as_bytes());
        store_text(&mut volume.f_fstypename, words[2].as_bytes());
        volume.f_flags = (d::MNT_LOCAL | if words[3].starts_with("ro") { d::MNT_RDONLY } else { 0 }) as u32;
        (words[1].into(), volume)
    };
    table.lines().map(mount).collect()
}

unsafe fn volume(path: &Path, out: &mut d::statfs, call: impl FnOnce(&mut l::statvfs) -> i32) -> i32 {
    let mut it = zeroed();
    let (result, path) = (checked(call(&mut it)), path.canonicalize().unwrap_or_default());
    let mounts = mounts().into_iter().filter(|mount| path.starts_with(&mount.0));
    *out = mounts.max_by_key(|mount| mount.0.as_os_str().len()).map_or(zeroed(), |mount| mount.1);
    (out.f_bsize, out.f_blocks, out.f_bfree, out.f_bavail) = (it.f_frsize as _, it.f_blocks, it.f_bfree, it.f_bavail);
    result
}

fn linux_times(times: &[d::timespec; 2]) -> [l::timespec; 2] {
    times.map(|time| {
        let tv_nsec = if time.tv_nsec == d::UTIME_OMIT { l::UTIME_OMIT } else { time.tv_nsec };
        require("a time", time.tv_nsec < 1_000_000_000);
        l::timespec { tv_sec: time.tv_sec, tv_nsec }
    })
}

/// The times of access and change in a list of attributes, whose values are in the order of their bits.
unsafe fn listed_times(list: &d::attrlist, values: *const d::timespec, bytes: usize) -> [l::timespec; 2] {
    let bits = [d::ATTR_CMN_CRTIME, d::ATTR_CMN_MODTIME, d::ATTR_CMN_ACCTIME];
    let is_known = list.commonattr & !bits.iter().sum::<u32>() == 0 && list.volattr | list.dirattr | list.fileattr == 0;
    let has_room = bytes == list.commonattr.count_ones() as usize * size_of::<d::timespec>();
    require("setattrlist", list.bitmapcount == d::ATTR_BIT_MAP_COUNT && is_known && has_room);
    let time = |bit: u32| match list.commonattr & bit {
        0 => d::timespec { tv_sec: 0, tv_nsec: d::UTIME_OMIT },
        _ => values.add((list.commonattr & (bit - 1)).count_ones() as usize).read(),
    };
    linux_times(&[time(d::ATTR_CMN_ACCTIME), time(d::ATTR_CMN_MODTIME)])
}

unsafe fn attribute(name: Text, has_defaults: bool) -> CString {
    require("an extended attribute", has_defaults);
    CString::from_vec_unchecked([USER, bytes(name)].concat())
}

stand_ins! {
    fn fstat(descriptor: i32, out: &mut d::stat) -> i32 {
        status(out, |own| l::fstat(descriptor, own))
    }

    fn fstatat(from: i32, path: Text, out: &mut d::stat, flags: i32) -> i32 {
        status(out, |own| l::fstatat(directory(from), path, own, link_flags(flags)))
    }

    fn statfs(path: Text, out: &mut d::statfs) -> i32 {
        volume(as_path(path), out, |own| l::statvfs(path, own))
    }

    fn fstatfs(descriptor: i32, out: &mut d::statfs) -> i32 {
        volume(format!("/proc/self/fd/{descriptor}").as_ref(), out, |own| l::fstatvfs(descriptor, own))
    }

    fn getfsstat(out: *mut d::statfs, bytes: i32, flags: i32) -> i32 {
        require("getfsstat", flags == d::MNT_NOWAIT);
        let mut mounts = mounts();
        if !out.is_null() {
            mounts.truncate(bytes as usize / size_of::<d::statfs>());
            mounts.iter().enumerate().for_each(|(index, mount)| out.add(index).write(mount.1));
        }
        mounts.len() as i32
    }

    fn access(path: Text, mode: i32) -> i32 {
        checked(l::access(path, linux_flags("access", mode, pairs![R_OK, W_OK, X_OK])))
    }

    fn fchmod(descriptor: i32, mode: d::mode_t) -> i32 {
        checked(l::fchmod(descriptor, mode.into()))
    }

    fn fchmodat(from: i32, path: Text, mode: d::mode_t, flags: i32) -> i32 {
        let is_link = link_flags(flags) != 0 && l::readlinkat(directory(from), path, &mut 0, 1) > 0;
        if is_link { fail(d::ENOTSUP) } else { checked(l::fchmodat(directory(from), path, mode.into(), 0)) }
    }

    fn fchown(descriptor: i32, user: u32, group: u32) -> i32 {
        checked(l::fchown(descriptor, user, group))
    }

    fn fchownat(from: i32, path: Text, user: u32, group: u32, flags: i32) -> i32 {
        checked(l::fchownat(directory(from), path, user, group, link_flags(flags)))
    }

    fn futimens(descriptor: i32, times: &[d::timespec; 2]) -> i32 {
        checked(l::futimens(descriptor, linux_times(times).as_ptr()))
    }

    fn utimensat(from: i32, path: Text, times: &[d::timespec; 2], flags: i32) -> i32 {
        checked(l::utimensat(directory(from), path, linux_times(times).as_ptr(), link_flags(flags)))
    }

    fn setattrlist(path: Text, list: &d::attrlist, values: *const d::timespec, bytes: usize, options: i32) -> i32 {
        let flags = linux_flags("setattrlist", options, pairs![FSOPT_NOFOLLOW = AT_SYMLINK_NOFOLLOW]);
        checked(l::utimensat(l::AT_FDCWD, path, listed_times(list, values, bytes).as_ptr(), flags))
    }

    fn fsetattrlist(descriptor: i32, list: &d::attrlist, values: *const d::timespec, bytes: usize, options: u32) -> i32 {
        require("fsetattrlist", options & !d::FSOPT_NOFOLLOW == 0);
        checked(l::futimens(descriptor, listed_times(list, values, bytes).as_ptr()))
    }

    fn mkdir(path: Text, mode: d::mode_t) -> i32 {
        checked(l::mkdir(path, mode.into()))
    }

    fn mknod(path: Text, mode: d::mode_t, device: d::dev_t) -> i32 {
        checked(l::mknod(path, mode.into(), device as _))
    }

    fn unlinkat(from: i32, path: Text, flags: i32) -> i32 {
        match l::unlinkat(directory(from), path, linux_flags("unlinkat", flags, pairs![AT_REMOVEDIR])) {
            -1 if linux_errno() == l::EISDIR => fail(d::EPERM),
            result => checked(result),
        }
    }

    fn renameat(from: i32, old: Text, to: i32, new: Text) -> i32 {
        checked(l::renameat(directory(from), old, directory(to), new))
    }

    fn link(existing: Text, path: Text) -> i32 {
        checked(l::linkat(l::AT_FDCWD, existing, l::AT_FDCWD, path, l::AT_SYMLINK_FOLLOW))
    }

    fn symlink(target: Text, path: Text) -> i32 {
        checked(l::symlink(target, path))
    }

    /// As on any file system but APFS.
    fn clonefile() -> i32 {
        fail(d::ENOTSUP)
    }

    fn readlink(path: Text, buffer: *mut u8, bytes: usize) -> isize {
        checked(l::readlink(path, buffer, bytes))
    }

    fn realpath(path: Text, buffer: *mut u8) -> *mut u8 {
        let mut own = [0; l::PATH_MAX as usize];
        if non_null(l::realpath(path, own.as_mut_ptr())).is_null() {
            return std::ptr::null_mut();
        } else if bytes(own.as_ptr()).len() >= d::PATH_MAX as usize {
            fail::<i32>(d::ENAMETOOLONG);
            return std::ptr::null_mut();
        }
        l::strcpy(buffer, own.as_ptr())
    }

    fn getcwd(buffer: *mut u8, bytes: usize) -> *mut u8 {
        non_null(l::getcwd(buffer, bytes))
    }

    fn fdopendir(descriptor: i32) -> Option<Box<Stream>> {
        let own = non_null(l::fdopendir(descriptor));
        (!own.is_null()).then(|| Box::new(Stream { own, entry: zeroed() }))
    }

    fn readdir(stream: &mut Stream) -> Option<&d::dirent> {
        let name = bytes(l::readdir(stream.own).as_ref()?.d_name.as_ptr());
        stream.entry = d::dirent { d_namlen: name.len() as u16, ..zeroed() };
        store_text(&mut stream.entry.d_name, name);
        Some(&stream.entry)
    }

    fn closedir(stream: Box<Stream>) -> i32 {
        checked(l::closedir(stream.own))
    }

    fn fgetxattr(descriptor: i32, name: Text, value: *mut c_void, bytes: usize, position: u32, options: u32) -> isize {
        checked(l::fgetxattr(descriptor, attribute(name, position | options == 0).as_ptr(), value, bytes))
    }

    fn fsetxattr(descriptor: i32, name: Text, value: *const c_void, bytes: usize, position: u32, options: u32) -> i32 {
        checked(l::fsetxattr(descriptor, attribute(name, position | options == 0).as_ptr(), value, bytes, 0))
    }

    fn fremovexattr(descriptor: i32, name: Text, options: u32) -> i32 {
        checked(l::fremovexattr(descriptor, attribute(name, options == 0).as_ptr()))
    }

    fn flistxattr(descriptor: i32, out: *mut u8, bytes: usize, options: u32) -> isize {
        require("flistxattr", options == 0);
        let mut all = vec![0; 64 << 10];
        let Ok(size) = usize::try_from(checked(l::flistxattr(descriptor, all.as_mut_ptr(), all.len()))) else { return -1 };
        let names = all[..size].split_inclusive(|&byte| byte == 0).filter_map(|name| name.strip_prefix(USER));
        let names = names.collect::<Vec<_>>().concat();
        if !out.is_null() && names.len() > bytes {
            return fail(d::ERANGE);
        } else if !out.is_null() {
            out.copy_from(names.as_ptr(), names.len());
        }
        names.len() as isize
    }
}
