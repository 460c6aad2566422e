//! Encodes the tables that `rimage_abi::monitoring` describes.

mod code;
mod heap;

use rimage_abi::monitoring::{CODE_PART, HEAP_PART, PARTS};
use rimage_abi::symbol;

use crate::Subject;

type Write = fn(Subject) -> Vec<u32>;

/// Appends to the call site tables the parts that the program's code uses.
pub(crate) fn append(subject: Subject, sites: &mut Vec<u8>) {
    let mut words = vec![0; PARTS];
    let parts: [(_, _, Write); PARTS] =
        [(HEAP_PART, symbol::DUMP_HEAP, heap::write), (CODE_PART, symbol::RECORDER_TABLES, code::write)];
    for (part, import, write) in parts {
        if subject.program.calls_import(subject.universe, import) {
            words[part] = words.len() as u32;
            words.extend(write(subject));
        }
    }
    if words.len() > PARTS {
        sites.resize(sites.len().next_multiple_of(4), 0);
        sites.extend(words.into_iter().flat_map(u32::to_le_bytes));
    }
}

/// Converts bytes to little-endian words, padding the last word with zeros.
fn as_words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.chunks(4).map(|chunk| u32::from_le_bytes(std::array::from_fn(|index| chunk.get(index).copied().unwrap_or(0))))
}
