//! Reading the build machine's files. The error numbers used here are the same on every POSIX target.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;

use rimage_ir::Const;
use rimage_universe::{Literal, Universe};

use super::{int, long, number};
use crate::Snapshot;
use crate::hooks::Hook;
use crate::transaction::{Outcome, defer};

const FIRST_DESCRIPTOR: i32 = 3;
const EBADF: i64 = 9;

struct Open {
    file: File,
    path: PathBuf,
    /// Of a directory that is being read: the names that are left.
    names: Option<VecDeque<OsString>>,
}

#[derive(Default)]
pub struct Files(BTreeMap<i32, Open>);

impl Files {
    pub fn is_open(&self, descriptor: i32) -> bool {
        self.0.contains_key(&descriptor)
    }

    fn add(&mut self, file: io::Result<File>, path: PathBuf) -> io::Result<i64> {
        let descriptor = self.0.keys().next_back().map_or(FIRST_DESCRIPTOR, |last| last + 1);
        self.0.insert(descriptor, Open { file: file?, path, names: None });
        Ok(descriptor.into())
    }

    /// The result of `work`, or a negative error number.
    fn with(&mut self, descriptor: Const, work: impl FnOnce(&mut Open) -> io::Result<i64>) -> i64 {
        self.0.get_mut(&(number(descriptor) as i32)).map_or(-EBADF, |open| or_errno(work(open)))
    }
}

fn or_errno(result: io::Result<i64>) -> i64 {
    result.unwrap_or_else(|error| match error.kind() {
        ErrorKind::NotFound => -2,
        ErrorKind::PermissionDenied => -13,
        ErrorKind::NotADirectory => -20,
        ErrorKind::IsADirectory => -21,
        ErrorKind::InvalidInput => -22,
        _ => -5,
    })
}

pub fn hook(symbol: &str) -> Option<Hook> {
    Some(match symbol {
        "rt_open" => |snapshot, _, args| {
            let path = snapshot.path(args[0], args[1])?;
            if number(args[2]) & 3 != 0 {
                return defer(format!("it opens {} for writing", path.display()));
            }
            snapshot.host.has_drawn |= path.starts_with("/dev");
            int(or_errno(snapshot.host.files.add(File::open(&path), path)) as i32)
        },
        "rt_copy_descriptor" => |snapshot, _, args| {
            let Some(open) = snapshot.host.files.0.get(&(number(args[0]) as i32)) else { return int(-EBADF as i32) };
            let (file, path) = (open.file.try_clone(), open.path.clone());
            int(or_errno(snapshot.host.files.add(file, path)) as i32)
        },
        "rt_close" => |snapshot, _, args| {
            snapshot.host.files.0.remove(&(number(args[0]) as i32));
            int(0)
        },
        "rt_read" | "rt_read_once" | "rt_read_at" => |snapshot, _, args| {
            if number(args[0]) == 0 {
                return defer("it reads standard input");
            }
            let mut bytes = vec![0; snapshot.native_bytes(args[1], number(args[2]))?.len()];
            let count =
                snapshot.host.files.with(args[0], |open| {
                    let position = args.get(3).map(|&position| number(position) as u64);
                    Ok(if let Some(at) = position {
                        open.file.read_at(&mut bytes, at)
                    } else {
                        open.file.read(&mut bytes)
                    }? as i64)
                });
            snapshot.store_bytes(args[1], &bytes[..count.max(0) as usize])?;
            long(count)
        },
        "rt_write" | "rt_write_once" => |snapshot, _, args| {
            if !matches!(number(args[0]), 1 | 2) {
                return long(-EBADF);
            }
            let bytes = snapshot.native_bytes(args[1], number(args[2]))?.to_vec();
            snapshot.host.output.extend(bytes);
            long(number(args[2]))
        },
        "rt_seek" => |snapshot, _, args| {
            let offset = number(args[1]);
            let from = [SeekFrom::Start(offset as u64), SeekFrom::Current(offset), SeekFrom::End(offset)];
            long(
                snapshot
                    .host
                    .files
                    .with(args[0], |open| Ok(open.file.seek(from[number(args[2]) as usize % 3])? as i64)),
            )
        },
        "rt_status" => |snapshot, _, args| {
            let path = snapshot.path(args[0], args[1])?;
            // The only flag that the runtime passes says not to follow a link.
            let status = if args[2].is_zero() { fs::metadata(path) } else { fs::symlink_metadata(path) };
            let Ok(it) = status else { return int(or_errno(status.map(|_| 0)) as i32) };
            let sizes = [
                it.mode().into(),
                it.ino(),
                it.dev(),
                it.rdev(),
                it.nlink(),
                it.uid().into(),
                it.gid().into(),
                it.size(),
            ];
            let times =
                [it.atime(), it.atime_nsec(), it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec(), 0, 0, 0];
            let fields = sizes.map(|size: u64| size as i64).into_iter().chain(times);
            snapshot.store_bytes(args[3], &fields.flat_map(i64::to_le_bytes).collect::<Vec<u8>>())?;
            int(0)
        },
        "rt_access" => |snapshot, _, args| {
            const EXECUTE: i64 = 1;
            const WRITE: i64 = 2;
            let (path, mode) = (snapshot.path(Const::Int(-1), args[0])?, number(args[1]));
            let allows = |it: fs::Metadata| mode & WRITE == 0 && (mode & EXECUTE == 0 || it.mode() & 0o111 != 0);
            let access =
                fs::metadata(path).and_then(|it| allows(it).then_some(0).ok_or(ErrorKind::PermissionDenied.into()));
            int(or_errno(access) as i32)
        },
        "rt_read_link" => |snapshot, _, args| match fs::read_link(snapshot.path(Const::Int(-1), args[0])?) {
            Ok(target) => {
                let target = target.into_os_string().into_vec();
                snapshot.store_bytes(args[1], &target).and_then(|()| long(target.len() as i64))
            }
            Err(error) => long(or_errno(Err(error))),
        },
        "rt_working_directory" => |snapshot, _, args| {
            let folder = super::user_property("user.dir").unwrap_or_default();
            snapshot.host.disclose("user.dir", &folder);
            snapshot.store_bytes(args[0], format!("{folder}\0").as_bytes())?;
            long(folder.len() as i64 + 1)
        },
        "rt_read_directory" => read_directory,
        "rt_available" | "rt_is_terminal" => |_, _, _| int(0),
        "rt_descriptor_limit" => |_, _, _| int(1024),
        _ => return None,
    })
}

