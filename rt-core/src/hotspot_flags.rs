//! The `-XX` flags that only tune HotSpot's own collectors, compilers and diagnostics. An image accepts and ignores
//! them.

/// Prefixes of whole families of flags, whose members also differ between CPUs.
const PREFIXES: &[u8] = b"Use G1 Z Shenandoah Tier Print AOT";

/// The other product flags of HotSpot 25 that have no effect on what a program computes. A space or a newline ends
/// each.
const NAMES: &[u8] = include_bytes!("hotspot_flags.txt");

/// An image holds only the names' hashes, which take a tenth of the room. As a result, one misspelling in 150 passes
/// for a flag.
static HASHES: [u16; count()] = {
    let (mut hashes, mut rest, mut index) = ([0; count()], NAMES, 0);
    while index < hashes.len() {
        let mut length = 0;
        while rest[length] > b' ' {
            length += 1;
        }
        hashes[index] = hash(rest.split_at(length).0);
        (rest, index) = (rest.split_at(length + 1).1, index + 1);
    }
    hashes
};

const fn count() -> usize {
    let (mut count, mut text) = (0, NAMES);
    while let [first, rest @ ..] = text {
        (count, text) = (count + (*first <= b' ') as usize, rest);
    }
    count
}

const fn hash(mut name: &[u8]) -> u16 {
    let mut hash = 0u16;
    while let [first, rest @ ..] = name {
        (hash, name) = (hash.wrapping_mul(31).wrapping_add(*first as u16), rest);
    }
    hash
}

pub fn is_internal(name: &[u8]) -> bool {
    let wanted = hash(name);
    // `rfind` stays a plain loop, while `contains` would be unrolled and larger.
    crate::options::starts_with_any(name, PREFIXES) || HASHES.iter().rfind(|&&known| known == wanted).is_some()
}
