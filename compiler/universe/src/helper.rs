//! The methods of the runtime's Java half that the compiler inserts calls to.

use rimage_jdk::descriptor;

macro_rules! helpers {
    ($($(#[$doc:meta])* $variant:ident = $class:literal $name:literal $descriptor:expr,)*) => {
        /// A static method in `rimage.rt`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Helper { $($(#[$doc])* $variant,)* }

        impl Helper {
            pub const ALL: &[Helper] = &[$(Helper::$variant,)*];

            /// Returns the helper's class, name and descriptor.
            pub fn signature(self) -> (&'static str, &'static str, &'static str) {
                match self { $(Helper::$variant => (concat!("rimage/rt/", $class), $name, $descriptor),)* }
            }
        }
    };
}

helpers! {
    /// Takes `argc`, `argv` and `envp`, and returns the exit code. No exception escapes from it.
    Start = "Launcher" "start" "(IJJ)I",
    /// Declared native in the source. The universe gives it a body that follows Java's launch protocol.
    InvokeMain = "Launcher" "invokeMain" descriptor!(fn([String])),
    ThrowNullPointer = "Throw" "nullPointer" "()V",
    /// Takes the index and the length.
    ThrowOutOfBounds = "Throw" "outOfBounds" "(II)V",
    ThrowDivisionByZero = "Throw" "divisionByZero" "()V",
    ThrowNegativeSize = "Throw" "negativeSize" "(I)V",
    /// Takes the value that does not fit the array.
    ThrowArrayStore = "Throw" "arrayStore" descriptor!(fn(Object)),
    ThrowClassCast = "Throw" "classCast" descriptor!(fn(Object, Class)),
    /// Thrown when the receiver of an interface call does not implement the interface.
    ThrowNotImplemented = "Throw" "notImplemented" descriptor!(fn(Object, Class)),
    ThrowStackOverflow = "Throw" "stackOverflow" "()V",
    ThrowOutOfMemory = "Throw" "outOfMemory" "()V",
    MonitorEnter = "threads/Monitors" "enter" descriptor!(fn(Object)),
    MonitorExit = "threads/Monitors" "exit" descriptor!(fn(Object)),
    /// Counts the class of a virtual call's receiver, in an image that writes a profile.
    NoteReceiver = "Profiler" "note" descriptor!(fn(Object, int, int)),
    /// Returns true if the caller must run the initializer. Throws if an earlier attempt failed.
    BeginInitialization = "ClassInitialization" "begin" descriptor!(fn(Class) -> boolean),
    FinishInitialization = "ClassInitialization" "finish" descriptor!(fn(Class)),
    /// Marks the class as failed, and returns what to throw: an `Error` unchanged, or any other exception wrapped.
    FailInitialization = "ClassInitialization" "fail" descriptor!(fn(Class, Throwable) -> Throwable),
}
