//! All that the runtime imports. Each is public in macOS 14.4, and is listed in `libSystem.tbd` for the linker.
//!
//! Apple passes a variadic function's optional arguments on the stack, so only Rust calls those.

use crate::layouts::*;

/// `pthread_t`, `DIR *`, `posix_spawnattr_t` and `posix_spawn_file_actions_t`.
pub type Handle = usize;
type Path = *const u8;

unsafe extern "C" {
    pub safe fn __error() -> *mut i32;
    pub safe fn _exit(code: i32) -> !;

    pub fn mmap(address: usize, bytes: usize, access: i32, flags: i32, descriptor: i32, offset: i64) -> isize;
    pub fn munmap(address: usize, bytes: usize) -> i32;
    pub fn msync(address: usize, bytes: usize, flags: i32) -> i32;
    pub fn madvise(address: usize, bytes: usize, advice: i32) -> i32;
    pub fn mincore(address: usize, bytes: usize, out: *mut u8) -> i32;
    pub fn pthread_jit_write_protect_np(is_protected: i32);
    pub fn sys_icache_invalidate(address: usize, bytes: usize);
    pub fn dlsym(library: isize, name: Path) -> usize;
    pub safe static mach_task_self_: u32;
    pub fn mach_vm_remap(
        task: u32,
        to: &mut u64,
        bytes: u64,
        mask: u64,
        flags: i32,
        source_task: u32,
        from: u64,
        copies: i32,
        access: &mut i32,
        most_access: &mut i32,
        inheritance: u32,
    ) -> i32;

    pub fn pthread_attr_init(attributes: &mut ThreadAttributes) -> i32;
    pub fn pthread_attr_destroy(attributes: &mut ThreadAttributes) -> i32;
    pub fn pthread_attr_setstacksize(attributes: &mut ThreadAttributes, bytes: usize) -> i32;
    pub fn pthread_attr_setdetachstate(attributes: &mut ThreadAttributes, state: i32) -> i32;
    pub fn pthread_create(
        thread: &mut Handle,
        attributes: &ThreadAttributes,
        main: unsafe extern "C" fn(usize) -> usize,
        argument: usize,
    ) -> i32;
    pub safe fn pthread_self() -> Handle;
    pub fn pthread_get_stackaddr_np(thread: Handle) -> usize;
    pub fn pthread_get_stacksize_np(thread: Handle) -> usize;
    pub fn pthread_mach_thread_np(thread: Handle) -> u32;
    pub safe fn pthread_from_mach_thread_np(port: u32) -> Handle;
    pub fn pthread_kill(thread: Handle, signal: u32) -> i32;
    pub safe fn pthread_sigmask(how: i32, set: &u32, old: Option<&mut u32>) -> i32;
    pub fn pthread_key_create(key: &mut usize, destructor: usize) -> i32;
    pub fn pthread_getspecific(key: usize) -> usize;
    pub fn pthread_setspecific(key: usize, value: usize) -> i32;
    pub safe fn sched_yield() -> i32;
    pub fn os_sync_wait_on_address(word: *mut u32, value: u64, size: usize, flags: u32) -> i32;
    pub fn os_sync_wait_on_address_with_timeout(
        word: *mut u32,
        value: u64,
        size: usize,
        flags: u32,
        clock: u32,
        nanos: u64,
    ) -> i32;
    pub fn os_sync_wake_by_address_any(word: *mut u32, size: usize, flags: u32) -> i32;
    pub fn os_sync_wake_by_address_all(word: *mut u32, size: usize, flags: u32) -> i32;

    pub fn sigaction(signal: u32, new: Option<&Action>, old: &mut Action) -> i32;
    pub fn sigaltstack(new: &SignalStack, old: Option<&mut SignalStack>) -> i32;
    pub fn kill(process: i32, signal: i32) -> i32;

    pub fn openat(directory: i32, path: Path, flags: i32, ...) -> i32;
    pub fn fcntl(descriptor: i32, request: i32, ...) -> i32;
    pub fn ioctl(descriptor: i32, request: u64, ...) -> i32;
    pub fn close(descriptor: i32) -> i32;
    pub fn dup(descriptor: i32) -> i32;
    pub fn dup2(from: i32, to: i32) -> i32;
    pub fn pipe(ends: *mut [i32; 2]) -> i32;
    pub fn read(descriptor: i32, buffer: *mut u8, bytes: usize) -> isize;
    pub fn write(descriptor: i32, buffer: *const u8, bytes: usize) -> isize;
    pub fn pread(descriptor: i32, buffer: *mut u8, bytes: usize, position: i64) -> isize;
    pub fn pwrite(descriptor: i32, buffer: *const u8, bytes: usize, position: i64) -> isize;
    pub fn readv(descriptor: i32, vectors: *const u8, count: i32) -> isize;
    pub fn writev(descriptor: i32, vectors: *const u8, count: i32) -> isize;
    pub fn lseek(descriptor: i32, offset: i64, whence: i32) -> i64;
    pub fn ftruncate(descriptor: i32, length: i64) -> i32;
    pub fn fsync(descriptor: i32) -> i32;
    pub fn sendfile(file: i32, socket: i32, offset: i64, bytes: &mut i64, headers: usize, flags: i32) -> i32;
    pub safe fn isatty(descriptor: i32) -> i32;
    pub safe fn tcgetattr(descriptor: i32, settings: &mut Terminal) -> i32;
    pub safe fn tcsetattr(descriptor: i32, when: i32, settings: &Terminal) -> i32;

    pub safe fn fstat(descriptor: i32, status: &mut Status) -> i32;
    pub fn fstatat(directory: i32, path: Path, status: &mut Status, flags: i32) -> i32;
    pub fn statfs(path: Path, volume: &mut Volume) -> i32;
    pub safe fn fstatfs(descriptor: i32, volume: &mut Volume) -> i32;
    pub fn getfsstat(volumes: *mut Volume, bytes: i32, flags: i32) -> i32;
    pub fn access(path: Path, mode: i32) -> i32;
    pub fn fchmod(descriptor: i32, mode: u16) -> i32;
    pub fn fchmodat(directory: i32, path: Path, mode: u16, flags: i32) -> i32;
    pub fn fchown(descriptor: i32, user: u32, group: u32) -> i32;
    pub fn fchownat(directory: i32, path: Path, user: u32, group: u32, flags: i32) -> i32;
    pub fn futimens(descriptor: i32, times: *const [Time; 2]) -> i32;
    pub fn utimensat(directory: i32, path: Path, times: *const [Time; 2], flags: i32) -> i32;
    pub fn setattrlist(path: Path, list: &AttributeList, values: *const Time, bytes: usize, options: u32) -> i32;
    pub fn fsetattrlist(descriptor: i32, list: &AttributeList, values: *const Time, bytes: usize, options: u32) -> i32;
    pub fn mkdir(path: Path, mode: u16) -> i32;
    pub fn mknod(path: Path, mode: u16, device: i32) -> i32;
    pub fn unlinkat(directory: i32, path: Path, flags: i32) -> i32;
    pub fn renameat(from_directory: i32, from: Path, to_directory: i32, to: Path) -> i32;
    pub fn link(existing: Path, path: Path) -> i32;
    pub fn symlink(target: Path, path: Path) -> i32;
    pub fn clonefile(existing: Path, path: Path, flags: u32) -> i32;
    pub fn readlink(path: Path, buffer: *mut u8, bytes: usize) -> isize;
    #[link_name = "realpath$DARWIN_EXTSN"]
    pub fn realpath(path: Path, buffer: *mut u8) -> *mut u8;
    pub fn getcwd(buffer: *mut u8, bytes: usize) -> *mut u8;
    pub fn fdopendir(descriptor: i32) -> Handle;
    pub fn readdir(stream: Handle) -> *const Entry;
    pub fn closedir(stream: Handle) -> i32;
    pub fn fgetxattr(descriptor: i32, name: Path, value: *mut u8, bytes: usize, position: u32, options: i32) -> isize;
    pub fn fsetxattr(descriptor: i32, name: Path, value: *const u8, bytes: usize, position: u32, options: i32) -> i32;
    pub fn fremovexattr(descriptor: i32, name: Path, options: i32) -> i32;
    pub fn flistxattr(descriptor: i32, names: *mut u8, bytes: usize, options: i32) -> isize;

    pub fn poll(descriptors: *mut u8, count: u32, millis: i32) -> i32;
    pub fn kqueue() -> i32;
    pub fn kevent(
        queue: i32,
        changes: Option<&Event>,
        change_count: i32,
        events: *mut Event,
        event_count: i32,
        timeout: Option<&Time>,
    ) -> i32;

    pub fn socket(family: i32, kind: i32, protocol: i32) -> i32;
    pub fn socketpair(family: i32, kind: i32, protocol: i32, ends: *mut [i32; 2]) -> i32;
    pub fn bind(socket: i32, address: *const u8, size: u32) -> i32;
    pub fn listen(socket: i32, backlog: i32) -> i32;
    pub fn connect(socket: i32, address: *const u8, size: u32) -> i32;
    pub fn disconnectx(socket: i32, association: u32, connection: u32) -> i32;
    pub fn accept(socket: i32, address: *mut u8, size: *mut u32) -> i32;
    pub fn shutdown(socket: i32, how: i32) -> i32;
    pub fn getsockname(socket: i32, address: *mut u8, size: *mut u32) -> i32;
    pub fn getpeername(socket: i32, address: *mut u8, size: *mut u32) -> i32;
    pub fn getpeereid(socket: i32, user: *mut u32, group: *mut u32) -> i32;
    pub fn getsockopt(socket: i32, level: i32, name: i32, value: *mut u8, size: *mut u32) -> i32;
    pub fn setsockopt(socket: i32, level: i32, name: i32, value: *const u8, size: u32) -> i32;
    pub fn sendto(socket: i32, buffer: *const u8, bytes: usize, flags: i32, address: *const u8, size: u32) -> isize;
    pub fn recvfrom(socket: i32, buffer: *mut u8, bytes: usize, flags: i32, address: *mut u8, size: *mut u32) -> isize;
    pub fn getifaddrs(list: *mut usize) -> i32;
    pub fn freeifaddrs(list: usize);

    pub fn getaddrinfo(name: Path, service: Path, hints: &AddressInfo, list: &mut *const AddressInfo) -> i32;
    pub fn freeaddrinfo(list: *const AddressInfo);
    pub safe fn gai_strerror(error: i32) -> Path;
    pub fn getnameinfo(
        address: *const u8,
        size: u32,
        name: *mut u8,
        bytes: u32,
        service: *mut u8,
        service_bytes: u32,
        flags: i32,
    ) -> i32;
    pub fn getpwuid_r(user: u32, record: *mut u8, buffer: *mut u8, bytes: usize, found: &mut usize) -> i32;
    pub fn getpwnam_r(name: Path, record: *mut u8, buffer: *mut u8, bytes: usize, found: &mut usize) -> i32;
    pub fn getgrgid_r(group: u32, record: *mut u8, buffer: *mut u8, bytes: usize, found: &mut usize) -> i32;
    pub fn getgrnam_r(name: Path, record: *mut u8, buffer: *mut u8, bytes: usize, found: &mut usize) -> i32;

    pub fn posix_spawn(
        process: &mut i32,
        file: Path,
        actions: &Handle,
        attributes: &Handle,
        arguments: *const Path,
        environment: *const Path,
    ) -> i32;
    pub fn posix_spawnattr_init(attributes: &mut Handle) -> i32;
    pub fn posix_spawnattr_destroy(attributes: &mut Handle) -> i32;
    pub fn posix_spawnattr_setflags(attributes: &mut Handle, flags: i16) -> i32;
    pub fn posix_spawnattr_setsigmask(attributes: &mut Handle, mask: &u32) -> i32;
    pub fn posix_spawn_file_actions_init(actions: &mut Handle) -> i32;
    pub fn posix_spawn_file_actions_destroy(actions: &mut Handle) -> i32;
    pub fn posix_spawn_file_actions_adddup2(actions: &mut Handle, from: i32, to: i32) -> i32;
    pub fn posix_spawn_file_actions_addchdir_np(actions: &mut Handle, path: Path) -> i32;
    pub fn waitid(kind: u32, process: u32, info: &mut SignalInfo, options: i32) -> i32;
    pub fn getpid() -> i32;
    pub fn getppid() -> i32;

    pub fn getuid() -> u32;
    pub fn geteuid() -> u32;
    pub fn getgid() -> u32;
    pub fn getegid() -> u32;
    pub safe fn clock_gettime(clock: u32, time: &mut Time) -> i32;
    pub fn arc4random_buf(buffer: *mut u8, bytes: usize);
    pub safe fn getrlimit(resource: i32, limits: &mut [u64; 2]) -> i32;
    pub safe fn setrlimit(resource: i32, limits: &[u64; 2]) -> i32;
    pub fn gethostname(buffer: *mut u8, bytes: usize) -> i32;
    pub fn getloadavg(averages: *mut f64, count: i32) -> i32;
    pub safe fn sysconf(name: i32) -> i64;
    pub fn confstr(name: i32, buffer: *mut u8, bytes: usize) -> usize;
    pub fn sysctl(name: *const i32, count: u32, out: *mut u8, bytes: &mut usize, new: usize, new_bytes: usize) -> i32;
    pub fn sysctlbyname(name: Path, out: *mut u8, bytes: &mut usize, new: usize, new_bytes: usize) -> i32;
    pub safe fn mach_host_self() -> u32;
    pub fn host_statistics(host: u32, flavor: i32, out: *mut u32, words: &mut u32) -> i32;
    pub fn task_info(task: u32, flavor: u32, out: *mut u32, words: &mut u32) -> i32;
    pub fn thread_info(thread: u32, flavor: u32, out: *mut u32, words: &mut u32) -> i32;
}
