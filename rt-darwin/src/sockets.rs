//! Sockets. An address is a `sockaddr` that Java has laid out; the kernel fills in its `sa_len`.

use crate::libsystem::freeifaddrs;
use crate::shared::opening;

imports! {
    fn rt_socket(family: i32, kind: i32, protocol: i32) -> i32 = socket(family, kind, protocol) via opening;
    fn rt_socket_pair(family: i32, kind: i32, ends: *mut [i32; 2]) -> i32 = socketpair(family, kind, 0, ends) via opening;
    fn rt_bind(socket: i32, address: *const u8, size: u32) -> i32 = bind(socket, address, size);
    fn rt_listen(socket: i32, backlog: i32) -> i32 = listen(socket, backlog);
    fn rt_connect(socket: i32, address: *const u8, size: u32) -> i32 = connect(socket, address, size);
    /// The zeros stand for any association and any connection.
    fn rt_disconnect(socket: i32) -> i32 = disconnectx(socket, 0, 0);
    fn rt_accept(socket: i32, address: *mut u8, size: *mut u32) -> i32 = accept(socket, address, size) via opening;
    fn rt_shutdown(socket: i32, how: i32) -> i32 = shutdown(socket, how);

    fn rt_local_address(socket: i32, address: *mut u8, size: *mut u32) -> i32 = getsockname(socket, address, size);
    fn rt_peer_address(socket: i32, address: *mut u8, size: *mut u32) -> i32 = getpeername(socket, address, size);
    fn rt_peer_account(socket: i32, user: *mut u32, group: *mut u32) -> i32 = getpeereid(socket, user, group);
    fn rt_get_option(socket: i32, level: i32, name: i32, value: *mut u8, size: *mut u32) -> i32
        = getsockopt(socket, level, name, value, size);
    fn rt_set_option(socket: i32, level: i32, name: i32, value: *const u8, size: u32) -> i32
        = setsockopt(socket, level, name, value, size);

    fn rt_send(socket: i32, buffer: *const u8, bytes: usize, flags: i32, address: *const u8, size: u32) -> isize
        = sendto(socket, buffer, bytes, flags, address, size);
    fn rt_receive(socket: i32, buffer: *mut u8, bytes: usize, flags: i32, address: *mut u8, size: *mut u32) -> isize
        = recvfrom(socket, buffer, bytes, flags, address, size);

    /// Stores the address of the first `ifaddrs`.
    fn rt_interfaces(list: *mut usize) -> i32 = getifaddrs(list);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_free_interfaces(list: usize) {
    // SAFETY: Java passes what `rt_interfaces` stored, once.
    unsafe { freeifaddrs(list) }
}
