//! The build machine, as chosen initializers and features see it. The sandbox implements the runtime's imports, which
//! in an image would be system calls.
//!
//! Nothing here changes the machine. Files can only be read, threads never run, and output is buffered until the
//! attempt has finished. Each attempt gets a new sandbox, which records for the leak checks what it has observed.

pub mod environment;
mod files;
mod inflation;

use std::io::Read;
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs};

use rimage_eval::{Call, Cause, Outcome, abort};
use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Origin};

use crate::initialization::classes::Classes;

/// How far the clock is set back for a probe, in nanoseconds. It changes every unit from days down to nanoseconds.
const PROBE_SHIFT: i64 = 90_061_001_001_001;
/// At run time, `System.nanoTime` counts up from the start of the machine. At build time it starts an hour below zero,
/// so that a program never sees it go backwards.
const NANO_TIME_ORIGIN: i64 = -3_600_000_000_000;
/// The heap size that features see, and the limit on direct buffers.
const MEMORY: i64 = 1 << 30;

/// When a clock was first read, as an instant and as the time since 1970.
static START: LazyLock<(Instant, Duration)> =
    LazyLock::new(|| (Instant::now(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()));

#[derive(Default)]
pub struct Sandbox {
    /// Whether the clock is set back, so that the result can be compared with that of a later attempt.
    pub is_probe: bool,
    /// Whether the attempt has read a clock or a source of entropy.
    pub is_nondeterministic: bool,
    /// The number of processors, if the attempt is one of two that differ in nothing else. Its clock is then simulated,
    /// and it gets no entropy.
    probed_processors: Option<i32>,
    clock_readings: i64,
    /// The stack trace of the first call that counted the processors.
    pub count_trace: Option<String>,
    /// The classes of the application whose initializers were running when its code counted the processors.
    pub counting_classes: Vec<ClassId>,
    pub output: Vec<u8>,
    pub started_threads: Vec<ObjId>,
    pub environment: environment::Environment,
    pub files: files::Files,
    inflaters: inflation::Inflaters,
}

impl Sandbox {
    pub fn new(is_probe: bool, probed_processors: Option<i32>) -> Sandbox {
        Sandbox { is_probe, probed_processors, ..Sandbox::default() }
    }

    /// Implements the import with this symbol.
    pub fn import(&mut self, call: &mut Call, symbol: &str, classes: &Classes, page_size: u32) -> Outcome<Const> {
        Ok(match symbol {
            "rt_nano_time" => {
                check_not_timing(call, classes)?;
                Const::Long(NANO_TIME_ORIGIN + self.read_clock(START.0.elapsed()))
            }
            "rt_wall_clock_nanos" => {
                let seconds = env::var("SOURCE_DATE_EPOCH").ok().and_then(|text| text.parse::<i64>().ok());
                let fixed = seconds.and_then(|seconds| seconds.checked_mul(1_000_000_000));
                let elapsed = if fixed.is_some() { Duration::ZERO } else { START.0.elapsed() };
                Const::Long(fixed.unwrap_or(START.1.as_nanos() as i64) + self.read_clock(elapsed))
            }
            "rt_random" if self.probed_processors.is_some() => Const::Int(0),
            "rt_random" => {
                self.is_nondeterministic = true;
                let bytes = call.vm.bytes_mut(Const::Null, call.args[0], call.number(1))?;
                Const::Int(fs::File::open("/dev/urandom").and_then(|mut it| it.read_exact(bytes)).map_or(-1, |()| 0))
            }
            "rt_park" => {
                let Ok(nanoseconds) = u64::try_from(call.number(1)) else {
                    return abort("it waits for another thread");
                };
                std::thread::sleep(Duration::from_nanos(nanoseconds));
                Const::Null
            }
            "rt_processor_count" => self.count_processors(call, classes)?,
            "rt_given_processor_count" => Const::Int(0),
            "rt_kernel_thread_id" => Const::Int(1),
            "rt_page_size" => Const::Int(page_size.cast_signed()),
            "rt_max_memory" => heap_size(classes, "maxMemory")?,
            "rt_total_memory" => heap_size(classes, "totalMemory")?,
            "rt_free_memory" => heap_size(classes, "freeMemory")?,
            "rt_given_direct_memory" => Const::Long(MEMORY),
            "rt_collect" | "rt_free" | "rt_on_full_heap" | "rt_yield" => Const::Null,
            "rt_allocate" => Const::Long(call.vm.new_block(call.universe, call.number(0), call.creator)?),
            "rt_reallocate" => {
                let block = Const::Long(call.vm.new_block(call.universe, call.number(1), call.creator)?);
                let old = call.vm.native_memory(call.args[0]).unwrap_or_default();
                let kept = old[..old.len().min(call.number(1) as usize)].to_vec();
                call.vm.write_native(block, &kept).and(Ok(block))?
            }
            "rt_write" | "rt_write_once" if matches!(call.number(0), 1 | 2) => {
                self.output.extend(&*call.vm.bytes_mut(Const::Null, call.args[1], call.number(2))?);
                Const::Long(call.number(2))
            }
            "rt_working_directory" => self.environment.working_directory(call)?,
            _ if symbol.starts_with("rt_inflate") => self.inflaters.import(call, symbol)?,
            _ => {
                let result = self.files.import(call, symbol);
                self.is_nondeterministic |= self.files.has_opened_device;
                result?
            }
        })
    }

    /// The nanoseconds since `START` that the attempt sees, when the real time is `elapsed`.
    fn read_clock(&mut self, elapsed: Duration) -> i64 {
        self.is_nondeterministic = true;
        self.clock_readings += 1;
        match self.probed_processors {
            Some(_) => self.clock_readings * 1_000_000,
            None => elapsed.as_nanos() as i64 - if self.is_probe { PROBE_SHIFT } else { 0 },
        }
    }

    /// A pool that is sized for the sandbox's one processor would slow down every run, so a chosen class may not count
    /// them. The JDK may, and so may a library's initializer on behalf of a named class, which cannot be deferred.
    /// `leaks::processors` then checks that the chosen classes keep nothing that depends on the count.
    fn count_processors(&mut self, call: &mut Call, classes: &Classes) -> Outcome<Const> {
        let is_application = |class: &ClassId| call.universe[*class].origin == Origin::Application;
        if caller_of(call, class!(Runtime)).as_ref().is_some_and(is_application) {
            if classes.running_chosen().is_some() || classes.is_for_package(call.universe) {
                return Cause::NeedsRunTime.abort("it counts the processors");
            }
            self.counting_classes.extend(classes.initializing.iter().copied().filter(is_application));
        }
        self.count_trace.get_or_insert_with(|| call.vm.stack.trace(call.universe));
        Ok(Const::Int(self.probed_processors.unwrap_or(1)))
    }
}

/// The class that is calling a method of the JDK's class `callee`.
fn caller_of(call: &Call, callee: &str) -> Option<ClassId> {
    let universe = &*call.universe;
    call.vm.stack.classes(universe).find(|&it| &*universe[it].name != callee && universe[it].origin != Origin::Runtime)
}

/// A library that stores `System.nanoTime` measures durations from it, which would be meaningless at run time. So such
/// a class is deferred wherever that is allowed.
fn check_not_timing(call: &Call, classes: &Classes) -> Outcome<()> {
    let is_refused = caller_of(call, class!(System))
        .is_some_and(|it| classes.choices.is_by_jar_package(call.universe, it))
        && !classes.is_within_named(call.universe)
        && classes.may_defer(call.universe);
    if is_refused { Cause::NeedsRunTime.abort("it reads System.nanoTime") } else { Ok(()) }
}

/// The run's options and its container decide the size of the heap, so only a feature may ask for it at build time.
fn heap_size(classes: &Classes, method: &str) -> Outcome<Const> {
    if classes.attempt.is_for_initializer || classes.initializing.iter().any(|&class| classes.is_chosen(class)) {
        return Cause::NeedsRunTime.abort(format!("it calls Runtime.{method}"));
    }
    Ok(Const::Long(MEMORY))
}
