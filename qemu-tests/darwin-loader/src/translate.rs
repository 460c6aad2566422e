//! Numbers from one system to the other, `errno`, and how stand-ins are declared.

use std::cell::Cell;
use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::l;

pub type Text = *const u8;
/// Darwin's value and Linux's.
pub type Pairs = &'static [(i32, i32)];

macro_rules! refuse {
    ($($message:tt)*) => {{
        eprintln!("darwin-loader: {}", format_args!($($message)*));
        $crate::translate::give_up()
    }};
}

/// `pairs![SAME_NAME, DARWIN_NAME = LINUX_NAME]`
macro_rules! pairs {
    (@linux $name:ident) => { $crate::l::$name };
    (@linux $name:ident $linux:ident) => { $crate::l::$linux };
    ($($name:ident $(= $linux:ident)?),* $(,)?) => {
        &[$(($crate::d::$name as i32, pairs!(@linux $name $($linux)?) as i32)),*]
    };
}

/// Defines stand-ins, and `find`. The `libc` crate must declare each for macOS, and it has only public functions.
macro_rules! stand_ins {
    ($($(#[$note:meta])* fn $name:ident($($parameter:tt: $type:ty),* $(,)?) $(-> $result:ty)? $body:block)*) => {
        $(
            $(#[$note])*
            pub unsafe extern "C" fn $name($($parameter: $type),*) $(-> $result)? $body
            #[allow(unused_imports)]
            use $crate::d::$name as _;
        )*

        pub fn find(name: &str) -> Option<usize> {
            match name {
                $(stringify!($name) => Some($name as *const () as usize),)*
                _ => None,
            }
        }
    };
}

pub fn give_up() -> ! {
    // SAFETY: the process ends.
    unsafe { l::_exit(125) }
}

#[rustfmt::skip]
const ERRORS: Pairs = pairs![
    EPERM, ENOENT, ESRCH, EINTR, EIO, ENXIO, E2BIG, ENOEXEC, EBADF, ECHILD, EDEADLK, ENOMEM, EACCES, EFAULT, EBUSY, EEXIST,
    EXDEV, ENODEV, ENOTDIR, EISDIR, EINVAL, ENFILE, EMFILE, ENOTTY, ETXTBSY, EFBIG, ENOSPC, ESPIPE, EROFS, EMLINK, EPIPE,
    ERANGE, EAGAIN, EINPROGRESS, EALREADY, ENOTSOCK, EDESTADDRREQ, EMSGSIZE, EPROTOTYPE, ENOPROTOOPT, EPROTONOSUPPORT,
    ENOTSUP, EAFNOSUPPORT, EADDRINUSE, EADDRNOTAVAIL, ENETDOWN, ENETUNREACH, ECONNABORTED, ECONNRESET, ENOBUFS, EISCONN,
    ENOTCONN, ETIMEDOUT, ECONNREFUSED, ELOOP, ENAMETOOLONG, EHOSTUNREACH, ENOTEMPTY, EDQUOT, ESTALE, ENOLCK, EOVERFLOW,
    ENOATTR = ENODATA,
];

thread_local! {
    static ERRNO: Cell<i32> = const { Cell::new(0) };
}

stand_ins! {
    fn __error() -> *mut i32 {
        ERRNO.with(Cell::as_ptr)
    }
}

/// Sets Darwin's `errno`.
pub fn fail<T: From<i8>>(errno: i32) -> T {
    ERRNO.set(errno);
    T::from(-1)
}

pub fn linux_errno() -> i32 {
    std::io::Error::last_os_error().raw_os_error().unwrap_or(0)
}

pub fn darwin_error(errno: i32) -> i32 {
    if errno == 0 { 0 } else { to_darwin("error", errno, ERRORS) }
}

/// Hands on the result of a Linux call, with its error.
pub fn checked<T: From<i8> + PartialEq>(result: T) -> T {
    if result == T::from(-1) { fail(darwin_error(linux_errno())) } else { result }
}

/// The same for a call that fails with null.
pub fn non_null<T>(result: *mut T) -> *mut T {
    checked(-i32::from(result.is_null()));
    result
}

pub fn to_linux(what: &str, value: i32, pairs: Pairs) -> i32 {
    pairs.iter().find(|pair| pair.0 == value).unwrap_or_else(|| refuse!("unknown {what} {value:#x}")).1
}

pub fn to_darwin(what: &str, value: i32, pairs: Pairs) -> i32 {
    pairs.iter().find(|pair| pair.1 == value).unwrap_or_else(|| refuse!("Linux's {what} {value} has no match")).0
}

pub fn linux_flags(what: &str, flags: i32, pairs: Pairs) -> i32 {
    let unknown = pairs.iter().fold(flags, |rest, pair| rest & !pair.0);
    if unknown != 0 {
        refuse!("unknown flags {unknown:#x} for {what}");
    }
    pairs.iter().filter(|pair| flags & pair.0 != 0).fold(0, |all, pair| all | pair.1)
}

/// It drops those that are not listed.
pub fn darwin_flags(flags: i32, pairs: Pairs) -> i32 {
    pairs.iter().filter(|pair| flags & pair.1 == pair.1).fold(0, |all, pair| all | pair.0)
}

pub fn require(what: &str, is_known: bool) {
    if !is_known {
        refuse!("unknown use of {what}");
    }
}

pub unsafe fn bytes<'a>(text: Text) -> &'a [u8] {
    CStr::from_ptr(text).to_bytes()
}

pub unsafe fn as_path<'a>(text: Text) -> &'a Path {
    OsStr::from_bytes(bytes(text)).as_ref()
}

/// Copies into a structure's array of zeros, and leaves it terminated.
pub fn store_text(place: &mut [u8], text: &[u8]) {
    let room = place.len() - 1;
    place.iter_mut().take(room).zip(text).for_each(|(place, byte)| *place = *byte);
}
