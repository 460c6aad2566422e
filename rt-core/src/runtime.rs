//! The state of a running image, and how it comes to be.

use core::cell::UnsafeCell;
use core::ffi::{CStr, c_char};
use core::mem::MaybeUninit;
use core::ops::Range;

use rimage_abi::image::Header;
use rimage_abi::sites::{PARTS, Tables};
use rimage_abi::thread::Thread as Pinned;

use crate::Platform;
use crate::heap::{GRANULE, Heap, MIN_SIZE, Mutators, Settings, Visitor};
use crate::memory::{Memory, Ref};
use crate::native_memory;
use crate::options::Options;
use crate::report::{FATAL_EXIT_CODE, Line};
use crate::stack::{Code, Frames};

const DEFAULT_STACK: u64 = 8 << 20;
/// The stack that building a `StackOverflowError` may use.
const STACK_RESERVE: u64 = 32 << 10;
/// The stack that the runtime's own functions may use.
const NATIVE_STACK: u64 = 32 << 10;
/// The heap starts on a boundary of large pages.
const HEAP_ALIGNMENT: usize = 2 << 20;
/// The heap ends short of 4 GiB, so that no sum of a reference and a small size wraps.
const HEAP_END: usize = (1 << 32) - HEAP_ALIGNMENT;
const CRASH_FRAMES: usize = 64;

/// `argc`, `argv` and `envp`, as C's `main` gets them.
#[derive(Clone, Copy)]
pub struct Arguments {
    pub count: i32,
    pub values: *const *const c_char,
    pub environment: *const *const c_char,
}

/// The symbols of `rimage_abi::symbol` that the image defines, as the platform crate finds them.
pub struct Image {
    /// The address of reference zero.
    pub base: usize,
    pub header: &'static Header,
    pub code: *const u8,
    pub sites: *const u8,
    /// The first address above the executable.
    pub end: usize,
}

pub use rimage_abi::image::Header as ImageHeader;

/// The image's `rimage_enter`.
pub type Enter = unsafe extern "C" fn(*mut Pinned, i32, *const *const c_char, *const *const c_char) -> i32;

#[repr(C)]
pub(crate) struct Thread {
    /// First, so that the pinned register points at the whole.
    pub pinned: Pinned,
    /// The stack limit while the reserve is closed.
    pub stack_limit: u64,
    /// How much lower the limit is while the reserve is open.
    pub stack_reserve: u64,
    /// The state of the generator of identity hashes.
    pub hash_state: u32,
}

pub(crate) struct Threads {
    pub code: Code,
    pub main: Thread,
}

impl Threads {
    /// The Java frames of the calling thread.
    ///
    /// # Safety
    /// The thread came here through a stub that set its exit frame, and the result is dropped before it returns.
    pub unsafe fn frames(&self) -> Frames {
        // SAFETY: the stub's frame is live, and the Java frames above it wait for it.
        unsafe { self.code.frames_above(self.main.pinned.exit_frame as usize, &self.main.pinned) }
    }
}

impl Mutators for Threads {
    fn update_roots(&mut self, visit: Visitor) {
        // SAFETY: only natives that are called through such a stub hand the threads to the heap.
        self.code.update_roots(unsafe { self.frames() }, visit);
    }

    fn current(&mut self) -> &mut Pinned {
        &mut self.main.pinned
    }
}

pub(crate) struct Runtime {
    pub platform: &'static dyn Platform,
    pub heap: Heap<'static>,
    pub threads: Threads,
    pub first_argument: i32,
}

struct Global(UnsafeCell<MaybeUninit<Runtime>>);

// SAFETY: an image has one thread.
unsafe impl Sync for Global {}

static RUNTIME: Global = Global(UnsafeCell::new(MaybeUninit::uninit()));

/// # Safety
/// [`start`] has returned, and no earlier result is used again. That holds on entry to a native, because natives
/// never call Java.
#[inline]
pub(crate) unsafe fn runtime() -> &'static mut Runtime {
    // SAFETY: `start` initialized it, and the caller vouches that this reference is the only one.
    unsafe { (*RUNTIME.0.get()).assume_init_mut() }
}

/// The main thread, ready to run once the platform has switched to its stack.
pub struct MainThread {
    pub stack: Range<usize>,
    arguments: Arguments,
}

impl MainThread {
    /// Runs the program, and gives its exit code.
    ///
    /// # Safety
    /// The caller is at the top of `self.stack`, and `enter` is the image's entry.
    pub unsafe fn run(&self, enter: Enter) -> i32 {
        let Arguments { count, values, environment } = self.arguments;
        // SAFETY: `start` made `self`. The pointer is derived from the cell itself, so it outlives natives' borrows.
        unsafe { enter(&raw mut (*RUNTIME.0.get().cast::<Runtime>()).threads.main.pinned, count, values, environment) }
    }
}

