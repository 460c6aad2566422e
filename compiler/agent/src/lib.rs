//! The tracing agent, which records on a stock JVM what a program looks up by name, as reachability metadata.
//!
//! 1. When the JVM has started, `patch` makes the JDK methods that `hooks` lists call the agent, and `native_code`
//!    intercepts JNI's lookup functions.
//! 2. For each call, `callers` finds the responsible code, and `tracer` keeps the facts if that code is the program's.
//! 3. `output` merges the facts into a folder.
//!
//! The agent neither changes nor initializes any of the program's classes, and its own exceptions never reach the
//! program.

mod callers;
mod class_path;
mod hooks;
mod jdk;
mod jvm;
mod names;
mod native_code;
mod options;
mod output;
mod patch;
mod tracer;
mod writer;

use std::ffi::{c_char, c_void};
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;
use std::{process, slice, thread};

use rimage_recording::Error;

use hooks::{HOOKS, Hook};
use jdk::Jdk;
use jvm::{Event, Jni, Jvmti, Object, RawEnv, c_text};
use names::Vm;
use options::{Options, Recording};
use output::Output;
use tracer::Tracer;

/// The options that are kept from the agent's loading until the JVM has started.
struct Loaded {
    recording: Recording,
    omits_class_path: bool,
}

static LOADED: Mutex<Option<Loaded>> = Mutex::new(None);
static TRACER: OnceLock<Tracer> = OnceLock::new();
/// Where the findings are written. This becomes `None` again after the last write.
static OUTPUT: Mutex<Option<Output>> = Mutex::new(None);

fn report(kind: &str, message: impl Display) {
    // The program may have closed standard error.
    let _ = writeln!(io::stderr(), "native-image-agent: {kind}: {message}");
}

fn warn(message: impl Display) {
    report("warning", message);
}

fn refused(what: &str) -> Error {
    Error(format!("this JVM does not let the agent {what}\n  fix: run the program on HotSpot 25"))
}

/// # Safety
/// Only a JVM that is starting may call this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn Agent_OnLoad(vm: *mut jni_sys::JavaVM, options: *const c_char, _reserved: *mut c_void) -> i32 {
    // SAFETY: the JVM passes itself, and null or a C string.
    let (jvmti, options) = unsafe { (Jvmti::open(vm), c_text(options).unwrap_or_default()) };
    if let Err(error) = jvmti.ok_or_else(|| refused("change classes")).and_then(|jvmti| load(jvmti, &options)) {
        report("error", error);
        return -1;
    }
    0
}

fn load(jvmti: Jvmti, options: &str) -> Result<(), Error> {
    let (Ok(mut loaded), Ok(mut output)) = (LOADED.lock(), OUTPUT.lock()) else { return Ok(()) };
    if loaded.is_some() {
        return Err(Error(
            "the agent is given twice\n  fix: remove one; JAVA_TOOL_OPTIONS may have the other".to_owned(),
        ));
    }
    let options = Options::parse(options)?;
    *output = Some(Output::open(options.destination, options.products)?);
    *loaded = Some(Loaded { recording: options.recording, omits_class_path: options.omits_class_path });
    if let Some(period) = options.write_period {
        let writer = thread::Builder::new().spawn(move || write_periodically(options.first_write, period));
        writer.map_err(|cause| Error(format!("cannot start the thread for periodic writes: {cause}")))?;
    }
    let callbacks = [
        (Event::VmInit, on_start as *const c_void),
        (Event::VmDeath, on_end as *const c_void),
        (Event::ClassFileLoad, on_class_file as *const c_void),
    ];
    // SAFETY: the three functions have the signatures that jvmti.h declares for these events.
    let are_set = unsafe { jvmti.set_callbacks(&callbacks) };
    are_set.and(jvmti.enable(Event::VmInit)).and(jvmti.enable(Event::VmDeath)).ok_or_else(|| refused("see its events"))
}

unsafe extern "C" fn on_start(jvmti: Jvmti, env: RawEnv, _thread: Option<Object>) {
    let mut outcome = Err(refused("call it"));
    // SAFETY: the JVM passes the current thread's environment.
    unsafe {
        Jni::start(env, jvmti);
        Jni::with(env, |jni| {
            outcome = start(Vm { jni, jvmti });
            Some(())
        });
    }
    // The JVM must stop, or an empty recording would suggest that the program needs no metadata.
    if let Err(error) = outcome {
        report("error", error);
        process::exit(1);
    }
}

