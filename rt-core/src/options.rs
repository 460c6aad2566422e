//! The run-time options, which are the leading arguments of an image.

use core::cell::Cell;

pub use rimage_abi::image::limit::{MAX_STACK, MIN_STACK};
use rimage_abi::image::limit::{MIN_HEAP, MIN_YOUNG};
use rimage_abi::image::{Header, flag};

use crate::heap::{MIN_SIZE, Settings};

const _: () = assert!(MIN_HEAP >= MIN_SIZE);

const UNKNOWN: &str = "the -XX options are +PrintGC, +VerifyGC, -AutomaticReferenceHandling, GCStress=N and those \
                       that --enable-monitoring builds in";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub max_heap: Option<usize>,
    pub heap: Settings,
    pub stack: Option<usize>,
    /// Whether the program enqueues references itself, and no thread does.
    pub manual_references: bool,
    /// How many arguments were options.
    pub count: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub struct BadOption<'a> {
    pub argument: &'a [u8],
    pub problem: &'static str,
}

impl Options {
    /// What the build has chosen.
    fn defaults(header: &Header) -> Options {
        let bytes = |kibibytes: u32| (kibibytes != 0).then_some((kibibytes as usize) << 10);
        let has = |flag: u32| header.default_flags & flag != 0;
        Options {
            max_heap: bytes(header.default_max_heap),
            heap: Settings {
                initial_size: (header.default_initial_heap as usize) << 10,
                young_size: bytes(header.default_young_size),
                prints: has(flag::PRINTS_COLLECTIONS),
                verifies: has(flag::VERIFIES_HEAP),
                ..Settings::default()
            },
            stack: bytes(header.default_stack),
            manual_references: has(flag::MANUAL_REFERENCES),
            count: 0,
        }
    }

    /// Reads options up to the first argument that is none. `-D` is left to the Java half.
    pub fn parse<'a>(header: &Header, arguments: impl Iterator<Item = &'a [u8]>) -> Result<Options, BadOption<'a>> {
        let mut options = Options::defaults(header);
        let has_monitoring = header.default_flags & flag::HAS_MONITORING != 0;
        let mut initial_argument: &[u8] = &[];
        for argument in arguments {
            let bad = |problem| BadOption { argument, problem };
            let size = |text| parse_size(text).ok_or(bad("expected a size, such as 512k, 64m or 2g"));
            match argument {
                [b'-', b'X', b'm', b'x', text @ ..] => match size(text)? {
                    bytes if bytes < MIN_HEAP => return Err(bad("the heap needs at least 256k")),
                    bytes => options.max_heap = Some(bytes),
                },
                [b'-', b'X', b'm', b's', text @ ..] => {
                    options.heap.initial_size = size(text)?;
                    initial_argument = argument;
                }
                [b'-', b'X', b'm', b'n', text @ ..] => match size(text)? {
                    ..MIN_YOUNG => return Err(bad("the young space needs at least 64k")),
                    bytes => options.heap.young_size = Some(bytes),
                },
                [b'-', b'X', b's', b's', text @ ..] => match size(text)? {
                    0 => options.stack = None,
                    bytes @ MIN_STACK..=MAX_STACK => options.stack = Some(bytes),
                    _ => return Err(bad("a stack takes from 64k to 1g")),
                },
                [b'-', b'X', b'X', b':', sign @ (b'+' | b'-'), flag @ ..] => match flag {
                    b"PrintGC" => options.heap.prints = *sign == b'+',
                    b"VerifyGC" => options.heap.verifies = *sign == b'+',
                    b"AutomaticReferenceHandling" => options.manual_references = *sign == b'-',
                    _ if has_monitoring => {}
                    _ => return Err(bad(UNKNOWN)),
                },
                _ if argument.starts_with(b"-XX:ProfilesDumpFile=") => {}
                _ if let Some(count) = argument.strip_prefix(b"-XX:AllocationFailureStress=") => {
                    options.heap.failure_stress = parse_number(count).ok_or(bad("expected a number, such as 1000"))?;
                }
                [b'-', b'X', b'X', b':', option @ ..] => match option.strip_prefix(b"GCStress=").map(parse_number) {
                    Some(period) => options.heap.stress = period.ok_or(bad("expected a number, such as 1 or 100"))?,
                    None if has_monitoring => {}
                    None => return Err(bad(UNKNOWN)),
                },
                [b'-', b'D', _, ..] => {}
                _ => break,
            }
            options.count += 1;
        }
        if let Some(max) = options.max_heap.filter(|&max| options.heap.initial_size > max) {
            // Only the build's default gives way.
            if !initial_argument.is_empty() {
                return Err(BadOption { argument: initial_argument, problem: "the initial heap is larger than -Xmx" });
            }
            options.heap.initial_size = max;
        }
        Ok(options)
    }
}

/// How many of the first arguments may be options, once any that stand among the program's have been moved there.
pub fn gather<'a, T: Copy>(header: &Header, arguments: &[Cell<T>], text: impl Fn(T) -> &'a [u8]) -> usize {
    if header.default_flags & flag::OPTIONS_ANYWHERE == 0 {
        return if header.default_flags & flag::TAKES_NO_OPTIONS == 0 { arguments.len() } else { 0 };
    }
    let mut count = 0;
    for (index, argument) in arguments.iter().enumerate() {
        let is_option = match text(argument.get()) {
            [b'-', b'X', b'm', b'x' | b's' | b'n', ..]
            | [b'-', b'X', b's', b's', ..]
            | [b'-', b'X', b'X', b':', ..] => true,
            [b'-', b'D', _, rest @ ..] => rest.contains(&b'='),
            _ => false,
        };
        if is_option {
            arguments.iter().take(index + 1).skip(count).fold(argument.get(), |carried, slot| slot.replace(carried));
            count += 1;
        }
    }
    count
}

#[inline(never)]
pub fn parse_number(digits: &[u8]) -> Option<usize> {
    let append = |number: usize, &digit| number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)? as usize);
    digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())
}

#[inline(never)]
fn parse_size(text: &[u8]) -> Option<usize> {
    let (unit, digits) = text.split_last()?;
    match b"kmgt".iter().position(|&letter| letter == unit.to_ascii_lowercase()) {
        Some(power) => parse_number(digits)?.checked_mul(1024 << (10 * power)),
        None => parse_number(text),
    }
}
