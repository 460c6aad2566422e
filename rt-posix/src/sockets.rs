//! Sockets. An address is a `sockaddr` that Java has laid out, and its size is passed as the kernel takes it.

use linux_raw_sys::general::O_CLOEXEC as SOCK_CLOEXEC;

use crate::shared::opening;

imports! {
    fn rt_socket(family: i32, kind: u32, protocol: i32) -> i32
        = __NR_socket(family, kind | SOCK_CLOEXEC, protocol) via opening;
    fn rt_socket_pair(family: i32, kind: u32, ends: *mut [i32; 2]) -> i32
        = __NR_socketpair(family, kind | SOCK_CLOEXEC, 0, ends) via opening;
    fn rt_bind(socket: i32, address: *const u8, size: u32) -> i32 = __NR_bind(socket, address, size);
    fn rt_listen(socket: i32, backlog: i32) -> i32 = __NR_listen(socket, backlog);
    fn rt_connect(socket: i32, address: *const u8, size: u32) -> i32 = __NR_connect(socket, address, size);
    fn rt_accept(socket: i32, address: *mut u8, size: *mut u32) -> i32
        = __NR_accept4(socket, address, size, SOCK_CLOEXEC) via opening;
    fn rt_shutdown(socket: i32, how: i32) -> i32 = __NR_shutdown(socket, how);

    fn rt_local_address(socket: i32, address: *mut u8, size: *mut u32) -> i32 = __NR_getsockname(socket, address, size);
    fn rt_peer_address(socket: i32, address: *mut u8, size: *mut u32) -> i32 = __NR_getpeername(socket, address, size);
    fn rt_get_option(socket: i32, level: i32, name: i32, value: *mut u8, size: *mut u32) -> i32
        = __NR_getsockopt(socket, level, name, value, size);
    fn rt_set_option(socket: i32, level: i32, name: i32, value: *const u8, size: u32) -> i32
        = __NR_setsockopt(socket, level, name, value, size);

    fn rt_send(socket: i32, buffer: *const u8, bytes: usize, flags: u32, address: *const u8, size: u32) -> isize
        = __NR_sendto(socket, buffer, bytes, flags, address, size);
    fn rt_receive(socket: i32, buffer: *mut u8, bytes: usize, flags: u32, address: *mut u8, size: *mut u32) -> isize
        = __NR_recvfrom(socket, buffer, bytes, flags, address, size);

    /// One of the `SIOCGIF` requests, with its `ifreq` or `ifconf`.
    fn rt_query_interface(socket: i32, request: u32, structure: *mut u8) -> i32
        = __NR_ioctl(socket, request, structure);
}
