//! What each run-time option means. [`crate::command_line`] finds them among the arguments and in the environment.

pub use rimage_abi::image::limit::{MAX_STACK, MIN_STACK};
use rimage_abi::image::limit::{MIN_HEAP, MIN_YOUNG};
use rimage_abi::image::{Header, flag};

use crate::heap::{MIN_SIZE, Settings};
use crate::hotspot_flags;

const _: () = assert!(MIN_HEAP >= MIN_SIZE);

/// Percentages are stored in thousandths of a percent.
const PERCENT: usize = 1000;
/// Below this, the heap takes `-XX:MinRAMPercentage` of the memory, and not `-XX:MaxRAMPercentage`.
const SMALL_HEAP: usize = 128 << 20;

/// Prefixes of the launcher's options that are ignored, because they concern only HotSpot's internals or lift a check.
const NEEDLESS: &[u8] = b"-Xlog -Xshare -Xint -Xcomp -Xmixed -Xbatch -Xverify -Xcheck -Xnoclassgc -Xdiag -verbose \
                          -Xdebug -XshowSettings -server -client --enable-preview --enable-native-access --sun-misc \
                          --illegal- --finalization=disabled";
/// Prefixes of the options that would change the program's code, which only a build can do.
const TOO_LATE: &[u8] = b"-ea -da -esa -dsa -enable -disable --add- -javaagent -agent";
const UNKNOWN: &str = "an image has no such option";

/// The options that size the heap by the machine's or the container's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shares {
    /// The value of `-XX:MaxRAM`, or zero.
    memory: usize,
    max: usize,
    min: usize,
    initial: usize,
}

impl Shares {
    pub const DEFAULT: Shares = Shares { memory: 0, max: 25 * PERCENT, min: 50 * PERCENT, initial: 0 };

    /// The most that the heap takes of this much memory, by HotSpot's rule.
    pub fn max_heap(&self, memory: usize) -> usize {
        let small = share(memory, self.min);
        if small < SMALL_HEAP { small } else { share(memory, self.max).max(SMALL_HEAP) }
    }
}

