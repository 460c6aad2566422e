//! The state of a running image, and how it comes to be.

use core::cell::UnsafeCell;
use core::ffi::{CStr, c_char};
use core::mem::MaybeUninit;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, AtomicU32};

pub use rimage_abi::image::Header;
use rimage_abi::sites::{PARTS, Tables};
use rimage_abi::thread::Thread as Pinned;

use crate::continuations::Stacks;
use crate::heap::{GRANULE, Heap, Settings};
use crate::memory::Memory;
use crate::native_memory::NativeMemory;
use crate::options::{MAX_STACK, MIN_STACK, Options};
use crate::report::Line;
use crate::space::{self, cannot_reserve};
use crate::stack::Code;
use crate::sync::Lock;
use crate::threads::{Name, Thread, Threads, World};
use crate::{Platform, Stream};

const MAIN_STACK: usize = 8 << 20;
const THREAD_STACK: usize = 2 << 20;
/// Address space is the cost of a continuation's stack, and a program may have a million.
const CONTINUATION_STACK: usize = 512 << 10;
/// The stack that code may use when it must not overflow, as while it builds a `StackOverflowError`.
const STACK_RESERVE: usize = 32 << 10;
/// The stack that the runtime's own functions may use.
const NATIVE_STACK: usize = 32 << 10;

/// `argc`, `argv` and `envp`, as C's `main` gets them.
#[derive(Clone, Copy)]
pub struct Arguments {
    pub count: i32,
    pub values: *const *const c_char,
    pub environment: *const *const c_char,
}

/// The image's `rimage_enter`.
pub type Enter = unsafe extern "C" fn(*const Pinned, i32, *const *const c_char, *const *const c_char) -> i32;

/// The symbols of `rimage_abi::symbol` that the image defines, as the platform crate finds them.
pub struct Image {
    pub header: &'static Header,
    pub code: *const u8,
    pub sites: *const u8,
    pub enter: Enter,
    /// The first address above the executable. Based references have no use for it.
    pub end: usize,
}

/// Why Java is entered. `Launcher.start` gets the last two as a negative argument count.
#[derive(Clone, Copy)]
pub(crate) enum Entry {
    Main(Arguments),
    Thread,
    Continuation,
}

pub(crate) struct Runtime {
    pub platform: &'static dyn Platform,
    pub memory: Memory,
    pub code: Code,
    pub options: Options,
    pub has_polls: bool,
    enter: Enter,
    stack_slack: usize,
    pub world: Lock<World>,
    /// One while the holder of the world's lock wants every other thread stopped.
    pub stopping: AtomicU32,
    /// Whether the heap has pending references, for a look without the lock.
    pub has_pending: AtomicBool,
    /// These two are never held across a safepoint.
    pub stacks: Lock<Stacks>,
    pub native_memory: Lock<NativeMemory>,
    main: Thread,
}

struct Global(UnsafeCell<MaybeUninit<Runtime>>);

// SAFETY: it is written once, before there is a second thread. What changes later is atomic, is behind a lock, or
// belongs to one thread unless the world is stopped.
unsafe impl Sync for Global {}

static RUNTIME: Global = Global(UnsafeCell::new(MaybeUninit::uninit()));

/// # Safety
/// [`start`] has returned.
#[inline]
pub(crate) unsafe fn runtime() -> &'static Runtime {
    // SAFETY: `start` initialized it.
    unsafe { (*RUNTIME.0.get()).assume_init_ref() }
}

