//! Read-only access to the build machine's files. The error numbers used here are the same on every POSIX target.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;

use rimage_eval::{Call, Outcome, abort};
use rimage_ir::Const;
use rimage_universe::{Literal, Storage, Universe};

const FIRST_DESCRIPTOR: i64 = 3;
const EBADF: i64 = 9;

struct Open {
    file: File,
    path: PathBuf,
    /// The remaining entries, if this is a directory that is being read.
    names: Option<VecDeque<OsString>>,
}

#[derive(Default)]
pub struct Files {
    open: BTreeMap<i64, Open>,
    /// Whether a file under `/dev` has been opened, which may be a source of entropy.
    pub has_opened_device: bool,
}

impl Files {
    pub fn is_open(&self, descriptor: i32) -> bool {
        self.open.contains_key(&descriptor.into())
    }

    /// Implements an import. As with a system call, a negative result is an error number.
    pub fn import(&mut self, call: &mut Call, symbol: &str) -> Outcome<Const> {
        let result = match symbol {
            "rt_open" => {
                let path = self.path_at(call)?;
                if call.number(2) & 3 != 0 {
                    return abort(format!("it opens {} for writing", path.display()));
                }
                self.has_opened_device |= path.starts_with("/dev");
                self.add(File::open(&path), path)
            }
            "rt_copy_descriptor" => match self.open.get(&call.number(0)) {
                Some(open) => self.add(open.file.try_clone(), open.path.clone()),
                None => Ok(-EBADF),
            },
            "rt_close" => {
                self.open.remove(&call.number(0));
                Ok(0)
            }
            "rt_read" | "rt_read_once" | "rt_read_at" if call.number(0) == 0 => {
                return abort("it reads standard input");
            }
            "rt_read" | "rt_read_once" | "rt_read_at" => {
                let (descriptor, position) = (call.number(0), (symbol == "rt_read_at").then(|| call.number(3)));
                let buffer = call.vm.bytes_mut(Const::Null, call.args[1], call.number(2))?;
                self.with(descriptor, |Open { file, .. }| match position {
                    Some(position) => Ok(file.read_at(buffer, position as u64)? as i64),
                    None => Ok(file.read(buffer)? as i64),
                })
            }
            "rt_write" | "rt_write_once" => Ok(-EBADF),
            "rt_seek" => {
                let offset = call.number(1);
                let from = [SeekFrom::Start(offset as u64), SeekFrom::Current(offset), SeekFrom::End(offset)];
                self.with(call.number(0), |open| Ok(open.file.seek(from[call.number(2) as usize % 3])? as i64))
            }
            "rt_status" => {
                // The only flag that the runtime passes means "do not follow a link".
                let status = if call.args[2].is_zero() { fs::metadata } else { fs::symlink_metadata };
                copy_out(call, 3, status(self.path_at(call)?).map(encode_status))?.and(Ok(0))
            }
            "rt_access" => {
                const EXECUTE: i64 = 1;
                const WRITE: i64 = 2;
                let (status, mode) = (fs::metadata(path(call, 0)?), call.number(1));
                let allows = |it: fs::Metadata| mode & WRITE == 0 && (mode & EXECUTE == 0 || it.mode() & 0o111 != 0);
                status.and_then(|it| allows(it).then_some(0).ok_or(ErrorKind::PermissionDenied.into()))
            }
            "rt_read_link" => {
                let target = fs::read_link(path(call, 0)?);
                copy_out(call, 1, target.map(|it| it.into_os_string().into_encoded_bytes()))?
            }
            "rt_read_directory" => match self.open.get_mut(&call.number(0)) {
                Some(open) => {
                    let entry = open.next_entry(call.universe);
                    copy_out(call, 1, entry)?
                }
                None => Ok(-EBADF),
            },
            "rt_available" | "rt_is_terminal" => Ok(0),
            "rt_descriptor_limit" => Ok(1024),
            _ => return call.unsupported(),
        };
        let number = result.unwrap_or_else(|error| match error.kind() {
            ErrorKind::NotFound => -2,
            ErrorKind::PermissionDenied => -13,
            ErrorKind::NotADirectory => -20,
            ErrorKind::IsADirectory => -21,
            ErrorKind::InvalidInput => -22,
            _ => -5,
        });
        let is_long = call.universe[call.method].result.as_ref().is_some_and(|result| result.storage == Storage::Long);
        Ok(if is_long { Const::Long(number) } else { Const::Int(number as i32) })
    }

    fn add(&mut self, file: io::Result<File>, path: PathBuf) -> io::Result<i64> {
        let descriptor = self.open.keys().next_back().map_or(FIRST_DESCRIPTOR, |last| last + 1);
        self.open.insert(descriptor, Open { file: file?, path, names: None });
        Ok(descriptor)
    }

    fn with(&mut self, descriptor: i64, work: impl FnOnce(&mut Open) -> io::Result<i64>) -> io::Result<i64> {
        self.open.get_mut(&descriptor).map_or(Ok(-EBADF), work)
    }

    /// The path that the first two arguments denote, as for `openat`. A null path means the descriptor's own file.
    fn path_at(&self, call: &Call) -> Outcome<PathBuf> {
        let folder = self.open.get(&call.number(0)).map(|open| open.path.clone()).unwrap_or_default();
        Ok(if call.args[1].is_zero() { folder } else { folder.join(path(call, 1)?) })
    }
}

impl Open {
    /// The directory's next entry in name order, laid out as the target's `Abi` class says. It is empty at the end.
    fn next_entry(&mut self, universe: &mut Universe) -> io::Result<Vec<u8>> {
        let abi = universe.load("rimage/rt/abi/Abi").expect("every platform has the class");
        let offset = |name: &str| match universe.declared_field(abi, name).and_then(|field| universe[field].constant) {
            Some(Literal::Int(offset)) => offset as usize,
            _ => panic!("the runtime lacks the constant Abi.{name}"),
        };
        if self.names.is_none() {
            let mut names = fs::read_dir(&self.path)?.map(|it| Ok(it?.file_name())).collect::<io::Result<Vec<_>>>()?;
            names.sort();
            self.names = Some(names.into());
        }
        let Some(name) = self.names.as_mut().and_then(VecDeque::pop_front) else { return Ok(Vec::new()) };
        let mut entry = [&vec![0; offset("ENTRY_NAME")], name.as_bytes(), &[0]].concat();
        let length = entry.len() as u16;
        entry[offset("ENTRY_LENGTH")..][..2].copy_from_slice(&length.to_le_bytes());
        Ok(entry)
    }
}

/// An argument that points to a C string.
fn path(call: &Call, index: usize) -> Outcome<PathBuf> {
    let Some(bytes) = call.vm.native_memory(call.args[index]) else { return abort("it uses native memory") };
    Ok(OsStr::from_bytes(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into())
}

/// Copies the data of a successful operation to the buffer that an argument points to, and returns its length.
fn copy_out(call: &mut Call, index: usize, data: io::Result<Vec<u8>>) -> Outcome<io::Result<i64>> {
    data.map_or_else(|error| Ok(Err(error)), |bytes| call.vm.write_native(call.args[index], &bytes).map(Ok))
}

/// The array of `long` values in which the runtime receives a file's status.
fn encode_status(it: fs::Metadata) -> Vec<u8> {
    let sizes =
        [it.mode().into(), it.ino(), it.dev(), it.rdev(), it.nlink(), it.uid().into(), it.gid().into(), it.size()];
    let times = [it.atime(), it.atime_nsec(), it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec(), 0, 0, 0];
    sizes.map(u64::cast_signed).into_iter().chain(times).flat_map(i64::to_le_bytes).collect()
}
