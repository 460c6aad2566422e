//! System calls by name.

/// `syscall!(__NR_read, fd, buffer, length)` gives the kernel's result: a value, or a negative `errno`.
/// It is unsafe, since the kernel does whatever the arguments say.
macro_rules! syscall {
    ($number:ident $(, $argument:expr)* $(,)?) => {
        $crate::arch::syscall(linux_raw_sys::general::$number, $crate::syscall::padded([$($argument as usize),*]))
    };
}

#[inline(always)]
pub fn padded<const N: usize>(arguments: [usize; N]) -> [usize; 6] {
    core::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0))
}

/// Defines imports that are one system call each, whose arguments Java vouches for as each comment says.
/// `via` names a function that makes the call, such as `uninterrupted`.
macro_rules! imports {
    ($($(#[$note:meta])* fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty
        = $number:ident($($argument:expr),*) $(via $caller:path)?;)*) => {$(
        $(#[$note])*
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> $result {
            // SAFETY: each pointer is native memory that Java owns, of the size that the call uses.
            let call = || unsafe { syscall!($number $(, $argument)*) };
            $(let call = || $caller(call);)?
            call() as $result
        }
    )*};
}
