//! The state of a running image, and its start-up.

use core::cell::UnsafeCell;
use core::ffi::c_char;
use core::mem::MaybeUninit;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, AtomicU32};

pub use rimage_abi::image::Header;
use rimage_abi::sites::{PARTS, Tables};
use rimage_abi::thread::Thread as Pinned;

use crate::Platform;
use crate::continuations::Stacks;
use crate::heap::{GRANULE, Heap};
use crate::memory::Memory;
use crate::native_memory::NativeMemory;
use crate::options::{MAX_STACK, MIN_STACK, Options};
use crate::space::{self, cannot_reserve};
use crate::stack::Code;
use crate::sync::Lock;
use crate::threads::{Name, Thread, Threads, World};
use crate::unpaged::{self, UNPAGED};

/// The stack that code may use when it must not overflow, as while it builds a `StackOverflowError`.
const STACK_RESERVE: usize = 32 << 10;
/// The stack that the runtime's own functions may use.
const NATIVE_STACK: usize = 32 << 10;

/// The bytes that Java code may use on each kind of stack.
#[derive(Clone, Copy)]
pub struct StackSizes {
    pub main: usize,
    pub thread: usize,
    pub continuation: usize,
}

impl StackSizes {
    /// A continuation's stack is smaller because it costs address space, and a program may have a million.
    pub const PAGED: StackSizes = StackSizes { main: 8 << 20, thread: 2 << 20, continuation: 512 << 10 };

    fn of(platform: &dyn Platform, options: &Options) -> StackSizes {
        let default = || if UNPAGED { unpaged::stack_sizes(platform) } else { StackSizes::PAGED };
        options.stack.map_or_else(default, |size| StackSizes { main: size, thread: size, continuation: size })
    }
}

/// How far a stack's limit is from its end.
fn stack_margin(slack: usize) -> usize {
    2 * slack + STACK_RESERVE + NATIVE_STACK
}

fn stack_size(usable: usize, slack: usize) -> usize {
    (usable + stack_margin(slack)).next_multiple_of(if UNPAGED { 16 } else { GRANULE })
}

/// `argc`, `argv` and `envp`, as C's `main` gets them.
#[derive(Clone, Copy)]
pub struct Arguments {
    pub count: i32,
    pub values: *const *const c_char,
    pub environment: *const *const c_char,
}

/// The image's `rimage_enter`.
pub type Enter = unsafe extern "C" fn(*const Pinned, i32, *const *const c_char, *const *const c_char) -> i32;

/// The symbols of `rimage_abi::symbol` that the image defines.
pub struct Image {
    pub header: &'static Header,
    pub code: *const u8,
    pub sites: *const u8,
    pub enter: Enter,
    /// The first address above the executable. It is unused if references are based.
    pub end: usize,
}

impl Image {
    /// The image that this runtime is linked into. It is inline so that tests, which have no image, still link.
    #[inline]
    pub fn linked(end: usize) -> Image {
        unsafe extern "C" {
            safe static rimage_header: Header;
            static rimage_code: u8;
            static rimage_sites: u8;
            static rimage_enter: u8;
        }
        // SAFETY: the compiler defines the symbol as a function of this type.
        let enter = unsafe { core::mem::transmute::<*const u8, Enter>(&raw const rimage_enter) };
        Image { header: &rimage_header, code: &raw const rimage_code, sites: &raw const rimage_sites, enter, end }
    }
}

/// Why Java is entered. `Launcher.start` gets all but the first as a negative argument count.
#[derive(Clone, Copy)]
pub(crate) enum Entry {
    Main(Arguments),
    Thread,
    Continuation,
    /// A call from C, with the address of its [`crate::foreign::Call`] and the request for `CallsIn.run`.
    Foreign(usize, usize),
}

pub(crate) struct Runtime {
    pub platform: &'static dyn Platform,
    pub memory: Memory,
    pub code: Code,
    #[cfg(feature = "open")]
    pub header: &'static Header,
    pub options: Options,
    /// The address of the code that throws `NullPointerException`.
    pub(crate) throws_null: usize,
    pub has_polls: bool,
    wide_vectors: usize,
    enter: Enter,
    stack_slack: usize,
    stack_sizes: StackSizes,
    pub world: Lock<World>,
    /// It is 1 while the holder of the world's lock wants every other thread stopped.
    pub stopping: AtomicU32,
    /// Whether the running thread is to let others run at its next poll.
    pub is_slice_over: AtomicBool,
    /// Whether the heap has pending references. This copy can be read without the lock.
    pub has_pending: AtomicBool,
    /// The next two locks are never held across a safepoint.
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

/// # Safety
/// [`start`] has returned.
pub unsafe fn options() -> &'static Options {
    // SAFETY: the contracts are the same.
    unsafe { &runtime().options }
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

