//! The run-time options, which are the leading arguments of an image.

use crate::heap::MIN_SIZE;

pub const MIN_STACK: u64 = 64 << 10;
pub const MAX_STACK: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub max_heap: Option<u64>,
    pub initial_heap: Option<u64>,
    pub young: Option<u64>,
    pub stack: Option<u64>,
    pub stress: u32,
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
                    bytes if bytes < MIN_SIZE.into() => return Err(bad("the heap needs at least 256k")),
                    bytes => options.max_heap = Some(bytes),
                },
                [b'-', b'X', b'm', b's', text @ ..] => {
                    options.initial_heap = Some(size(text)?);
                    initial_argument = argument;
                }
                [b'-', b'X', b'm', b'n', text @ ..] => match size(text)? {
                    ..0x1_0000 => return Err(bad("the young space needs at least 64k")),
                    bytes => options.young = Some(bytes),
                },
                [b'-', b'X', b's', b's', text @ ..] => match size(text)? {
                    0 => options.stack = None,
                    bytes @ MIN_STACK..=MAX_STACK => options.stack = Some(bytes),
                    _ => return Err(bad("a stack takes from 64k to 1g")),
                },
                [b'-', b'X', b'X', b':', option @ ..] => {
                    let period = option.strip_prefix(b"GCStress=").ok_or(bad("the only -XX option is GCStress=N"))?;
                    let period = parse_number(period).and_then(|period| period.try_into().ok());
                    options.stress = period.ok_or(bad("expected a number, such as 1 or 100"))?;
                }
                [b'-', b'D', _, ..] => {}
                _ => break,
            }
            options.count += 1;
        }
        if options.initial_heap.zip(options.max_heap).is_some_and(|(initial, max)| initial > max) {
            return Err(BadOption { argument: initial_argument, problem: "the initial heap is larger than -Xmx" });
        }
        Ok(options)
    }
}

fn parse_number(digits: &[u8]) -> Option<u64> {
    let append = |number: u64, &digit| number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into());
    digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())
}

#[inline(never)]
fn parse_size(text: &[u8]) -> Option<u64> {
    let (unit, digits) = text.split_last()?;
    match b"kmgt".iter().position(|&letter| letter == unit.to_ascii_lowercase()) {
        Some(power) => parse_number(digits)?.checked_mul(1024 << (10 * power)),
        None => parse_number(text),
    }
}
