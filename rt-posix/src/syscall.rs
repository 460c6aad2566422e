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

/// Repeats a call for as long as signals interrupt it.
pub fn uninterrupted(mut call: impl FnMut() -> isize) -> isize {
    loop {
        let result = call();
        if result != -(linux_raw_sys::errno::EINTR as isize) {
            return result;
        }
    }
}