    /// Calls the image's entry. `thread` must be the calling thread, and must be in Java.
    pub fn enter(&self, thread: &Thread, entry: Entry) -> i32 {
        let other = |count| Arguments { count, values: core::ptr::null(), environment: core::ptr::null() };
        let Arguments { count, values, environment } = match entry {
            Entry::Main(arguments) => arguments,
            Entry::Thread => other(-1),
            Entry::Continuation => other(-2),
            Entry::Foreign(call, request) => Arguments { count: -3, values: call as _, environment: request as _ },
        };
        thread.pinned.base.set(self.memory.address(0));
        thread.pinned.cards.set(self.memory.card_of_address_zero());
        thread.pinned.wide_vectors.set(self.wide_vectors);
        thread.pinned.code.set(self.code.start);
        // SAFETY: the caller of `start` vouched for the entry and the arguments.
        unsafe { (self.enter)(&thread.pinned, count, values, environment) }
    }

    /// Moves a value to native memory, where it is never freed.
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

    pub fn stack_margin(&self) -> usize {
        stack_margin(self.stack_slack)
    }

    /// Returns the whole size of a thread's stack. A wanted size of zero means the default.
    pub fn thread_stack_size(&self, wanted: usize) -> usize {
        let usable = if wanted == 0 { self.stack_sizes.thread } else { wanted.clamp(MIN_STACK, MAX_STACK) };
        stack_size(usable, self.stack_slack)
    }

    pub fn continuation_stack_size(&self) -> usize {
        stack_size(self.stack_sizes.continuation, self.stack_slack)
    }
}

/// The main thread, ready to run once the platform has switched to its stack.
pub struct MainThread {
    pub stack: Range<usize>,
    arguments: Arguments,
}

impl MainThread {
    /// Runs the program, and returns its exit code.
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
/// The arguments are the running image and the process's arguments. No thread of an earlier run may continue
/// afterwards.
pub unsafe fn start(platform: &'static dyn Platform, image: &Image, arguments: Arguments) -> MainThread {
    crate::cpu::require(platform, image.header.cpu_features);
    // SAFETY: the caller vouches for the arguments.
    let (options, arguments) = unsafe { crate::command_line::read(platform, image.header, arguments) };

    let (stack_sizes, stack_slack) = (StackSizes::of(platform, &options), image.header.stack_slack as usize);
    let size = stack_size(stack_sizes.main, stack_slack);
    // SAFETY: the caller vouches for the image.
    let (memory, region) = unsafe {
        if UNPAGED {
            unpaged::space::reserve(platform, image.header, &options, size)
        } else {
            space::reserve(platform, image, &options)
        }
    };
    // The stack is reserved before the heap is committed, because the heap can make do with less memory.
    let stack =
        platform.reserve_dirty(size).unwrap_or_else(|| cannot_reserve(platform, "the stack; try a smaller -Xss"));
    // SAFETY: `space::reserve` has just reserved the region, aligned and above the image, and the cards.
    let heap = unsafe { Heap::new(platform, memory, image.header, region, options.heap) };
    let heap = heap.unwrap_or_else(|| cannot_reserve(platform, "the heap"));

    // SAFETY: the tables are aligned, constant, and begin with their own size.
    let sites = unsafe { core::slice::from_raw_parts(image.sites, Tables::size(&*image.sites.cast::<[u32; PARTS]>())) };
    let runtime = Runtime {
        platform,
        memory,
        code: Code { start: image.code as usize, tables: Tables::new(sites), memory },
        #[cfg(feature = "open")]
        header: image.header,
        options,
        throws_null: image.code as usize + image.header.throws_null as usize,
        has_polls: image.header.has_polls != 0,
        wide_vectors: if image.header.asks_for_avx2 != 0 { crate::cpu::wide_vectors() } else { 0 },
        enter: image.enter,
        stack_slack,
        stack_sizes,
        world: Lock::new(World { heap, threads: Threads::default(), dormant_handler: None, handler: None }),
        stopping: AtomicU32::new(0),
        is_slice_over: AtomicBool::new(false),
        has_pending: AtomicBool::new(false),
        stacks: Lock::new(Stacks::default()),
        native_memory: Lock::new(NativeMemory::new(platform)),
        main: Thread::default(),
    };
    // SAFETY: nothing borrows the global.
    let runtime: &'static Runtime = unsafe { (*RUNTIME.0.get()).write(runtime) };
    runtime.main.name.set(Name::new(b"main"));
    runtime.world.lock(platform).threads.add(&runtime.main);

    MainThread { stack: stack.as_ptr() as usize..stack.as_ptr() as usize + size, arguments }
}
