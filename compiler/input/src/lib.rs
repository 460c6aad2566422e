//! Reads users' files within the limits of `docs/reference/limits.md`, in any encoding that a byte order mark
//! announces.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

/// The size limit of a file that is parsed, such as a class file or metadata.
pub const LARGEST_PARSED: u64 = 64 << 20;
/// The size limit of any other file.
pub const LARGEST_RESOURCE: u64 = 1 << 30;

/// Reads `source` to its end. A source whose declared `size` is above the limit is refused without being read.
pub fn read_within(source: impl Read, size: u64, limit: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {} MiB", limit >> 20));
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    // The limit is enforced again while reading, because a pipe declares no size.
    if source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read_within(&file, file.metadata()?.len(), limit)
}

pub fn read_text(path: &Path) -> io::Result<String> {
    String::from_utf8(as_utf8(&read(path, LARGEST_PARSED)?).into_owned()).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        io::Error::new(ErrorKind::InvalidData, format!("line {line} is not UTF-8"))
    })
}

/// Removes a byte order mark, and converts the text to UTF-8 if the mark announces UTF-16. Other bytes are returned
/// unchanged.
pub fn as_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (rest, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, rest @ ..] => (rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => (rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => return rest.into(),
        _ => return bytes.into(),
    };
    let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units).into_bytes().into()
}
