//! Opening sockets, and querying network interfaces.

use linux_raw_sys::general::O_CLOEXEC as SOCK_CLOEXEC;

use rt_posix::opening;

imports! {
    fn rt_socket(family: i32, kind: u32, protocol: i32) -> i32
        = __NR_socket(family, kind | SOCK_CLOEXEC, protocol) via opening;
    fn rt_socket_pair(family: i32, kind: u32, ends: *mut [i32; 2]) -> i32
        = __NR_socketpair(family, kind | SOCK_CLOEXEC, 0, ends) via opening;
    fn rt_accept(socket: i32, address: *mut u8, size: *mut u32) -> i32
        = __NR_accept4(socket, address, size, SOCK_CLOEXEC) via opening;

    /// One of the `SIOCGIF` requests, with its `ifreq` or `ifconf`.
    fn rt_query_interface(socket: i32, request: u32, structure: *mut u8) -> i32
        = __NR_ioctl(socket, request, structure);
}
