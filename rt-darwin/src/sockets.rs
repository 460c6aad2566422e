//! Opening sockets, and the calls on them that only macOS has.

use rt_posix::opening;

imports! {
    fn rt_socket(family: i32, kind: i32, protocol: i32) -> i32 = socket(family, kind, protocol) via opening;
    fn rt_socket_pair(family: i32, kind: i32, ends: *mut [i32; 2]) -> i32
        = socketpair(family, kind, 0, ends) via opening;
    /// The zeros stand for any association and any connection.
    fn rt_disconnect(socket: i32) -> i32 = disconnectx(socket, 0, 0);
    fn rt_accept(socket: i32, address: *mut u8, size: *mut u32) -> i32 = accept(socket, address, size) via opening;
    fn rt_peer_account(socket: i32, user: *mut u32, group: *mut u32) -> i32 = getpeereid(socket, user, group);

    /// Stores the address of the first `ifaddrs`.
    fn rt_interfaces(list: *mut usize) -> i32 = getifaddrs(list);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_free_interfaces(list: *mut libc::ifaddrs) {
    // SAFETY: Java passes what `rt_interfaces` stored, once.
    unsafe { libc::freeifaddrs(list) }
}
