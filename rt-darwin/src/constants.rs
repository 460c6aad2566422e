//! Darwin's numbers. The test loader's build holds each against the `libc` crate, so none may come from there.

pub const PAGE: usize = 16 << 10;
pub const PATH_MAX: usize = 1024;

pub const ENOENT: u32 = 2;
pub const ESRCH: u32 = 3;
pub const EINTR: u32 = 4;
pub const ENOEXEC: u32 = 8;
pub const ENOMEM: u32 = 12;
pub const EACCES: u32 = 13;
pub const ENODEV: u32 = 19;
pub const ENOTDIR: u32 = 20;
pub const EMFILE: u32 = 24;
pub const EAGAIN: u32 = 35;
pub const ETIMEDOUT: u32 = 60;
pub const ELOOP: u32 = 62;
pub const ESTALE: u32 = 70;

pub const SIGHUP: u32 = 1;
pub const SIGINT: u32 = 2;
pub const SIGQUIT: u32 = 3;
pub const SIGILL: u32 = 4;
pub const SIGTRAP: u32 = 5;
pub const SIGFPE: u32 = 8;
pub const SIGBUS: u32 = 10;
pub const SIGSEGV: u32 = 11;
pub const SIGPIPE: u32 = 13;
pub const SIGTERM: u32 = 15;
pub const SIGIO: u32 = 23;
pub const SIGXFSZ: u32 = 25;
pub const SA_ONSTACK: u32 = 0x1;
pub const SA_RESTART: u32 = 0x2;
pub const SA_SIGINFO: u32 = 0x40;
pub const SIG_BLOCK: i32 = 1;
pub const SIG_UNBLOCK: i32 = 2;
pub const SIG_SETMASK: i32 = 3;
pub const SIGSTKSZ: usize = 0x20000;

pub const PROT_READ: i32 = 1;
pub const PROT_WRITE: i32 = 2;
pub const MAP_SHARED: i32 = 0x1;
pub const MAP_PRIVATE: i32 = 0x2;
pub const MAP_FIXED: i32 = 0x10;
pub const MAP_ANON: i32 = 0x1000;
pub const MS_SYNC: i32 = 0x10;
pub const MADV_WILLNEED: i32 = 3;
pub const MADV_DONTNEED: i32 = 4;
pub const VM_FLAGS_OVERWRITE: i32 = 0x4000;
pub const VM_INHERIT_COPY: u32 = 1;

pub const AT_SYMLINK_NOFOLLOW: i32 = 0x20;
pub const O_NONBLOCK: i32 = 0x4;
pub const F_GETFL: i32 = 3;
pub const F_SETFL: i32 = 4;
pub const F_SETLK: i32 = 8;
pub const F_SETLKW: i32 = 9;
pub const F_NOCACHE: i32 = 48;
pub const F_FULLFSYNC: i32 = 51;
pub const F_DUPFD_CLOEXEC: i32 = 67;
pub const F_RDLCK: i16 = 1;
pub const F_UNLCK: i16 = 2;
pub const F_WRLCK: i16 = 3;
pub const SEEK_SET: i16 = 0;
pub const FIONREAD: u64 = 0x4004667f;
pub const MNT_LOCAL: u32 = 0x1000;
pub const MNT_NOWAIT: i32 = 2;
pub const ATTR_BIT_MAP_COUNT: u16 = 5;
pub const ATTR_CMN_CRTIME: u32 = 0x200;
pub const ATTR_CMN_MODTIME: u32 = 0x400;
pub const ATTR_CMN_ACCTIME: u32 = 0x1000;
pub const ECHO: u64 = 0x8;
pub const TCSANOW: i32 = 0;

pub const SOCK_STREAM: i32 = 1;
pub const NI_NAMEREQD: i32 = 0x4;

pub const PTHREAD_CREATE_DETACHED: i32 = 2;
pub const OS_CLOCK_MACH_ABSOLUTE_TIME: u32 = 32;
pub const CLOCK_REALTIME: u32 = 0;
pub const CLOCK_UPTIME_RAW: u32 = 8;
pub const CLOCK_PROCESS_CPUTIME_ID: u32 = 12;
pub const CLOCK_THREAD_CPUTIME_ID: u32 = 16;
pub const THREAD_BASIC_INFO: u32 = 3;
pub const MACH_TASK_BASIC_INFO: u32 = 20;
pub const HOST_CPU_LOAD_INFO: i32 = 3;
pub const RLIMIT_NOFILE: i32 = 8;
pub const _SC_NPROCESSORS_ONLN: i32 = 58;
pub const _CS_DARWIN_USER_TEMP_DIR: i32 = 65537;

pub const POSIX_SPAWN_SETSIGMASK: i16 = 0x8;
pub const POSIX_SPAWN_CLOEXEC_DEFAULT: i16 = 0x4000;
pub const P_PID: u32 = 1;
pub const WEXITED: i32 = 0x4;
pub const WNOWAIT: i32 = 0x20;
pub const CLD_EXITED: i32 = 1;
pub const CLD_KILLED: i32 = 2;
pub const CLD_DUMPED: i32 = 3;
