//! The run-time options, which are the leading arguments of an image.

use crate::heap::{MIN_SIZE, Settings};

pub const MIN_STACK: usize = 64 << 10;
pub const MAX_STACK: usize = 1 << 30;

const UNKNOWN: &str = "the -XX options are +PrintGC, +VerifyGC, -AutomaticReferenceHandling and GCStress=N";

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
    /// Reads options up to the first argument that is none. `-D` is left to the Java half.
    pub fn parse<'a>(arguments: impl Iterator<Item = &'a [u8]>) -> Result<Options, BadOption<'a>> {
        let mut options = Options::default();
        let mut initial_argument: &[u8] = &[];
        for argument in arguments {
            let bad = |problem| BadOption { argument, problem };
            let size = |text| parse_size(text).ok_or(bad("expected a size, such as 512k, 64m or 2g"));
            match argument {
                [b'-', b'X', b'm', b'x', text @ ..] => match size(text)? {
                    bytes if bytes < MIN_SIZE => return Err(bad("the heap needs at least 256k")),
                    bytes => options.max_heap = Some(bytes),
                },
                [b'-', b'X', b'm', b's', text @ ..] => {
                    options.heap.initial_size = size(text)?;
                    initial_argument = argument;
                }
                [b'-', b'X', b'm', b'n', text @ ..] => match size(text)? {
                    ..0x1_0000 => return Err(bad("the young space needs at least 64k")),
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
                    _ => return Err(bad(UNKNOWN)),
                },
                [b'-', b'X', b'X', b':', option @ ..] => {
                    let period = parse_number(option.strip_prefix(b"GCStress=").ok_or(bad(UNKNOWN))?);
                    options.heap.stress = period.ok_or(bad("expected a number, such as 1 or 100"))?;
                }
                [b'-', b'D', _, ..] => {}
                _ => break,
            }
            options.count += 1;
        }
        if options.max_heap.is_some_and(|max| options.heap.initial_size > max) {
            return Err(BadOption { argument: initial_argument, problem: "the initial heap is larger than -Xmx" });
        }
        Ok(options)
    }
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
