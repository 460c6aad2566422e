//! Calls on an open socket. An address is a `sockaddr` that Java has laid out.
//!
//! Opening a socket is left to each system, since only some can mark it close-on-exec in the same call.

imports! {
    fn rt_bind(socket: i32, address: *const u8, size: u32) -> i32 = bind(socket, address, size);
    fn rt_listen(socket: i32, backlog: i32) -> i32 = listen(socket, backlog);
    fn rt_connect(socket: i32, address: *const u8, size: u32) -> i32 = connect(socket, address, size);
    fn rt_shutdown(socket: i32, how: i32) -> i32 = shutdown(socket, how);

    fn rt_local_address(socket: i32, address: *mut u8, size: *mut u32) -> i32 = getsockname(socket, address, size);
    fn rt_peer_address(socket: i32, address: *mut u8, size: *mut u32) -> i32 = getpeername(socket, address, size);
    fn rt_get_option(socket: i32, level: i32, name: i32, value: *mut u8, size: *mut u32) -> i32
        = getsockopt(socket, level, name, value, size);
    fn rt_set_option(socket: i32, level: i32, name: i32, value: *const u8, size: u32) -> i32
        = setsockopt(socket, level, name, value, size);

    fn rt_send(socket: i32, buffer: *const u8, bytes: usize, flags: u32, address: *const u8, size: u32) -> isize
        = sendto(socket, buffer, bytes, flags, address, size);
    fn rt_receive(socket: i32, buffer: *mut u8, bytes: usize, flags: u32, address: *mut u8, size: *mut u32) -> isize
        = recvfrom(socket, buffer, bytes, flags, address, size);
}