#[inline(never)]
fn share(memory: usize, percentage: usize) -> usize {
    memory.saturating_mul(percentage) / (100 * PERCENT)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub max_heap: Option<usize>,
    /// The heap limit that a percentage gives. Unlike `max_heap`, it is lowered if the image cannot have that much.
    pub heap_share: Option<usize>,
    pub heap: Settings,
    pub stack: Option<usize>,
    /// Whether the program enqueues references itself, and no thread does.
    pub manual_references: bool,
    pub exits_on_full_heap: bool,
    pub crashes_on_full_heap: bool,
    pub max_direct_memory: Option<usize>,
    /// Zero leaves the count to the platform.
    pub processors: usize,
    pub ignores_container: bool,
    /// How many options the run has.
    pub count: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Problem {
    /// The run cannot start.
    Error(&'static str),
    /// The option is ignored.
    Warning(&'static str),
}

/// Reads options from left to right.
pub struct Parser<'a> {
    header: &'a Header,
    options: Options,
    initial_heap: Option<usize>,
    shares: Shares,
    /// Whether the run has given a percentage or `-XX:MaxRAM` that affects the heap's limit.
    has_max_share: bool,
    /// Whether any `-XX` flag passes, as after `-XX:+IgnoreUnrecognizedVMOptions`.
    takes_any_flag: bool,
    /// Whether the next word belongs to this one, as after `--add-opens`.
    awaits_value: bool,
}

impl<'a> Parser<'a> {
    /// Starts from what the build has chosen.
    pub fn new(header: &'a Header) -> Parser<'a> {
        let has = |flag: u32| header.default_flags & flag != 0;
        let options = Options {
            heap: Settings {
                initial_size: (header.default_initial_heap as usize) << 10,
                young_size: bytes(header.default_young_size),
                prints: has(flag::PRINTS_COLLECTIONS),
                verifies: has(flag::VERIFIES_HEAP),
                ..Settings::default()
            },
            stack: bytes(header.default_stack),
            manual_references: has(flag::MANUAL_REFERENCES),
            ..Options::default()
        };
        Parser {
            header,
            options,
            initial_heap: None,
            shares: Shares::DEFAULT,
            has_max_share: false,
            takes_any_flag: false,
            awaits_value: false,
        }
    }

    /// Must see every option before [`Parser::take`] sees the first, because some options apply wherever they stand.
    pub fn preview(&mut self, option: &[u8]) {
        self.takes_any_flag |= starts_with_any(option, b"-XX:+IgnoreUnrecognizedVMOptions -XX:+Unlock");
    }

    /// `-D`, and the options of profiles and of monitoring, are left to the Java half.
    pub fn take(&mut self, option: &[u8]) -> Result<(), Problem> {
        self.options.count += 1;
        let awaits_value = option.starts_with(b"--add-") && split(option, b'=').1.is_empty();
        let is_value = core::mem::replace(&mut self.awaits_value, awaits_value);
        let (name, value) = match option {
            [b'-', b'D', _, ..] => return Ok(()),
            [b'-', b'X', b'X', b':', sign @ (b'+' | b'-'), name @ ..] => return self.switch(name, *sign == b'+'),
            [b'-', b'X', b'X', b':', setting @ ..] => split(setting, b'='),
            [b'-', b'X', b'm', b'x', size @ ..] => (&b"MaxHeapSize"[..], size),
            [b'-', b'X', b'm', b's', size @ ..] => (&b"InitialHeapSize"[..], size),
            [b'-', b'X', b'm', b'n', size @ ..] => {
                let size = Some(parse_size(size)?).filter(|&size| size >= MIN_YOUNG);
                self.options.heap.young_size = Some(size.ok_or(Problem::Error("the young space needs at least 64k"))?);
                return Ok(());
            }
            [b'-', b'X', b's', b's', size @ ..] => return self.set_stack(parse_size(size)?),
            _ if is_value || starts_with_any(option, NEEDLESS) => return Ok(()),
            _ if starts_with_any(option, TOO_LATE) => {
                return Err(Problem::Warning("an image's code is fixed when it is built"));
            }
            _ => return Err(Problem::Error(UNKNOWN)),
        };
        self.set(name, value)
    }

    fn set(&mut self, name: &[u8], value: &[u8]) -> Result<(), Problem> {
        let is = |wanted: &str| equals(name, wanted);
        let number = || parse_number(value).ok_or(Problem::Error("expected a number, such as 1 or 100"));
        let options = &mut self.options;
        if is("MaxHeapSize") {
            let size = Some(parse_size(value)?).filter(|&size| size >= MIN_HEAP);
            options.max_heap = Some(size.ok_or(Problem::Error("the heap needs at least 256k"))?);
        } else if is("InitialHeapSize") {
            self.initial_heap = Some(parse_size(value)?);
        } else if is("ThreadStackSize") {
            self.set_stack(parse_size(value)?.saturating_mul(1024))?;
        } else if is("MaxDirectMemorySize") {
            options.max_direct_memory = Some(parse_size(value)?);
        } else if is("ActiveProcessorCount") {
            options.processors = if let b"-1" = value { 0 } else { number()? };
        } else if is("GCStress") {
            options.heap.stress = number()?;
        } else if is("AllocationFailureStress") {
            options.heap.failure_stress = number()?;
        } else if is("InitialRAMPercentage") {
            self.shares.initial = parse_percentage(value)?;
        } else if is("MaxRAM") {
            (self.shares.memory, self.has_max_share) = (parse_size(value)?, true);
        } else if is("MaxRAMPercentage") {
            (self.shares.max, self.has_max_share) = (parse_percentage(value)?, true);
        } else if is("MinRAMPercentage") {
            (self.shares.min, self.has_max_share) = (parse_percentage(value)?, true);
        } else if !is("ProfilesDumpFile") {
            self.check_unused_flag(name, true)?;
        }
        Ok(())
    }

    fn switch(&mut self, name: &[u8], is_on: bool) -> Result<(), Problem> {
        let is = |wanted: &str| equals(name, wanted);
        let options = &mut self.options;
        match () {
            _ if is("PrintGC") => options.heap.prints = is_on,
            _ if is("VerifyGC") => options.heap.verifies = is_on,
            _ if is("AutomaticReferenceHandling") => options.manual_references = !is_on,
            _ if is("UseContainerSupport") => options.ignores_container = !is_on,
            _ if is("ExitOnOutOfMemoryError") => options.exits_on_full_heap = is_on,
            _ if is("CrashOnOutOfMemoryError") => options.crashes_on_full_heap = is_on,
            _ => self.check_unused_flag(name, is_on)?,
        }
        Ok(())
    }

    fn set_stack(&mut self, size: usize) -> Result<(), Problem> {
        self.options.stack = match size {
            0 => None,
            MIN_STACK..=MAX_STACK => Some(size),
            _ => return Err(Problem::Error("a stack takes from 64k to 1g")),
        };
        Ok(())
    }

    /// Accepts, warns of or rejects a flag that sets none of the runtime's options.
    fn check_unused_flag(&self, name: &[u8], is_on: bool) -> Result<(), Problem> {
        let lacks = |tool: u32| self.header.default_flags & tool == 0;
        if starts_with_any(name, b"HeapDumpOnOutOfMemoryError HeapDumpPath") {
            if is_on && lacks(flag::DUMPS_HEAP) {
                return Err(Problem::Warning("it needs a build with --enable-monitoring=heapdump"));
            }
        } else if starts_with_any(name, b"StartFlightRecording FlightRecorderOptions") {
            if lacks(flag::RECORDS) {
                return Err(Problem::Error("it needs a build with --enable-monitoring=jfr"));
            }
        } else if starts_with_any(name, b"OnOutOfMemoryError") {
            return Err(Problem::Error("an image runs no command; use -XX:+ExitOnOutOfMemoryError"));
        } else if starts_with_any(name, b"StackTraceInThrowable ShowCodeDetails") {
            if !is_on {
                return Err(Problem::Warning("an image cannot turn it off"));
            }
        } else if !self.takes_any_flag && !hotspot_flags::is_internal(name) {
            return Err(Problem::Error(UNKNOWN));
        }
        Ok(())
    }

    /// Settles the heap's sizes. `None` if `-Xms` is larger than `-Xmx`. `available` gives the memory that the process
    /// has, and is told whether a container's limit counts.
    pub fn finish(&self, available: impl FnOnce(bool) -> usize) -> Option<Options> {
        let mut options = self.options;
        if self.has_max_share || self.shares.initial != 0 || options.ignores_container {
            let memory =
                if self.shares.memory == 0 { available(!options.ignores_container) } else { self.shares.memory };
            let max = self.shares.max_heap(memory);
            options.heap_share = Some(max);
            // A percentage must not ask for more than the image can have.
            let most = options.max_heap.unwrap_or(max).min(crate::space::limit(self.header) / 2);
            options.heap.initial_size = options.heap.initial_size.max(share(memory, self.shares.initial)).min(most);
        }
        // A size that the run gives overrides the build's default for it.
        if !self.has_max_share && options.max_heap.is_none() {
            options.max_heap = bytes(self.header.default_max_heap);
        }
        let max = options.max_heap.unwrap_or(usize::MAX);
        options.heap.initial_size = self.initial_heap.unwrap_or(options.heap.initial_size.min(max));
        options.heap.obeys_memory_limit = options.max_heap.or(options.heap_share).is_none();
        (options.heap.initial_size <= max).then_some(options)
    }
}

fn bytes(kibibytes: u32) -> Option<usize> {
    (kibibytes != 0).then_some((kibibytes as usize) << 10)
}

/// Splits a text at the first separator. Without one, the second part is empty.
#[inline(never)]
pub(crate) fn split(text: &[u8], separator: u8) -> (&[u8], &[u8]) {
    let mut parts = text.splitn(2, |&byte| byte == separator);
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

/// This is used in place of a `match` on strings, which would compile to separate code for each byte.
#[inline(never)]
pub(crate) fn equals(text: &[u8], wanted: &str) -> bool {
    text == wanted.as_bytes()
}

/// Spaces separate the prefixes.
#[inline(never)]
pub(crate) fn starts_with_any(text: &[u8], prefixes: &[u8]) -> bool {
    prefixes.split(|&byte| byte == b' ').any(|prefix| text.starts_with(prefix))
}

#[inline(never)]
pub fn parse_number(digits: &[u8]) -> Option<usize> {
    let append = |number: usize, &digit| number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)? as usize);
    digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())
}

#[inline(never)]
fn parse_size(text: &[u8]) -> Result<usize, Problem> {
    let size = text.split_last().and_then(|(unit, digits)| {
        match b"kmgt".iter().position(|&letter| letter == unit.to_ascii_lowercase()) {
            Some(power) => parse_number(digits)?.checked_mul(1024 << (10 * power)),
            None => parse_number(text),
        }
    });
    size.ok_or(Problem::Error("expected a size, such as 512k, 64m or 2g"))
}

#[inline(never)]
fn parse_percentage(text: &[u8]) -> Result<usize, Problem> {
    let (whole, fraction) = split(text, b'.');
    let mut unit = PERCENT;
    let add = |sum: usize, &digit| {
        unit /= 10;
        sum.checked_add(char::from(digit).to_digit(10)? as usize * unit)
    };
    let percentage = parse_number(whole).and_then(|whole| fraction.iter().try_fold(whole.checked_mul(PERCENT)?, add));
    percentage.filter(|&it| it <= 100 * PERCENT).ok_or(Problem::Error("expected a percentage, such as 75 or 12.5"))
}