fn start(vm: Vm) -> Result<(), Error> {
    let Some(loaded) = LOADED.lock().ok().and_then(|mut loaded| loaded.take()) else { return Ok(()) };
    if loaded.omits_class_path {
        let present = class_path::metadata(vm)?;
        if let Ok(Some(output)) = OUTPUT.lock().as_deref_mut() {
            output.products.omitted.merge(present);
        }
    }
    let jdk = Jdk::find(vm).ok_or_else(|| refused("list its modules"))?;
    let tracer = TRACER.get_or_init(|| Tracer::new(vm.jvmti, jdk, loaded.recording));
    // SAFETY: `on_hook` takes two references and an int, as the descriptor says.
    let entry = unsafe {
        vm.jni.define(&patch::entry_class(), patch::ENTRY_METHOD, patch::ENTRY_DESCRIPTOR, on_hook as *const c_void)
    };
    entry.ok_or_else(|| refused("define its class, as if another copy of it were loaded"))?;
    let hook_loaded_classes = || {
        vm.jvmti.enable(Event::ClassFileLoad)?;
        let mut classes = vm.jvmti.loaded_classes(vm.jni)?;
        classes.retain(|&class| {
            let descriptor = vm.jvmti.descriptor(class).unwrap_or_default();
            let name = descriptor.strip_prefix('L').and_then(|name| name.strip_suffix(';'));
            name.is_some_and(|name| !hooks_of(tracer, name).is_empty())
        });
        vm.jvmti.retransform(&classes)
    };
    hook_loaded_classes().ok_or_else(|| refused("change the classes of reflection"))?;
    native_code::intercept(vm.jvmti).ok_or_else(|| refused("replace functions of JNI"))
}

/// Returns the active hooks in a class, each with its index in `HOOKS`.
fn hooks_of(tracer: &Tracer, class: &str) -> Vec<(u8, &'static Hook)> {
    let is_wanted =
        |hook: &Hook| hook.class == class && hook.only_for.is_none_or(|uses| uses == tracer.recording.uses());
    (0..).zip(HOOKS.iter()).filter(|(_, hook)| is_wanted(hook)).collect()
}

unsafe extern "C" fn on_class_file(
    jvmti: Jvmti,
    _env: RawEnv,
    _redefined: Option<Object>,
    loader: Option<Object>,
    name: *const c_char,
    _domain: Option<Object>,
    length: i32,
    bytes: *const u8,
    new_length: &mut i32,
    new_bytes: &mut *mut u8,
) {
    // SAFETY: the JVM passes null or a C string as the name, and `length` bytes of class file.
    let (name, class) = unsafe { (c_text(name), slice::from_raw_parts(bytes, length as usize)) };
    let (Some(tracer), Some(name), None) = (TRACER.get(), name, loader) else { return };
    let hooks = hooks_of(tracer, &name);
    if hooks.is_empty() {
        return;
    }
    let patched = patch::patch(class, &hooks);
    let Some(((patched, unused), memory)) =
        patched.and_then(|patched| jvmti.hand_over(&patched.0).map(|memory| (patched, memory)))
    else {
        return warn(format!("cannot change {name}, so the lookups through it are not recorded"));
    };
    for hook in unused {
        warn(format!("{name} has no {} on this JVM, so the lookups through it are not recorded", hook.methods[0]));
    }
    (*new_length, *new_bytes) = (patched.len() as i32, memory);
}

unsafe extern "C" fn on_hook(env: RawEnv, _class: Object, first: Option<Object>, second: Option<Object>, index: i32) {
    if let (Some(tracer), Some(hook)) = (TRACER.get(), HOOKS.get(index as usize)) {
        // SAFETY: the JVM passes the current thread's environment.
        unsafe { Jni::with(env, |jni| tracer.hooked_call(Vm { jni, jvmti: tracer.jvmti }, hook, [first, second])) };
    }
}

extern "C" fn on_end(_jvmti: Jvmti, _env: RawEnv) {
    if let Ok(mut output) = OUTPUT.lock() {
        write(output.take().as_ref());
    }
}

fn write_periodically(first: Duration, period: Duration) {
    thread::sleep(first);
    loop {
        if let Ok(output) = OUTPUT.lock() {
            write(output.as_ref());
        }
        thread::sleep(period);
    }
}

fn write(output: Option<&Output>) {
    if let Some(Err(error)) = output.zip(TRACER.get()).map(|(output, tracer)| output.write(&tracer.findings())) {
        report("error", error);
    }
}
