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

use rimage_eval::{Abort, Call, Cause, Outcome, abort};
use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Kind, Origin};

use crate::initialization::choices::Time;
use crate::initialization::classes::Classes;

/// How far the clock is set back for a probe, in nanoseconds. It changes every unit from days down to nanoseconds.
const PROBE_SHIFT: i64 = 90_061_001_001_001;
/// At run time, `System.nanoTime` counts up from the start of the machine. At build time it starts an hour below zero,
/// so that a program never sees it go backwards.
const NANO_TIME_ORIGIN: i64 = -3_600_000_000_000;
/// The heap size that features see, and the limit on direct buffers.
const MEMORY: i64 = 1 << 30;
/// On GraalVM an initializer counts the builder's processors. A fixed number keeps the build reproducible.
const USUAL_PROCESSORS: i32 = 4;
/// The id that a framework's log records get while it starts at build time. Linux's ids stay below it.
const NO_PROCESS: i32 = 1 << 22;
/// The result of a system call that fails with `EPERM`.
const DENIED: i32 = -1;

#[derive(Default)]
pub struct Sandbox {
    /// Whether the clock is set back, so that the result can be compared with that of a later attempt.
    pub is_probe: bool,
    /// Whether the attempt has read a clock or a source of entropy.
    pub is_nondeterministic: bool,
    pub output: Vec<u8>,
    pub started_threads: Vec<ObjId>,
    pub environment: environment::Environment,
    pub files: files::Files,
    inflaters: inflation::Inflaters,
}

impl Sandbox {
    pub fn new(is_probe: bool) -> Sandbox {
        Sandbox { is_probe, ..Sandbox::default() }
    }

    /// Implements the import with this symbol.
    pub fn import(&mut self, call: &mut Call, symbol: &str, classes: &Classes, page_size: u32) -> Outcome<Const> {
        Ok(match symbol {
            "rt_nano_time" => {
                static FIRST_READING: LazyLock<Instant> = LazyLock::new(Instant::now);
                check_not_timing(call, classes)?;
                self.read_clock(NANO_TIME_ORIGIN + FIRST_READING.elapsed().as_nanos() as i64)
            }
            "rt_wall_clock_nanos" => {
                let seconds = env::var("SOURCE_DATE_EPOCH").ok().and_then(|text| text.parse::<i64>().ok());
                let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as i64;
                self.read_clock(seconds.and_then(|seconds| seconds.checked_mul(1_000_000_000)).unwrap_or_else(now))
            }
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
            "rt_processor_count" if classes.choices.covers_everything() => Const::Int(USUAL_PROCESSORS),
            "rt_processor_count" => check_not_counting(call, classes).and(Ok(Const::Int(1)))?,
            "rt_process_id" if classes.choices.covers_everything() => Const::Int(NO_PROCESS),
            "rt_given_processor_count" => Const::Int(0),
            "rt_kernel_thread_id" => Const::Int(1),
            "rt_page_size" => Const::Int(page_size.cast_signed()),
            "rt_max_memory" | "rt_total_memory" | "rt_free_memory" if serves_run_time_class(call, classes) => {
                Const::Long(MEMORY)
            }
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
                match (result, call.universe[call.method].result_kind()) {
                    (Err(Abort { cause: Cause::NeedsRunTime, .. }), kind) if serves_run_time_class(call, classes) => {
                        if kind == Some(Kind::Long) {
                            Const::Long(DENIED.into())
                        } else {
                            Const::Int(DENIED)
                        }
                    }
                    (result, _) => result?,
                }
            }
        })
    }

    fn read_clock(&mut self, now: i64) -> Const {
        self.is_nondeterministic = true;
        Const::Long(now - if self.is_probe { PROBE_SHIFT } else { 0 })
    }
}

/// The class that is calling a method of the JDK's class `callee`.
fn caller_of(call: &Call, callee: &str) -> Option<ClassId> {
    let universe = &*call.universe;
    call.vm.stack.classes(universe).find(|&it| &*universe[it].name != callee && universe[it].origin != Origin::Runtime)
}

/// Whether a class that is left to run time has made the call, during a framework's start. Its state is thrown away, so it need only get past
/// what a run alone can do.
fn serves_run_time_class(call: &Call, classes: &Classes) -> bool {
    let is_left = |class: ClassId| match classes.choices.known_verdict(class) {
        Some(verdict) if verdict.choice.time == Time::Run => true,
        verdict => {
            verdict.is_some() && classes.attempt.transient.contains(&class) && classes.initializing.contains(&class)
        }
    };
    classes.choices.covers_everything() && call.vm.stack.classes(call.universe).any(is_left)
}

/// A pool that is sized for the sandbox's one processor would slow down every run. A library's initializer may still
/// count the processors on behalf of a named class: the library is initialized again at run time, and the named class
/// cannot be deferred.
fn check_not_counting(call: &Call, classes: &Classes) -> Outcome<()> {
    let is_refused = caller_of(call, class!(Runtime)).is_some_and(|it| call.universe[it].origin == Origin::Application)
        && (classes.running_chosen().is_some()
            || classes.attempt.is_for_initializer && !classes.is_within_named(call.universe));
    if is_refused { Cause::NeedsRunTime.abort("it counts the processors") } else { Ok(()) }
}

/// A library that stores `System.nanoTime` measures durations from it, which would be meaningless at run time. So such
/// a class is deferred wherever that is allowed. A framework has already deferred those that need it.
fn check_not_timing(call: &Call, classes: &Classes) -> Outcome<()> {
    let is_refused = caller_of(call, class!(System))
        .is_some_and(|it| classes.choices.is_by_jar_package(call.universe, it))
        && !classes.choices.covers_everything()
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
