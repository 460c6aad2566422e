//! The imports of the POSIX layer's Java that need an operating system. Each fails, and the JDK throws its usual
//! exception.

/// No system has these error numbers. `BarePlatform.java` gives them their messages.
pub const NO_FILES: isize = -1001;
const NO_NETWORK: isize = -1002;
const NO_PROCESSES: isize = -1003;
/// The result by which the JDK's `Signal` learns that it may not handle a signal.
const CANNOT_HANDLE: isize = -1;

/// Defines imports that return a constant. They ignore their callers' arguments, and a caller that expects an `int`
/// reads the lower half.
macro_rules! answer {
    ($($value:expr => $($name:ident)*;)*) => {$($(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> isize {
            $value
        }
    )*)*};
}
pub(crate) use answer;

answer! {
    NO_FILES =>
        rt_access rt_block_device_size rt_copy_descriptor rt_dump_heap rt_duplicate rt_get_attribute rt_link
        rt_list_attributes rt_load_pages rt_lock_range rt_make_directory rt_make_node rt_map_file rt_open rt_pipe
        rt_read_at rt_read_directory rt_read_link rt_read_vectors rt_remove_attribute rt_rename rt_resident_pages
        rt_set_attribute rt_set_blocking rt_set_direct rt_set_echo rt_set_mode rt_set_owner rt_set_times rt_space
        rt_symlink rt_sync rt_sync_data rt_sync_pages rt_truncate rt_unlink rt_unload_pages rt_unmap_file
        rt_write_at rt_write_vectors;
    NO_NETWORK =>
        rt_accept rt_bind rt_connect rt_get_option rt_listen rt_local_address rt_peer_address rt_poll rt_receive rt_send
        rt_set_option rt_shutdown rt_socket;
    NO_PROCESSES =>
        rt_sample_thread rt_signal_process rt_signal_raise rt_signal_wait rt_spawn rt_wait_process rt_wake_thread;
    CANNOT_HANDLE => rt_signal_handle;
    // There is no C library, and no memory is made executable.
    0 => rt_accept_calls rt_errno_address rt_make_thunks rt_symbol_finder;
}

/// Stores two invalid descriptors and succeeds, because an initializer that every channel needs creates a socket pair.
#[unsafe(no_mangle)]
extern "C" fn rt_socket_pair(_family: i32, _kind: i32, ends: &mut core::mem::MaybeUninit<[i32; 2]>) -> i32 {
    ends.write([-1; 2]);
    0
}