impl Runtime {
    pub fn current_if_any(&self) -> Option<&'static Thread> {
        // SAFETY: the word is zero until `Thread::run` stores a thread, whose memory is never freed.
        unsafe { (self.platform.thread_local() as *const Thread).as_ref() }
    }

    /// The calling thread, which runs Java.
    pub fn current(&'static self) -> &'static Thread {
        self.current_if_any().unwrap_or(&self.main)
    }

    /// `thread` is the calling one, and is in Java.
    pub fn enter(&self, thread: &Thread, entry: Entry) -> i32 {
        let other = |count| Arguments { count, values: core::ptr::null(), environment: core::ptr::null() };
        let Arguments { count, values, environment } = match entry {
            Entry::Main(arguments) => arguments,
            Entry::Thread => other(-1),
            Entry::Continuation => other(-2),
        };
        thread.pinned.base.set(self.memory.address(0));
        thread.pinned.cards.set(self.memory.card_of_address_zero());
        thread.pinned.code.set(self.code.start);
        // SAFETY: the caller of `start` vouched for the entry and the arguments.
        unsafe { (self.enter)(&thread.pinned, count, values, environment) }
    }

    /// Moves a value to native memory for good.
    pub fn leak<T>(&self, value: T) -> Option<&'static T> {
        const { assert!(align_of::<T>() <= 16) };
        let block = self.native_memory.lock(self.platform).allocate(size_of::<T>())?.cast::<T>();
        // SAFETY: the block is fresh, large enough and aligned, and is never freed.
        unsafe {
            block.write(value);
            Some(block.as_ref())
        }
    }

    /// How much lower a stack's limit is while its reserve is open.
    pub fn stack_reserve(&self) -> usize {
        self.stack_slack + STACK_RESERVE
    }

    /// How far a stack's limit is from its end.
    pub fn stack_margin(&self) -> usize {
        self.stack_reserve() + self.stack_slack + NATIVE_STACK
    }

    fn stack_size(&self, usable: usize) -> usize {
        (usable + self.stack_margin()).next_multiple_of(GRANULE)
    }

    /// Zero asks for the default.
    pub fn thread_stack_size(&self, wanted: usize) -> usize {
        let default = self.options.stack.unwrap_or(THREAD_STACK);
        self.stack_size(if wanted == 0 { default } else { wanted.clamp(MIN_STACK, MAX_STACK) })
    }

    pub fn continuation_stack_size(&self) -> usize {
        self.stack_size(self.options.stack.unwrap_or(CONTINUATION_STACK))
    }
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
    /// The caller is at the top of `self.stack`.
    pub unsafe fn run(&self) -> i32 {
        // SAFETY: `start` made `self`.
        let runtime = unsafe { runtime() };
        runtime.main.run(runtime, self.stack.clone(), Entry::Main(self.arguments))
    }
}

/// Reads the options and sets up the heap, or exits with a message.
///
/// # Safety
/// It is called once, with the running image and the process's arguments.
pub unsafe fn start(platform: &'static dyn Platform, image: &Image, arguments: Arguments) -> MainThread {
    crate::cpu::require(platform, image.header.cpu_features);
    // SAFETY: `values` holds `count` strings, which live as long as the process.
    let text = |index| unsafe { CStr::from_ptr(*arguments.values.add(index)).to_bytes() };
    let options = Options::parse((1..arguments.count as usize).map(text)).unwrap_or_else(|bad| {
        let mut line = Line::new(platform, Stream::Error);
        line.text("error: invalid option ").bytes(bad.argument).text(": ").text(bad.problem).exit(1)
    });

    // SAFETY: the caller vouches for the image.
    let (memory, region) = unsafe { space::reserve(platform, image, &options) };
    let settings = Settings { obeys_memory_limit: options.max_heap.is_none(), ..options.heap };
    // SAFETY: `space::reserve` has just reserved the region, aligned and above the image, and the cards.
    let heap = unsafe { Heap::new(platform, memory, image.header, region, settings) };
    let heap = heap.unwrap_or_else(|| cannot_reserve(platform, "the collector's tables; try a smaller -Xmx"));

    // SAFETY: the tables are aligned, constant, and begin with their own size.
    let sites = unsafe { core::slice::from_raw_parts(image.sites, Tables::size(&*image.sites.cast::<[u32; PARTS]>())) };
    let runtime = Runtime {
        platform,
        memory,
        code: Code { start: image.code as usize, tables: Tables::new(sites), memory },
        options,
        has_polls: image.header.has_polls != 0,
        enter: image.enter,
        stack_slack: image.header.stack_slack as usize,
        world: Lock::new(World { heap, threads: Threads::default(), dormant_handler: None, handler: None }),
        stopping: AtomicU32::new(0),
        has_pending: AtomicBool::new(false),
        stacks: Lock::new(Stacks::default()),
        native_memory: Lock::new(NativeMemory::new(platform)),
        main: Thread::default(),
    };
    // SAFETY: nothing has borrowed the global yet.
    let runtime: &'static Runtime = unsafe { (*RUNTIME.0.get()).write(runtime) };
    runtime.main.name.set(Name::new(b"main"));
    runtime.world.lock(platform).threads.add(&runtime.main);

    let size = runtime.stack_size(options.stack.unwrap_or(MAIN_STACK));
    let stack = platform.reserve(size).unwrap_or_else(|| cannot_reserve(platform, "the stack; try a smaller -Xss"));
    MainThread { stack: stack.as_ptr() as usize..stack.as_ptr() as usize + size, arguments }
}