/// Reads the options and sets up the heap, or exits with a message.
///
/// # Safety
/// It is called once, with the running image and the process's arguments.
pub unsafe fn start(platform: &'static dyn Platform, image: &Image, arguments: Arguments) -> MainThread {
    // SAFETY: `values` holds `count` strings, which live as long as the process.
    let texts =
        (1..arguments.count as usize).map(|index| unsafe { CStr::from_ptr(*arguments.values.add(index)).to_bytes() });
    let options = Options::parse(texts).unwrap_or_else(|bad| {
        Line::new(platform).text("error: invalid option ").bytes(bad.argument).text(": ").text(bad.problem).exit(1)
    });

    // SAFETY: the caller vouches for the image, and compiled code passes only valid references.
    let memory = unsafe { Memory::new(image.base, image.header) };
    let region = reserve_heap(platform, image, memory, &options);
    let clamp = |bytes: u64| bytes.min(region.len() as u64) as u32;
    let settings = Settings {
        initial_size: clamp(options.initial_heap.unwrap_or(0)),
        young_size: options.young.map(clamp),
        stress: options.stress,
    };
    // SAFETY: `reserve_heap` has just reserved the region, aligned and above the image, and the cards.
    let heap = unsafe { Heap::new(platform, memory, image.header, region, settings) };
    let heap = heap.unwrap_or_else(|| cannot_reserve(platform, "the collector's tables; try a smaller -Xmx"));

    let slack = u64::from(image.header.stack_slack);
    let stack_reserve = slack + STACK_RESERVE;
    let margin = stack_reserve + slack + NATIVE_STACK;
    let stack_size = (options.stack.unwrap_or(DEFAULT_STACK) + margin).next_multiple_of(16) as usize;
    let stack =
        platform.reserve(stack_size).unwrap_or_else(|| cannot_reserve(platform, "the stack; try a smaller -Xss"));
    let stack = stack.as_ptr() as usize;
    let stack_limit = stack as u64 + margin;
    let main = Thread {
        pinned: Pinned { stack_limit, ..Pinned::default() },
        stack_limit,
        stack_reserve,
        hash_state: 0x2545_f491,
    };

    // SAFETY: the tables are aligned, constant, and begin with their own size.
    let sites = unsafe { core::slice::from_raw_parts(image.sites, Tables::size(&*image.sites.cast::<[u32; PARTS]>())) };
    let threads = Threads { code: Code { start: image.code as usize, tables: Tables::new(sites) }, main };
    let first_argument = 1 + options.count as i32;
    let runtime = Runtime { platform, heap, threads, first_argument };
    // SAFETY: nothing has borrowed either global yet.
    unsafe {
        (*RUNTIME.0.get()).write(runtime);
        native_memory::start(platform);
    }
    MainThread { stack: stack..stack + stack_size, arguments }
}

fn cannot_reserve(platform: &dyn Platform, what: &str) -> ! {
    Line::new(platform).text("error: cannot reserve memory for ").text(what).exit(1)
}

/// Reserves the heap's region and the card table.
fn reserve_heap(platform: &dyn Platform, image: &Image, memory: Memory, options: &Options) -> Range<Ref> {
    let granule = GRANULE as usize;
    let start = (image.end - image.base).next_multiple_of(HEAP_ALIGNMENT);
    let largest = (HEAP_END - start) as u64;
    let wanted = options.max_heap.max(options.initial_heap).unwrap_or(0);
    if wanted > largest {
        let mut line = Line::new(platform);
        line.text("error: the heap is too large for 32-bit references; the most for this image is -Xmx");
        line.number(largest >> 20, 10).text("m").exit(1);
    }
    let default = || (platform.physical_memory() / 4).max(wanted).max(MIN_SIZE.into()).min(largest);
    let mut size = (options.max_heap.unwrap_or_else(default) as usize).next_multiple_of(granule);

    let cards = memory.cards(image.header.objects_start..(start + size) as Ref);
    let cards = memory.address(cards.start) / granule * granule..memory.address(cards.end).next_multiple_of(granule);
    if !platform.reserve_at(cards.start, cards.len()) {
        cannot_reserve(platform, "the card table");
    }
    while !platform.reserve_at(image.base + start, size) {
        size = size / 2 / granule * granule;
        if (size as u64) < wanted.max(MIN_SIZE.into()) {
            cannot_reserve(platform, "the heap; try a smaller -Xmx");
        }
    }
    start as Ref..(start + size) as Ref
}

/// Prints the Java stack of a thread that has crashed with this frame pointer, and exits.
///
/// # Safety
/// [`start`] has returned, and the crashed code never resumes.
pub unsafe fn exit_after_crash(frame_pointer: usize) -> ! {
    // SAFETY: the caller vouches that no other borrow is used again.
    let Runtime { platform, threads: Threads { code, main }, .. } = unsafe { runtime() };
    let innermost = if main.pinned.exit_frame != 0 { main.pinned.exit_frame as usize } else { frame_pointer };
    let lowest = (main.stack_limit - main.stack_reserve - NATIVE_STACK) as usize;
    if (lowest..main.pinned.entry_frame as usize).contains(&innermost) {
        // SAFETY: the walk starts within the stack and only goes up it, as far as the entry.
        for frame in unsafe { code.frames_above(innermost, &main.pinned) }.take(CRASH_FRAMES) {
            let mut position = code.tables.site(frame.return_offset).and_then(|site| site.position);
            while let Some(at) = position {
                Line::new(*platform).frame(&code.tables.source(at)).end();
                position = code.tables.caller(at.scope);
            }
        }
    }
    platform.exit(FATAL_EXIT_CODE)
}