/// Gives one entry at a time, in name order, laid out as the target's `Abi` class says.
fn read_directory(snapshot: &mut Snapshot, universe: &mut Universe, args: &[Const]) -> crate::hooks::Answer {
    let abi = universe.load("rimage/rt/posix/Abi").expect("the caller is of that package");
    let offset = |name: &str| match universe.declared_field(abi, name).and_then(|field| universe[field].constant) {
        Some(Literal::Int(offset)) => offset as usize,
        _ => panic!("the runtime lacks the constant Abi.{name}"),
    };
    let mut entry = Vec::new();
    let length = snapshot.host.files.with(args[0], |open| {
        if open.names.is_none() {
            let mut names = fs::read_dir(&open.path)?.map(|it| Ok(it?.file_name())).collect::<io::Result<Vec<_>>>()?;
            names.sort();
            open.names = Some(names.into());
        }
        let Some(name) = open.names.as_mut().and_then(VecDeque::pop_front) else { return Ok(0) };
        entry = [&vec![0; offset("ENTRY_NAME")], name.as_bytes(), &[0]].concat();
        let length = entry.len() as u16;
        entry[offset("ENTRY_LENGTH")..][..2].copy_from_slice(&length.to_le_bytes());
        Ok(length.into())
    });
    snapshot.store_bytes(args[1], &entry)?;
    long(length)
}

impl Snapshot {
    /// A C string, relative to an open directory if `directory` is one. Null stands for that descriptor's own file.
    fn path(&mut self, directory: Const, address: Const) -> Outcome<PathBuf> {
        let open = self.host.files.0.get(&(number(directory) as i32));
        let folder = open.map(|open| open.path.clone()).unwrap_or_default();
        if address.is_zero() {
            return Ok(folder);
        }
        let Some((block, offset)) = self.native_place(address) else { return defer("it uses native memory") };
        let bytes = self.heap.bytes(block, 0, self.heap[block].size).get(offset as usize..).unwrap_or_default();
        Ok(folder.join(OsStr::from_bytes(bytes.split(|&byte| byte == 0).next().unwrap_or_default())))
    }

    fn store_bytes(&mut self, address: Const, bytes: &[u8]) -> Outcome<()> {
        self.native_bytes(address, bytes.len() as i64)?.copy_from_slice(bytes);
        Ok(())
    }
}
