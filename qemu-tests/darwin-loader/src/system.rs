//! Clocks, limits, and what the kernel says of the machine.

use std::fs;
use std::mem::zeroed;

use crate::memory::{PAGE, TASK};
use crate::translate::*;
use crate::{d, l, processes};

const HOST: u32 = 0x303;
const MOST_FILES: u64 = 10240;

/// The numbers after the key that starts a line of one of Linux's files, or one zero.
pub fn figures(file: &str, key: &str) -> Vec<u64> {
    let text = fs::read_to_string(file).unwrap_or_default();
    let line = text.lines().find_map(|line| line.strip_prefix(key)).unwrap_or("0");
    line.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

fn memory(key: &str) -> u64 {
    figures("/proc/meminfo", key)[0] << 10
}

unsafe fn raw<T>(value: T) -> Vec<u8> {
    std::slice::from_raw_parts((&raw const value).cast(), size_of::<T>()).to_vec()
}

unsafe fn answer(value: &[u8], out: *mut u8, room: &mut usize) -> i32 {
    if !out.is_null() {
        if value.len() > *room {
            return fail(d::ENOMEM);
        }
        out.copy_from(value.as_ptr(), value.len());
    }
    *room = value.len();
    0
}

unsafe fn mach_answer<T>(value: T, out: *mut T, words: &u32) -> i32 {
    require("a Mach call's size", *words as usize * size_of::<u32>() == size_of::<T>());
    out.write_unaligned(value);
    d::KERN_SUCCESS
}

stand_ins! {
    fn clock_gettime(clock: i32, time: &mut d::timespec) -> i32 {
        let clocks =
            pairs![CLOCK_REALTIME, CLOCK_UPTIME_RAW = CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_THREAD_CPUTIME_ID];
        let mut own = zeroed();
        let result = checked(l::clock_gettime(to_linux("clock", clock, clocks), &mut own));
        (time.tv_sec, time.tv_nsec) = (own.tv_sec, own.tv_nsec);
        result
    }

    fn arc4random_buf(buffer: *mut u8, bytes: usize) {
        let mut filled = 0;
        while filled < bytes {
            filled += l::getrandom(buffer.add(filled).cast(), bytes - filled, 0).max(0) as usize;
        }
    }

    fn getuid() -> u32 {
        l::getuid()
    }

    fn geteuid() -> u32 {
        l::geteuid()
    }

    fn getgid() -> u32 {
        l::getgid()
    }

    fn getegid() -> u32 {
        l::getegid()
    }

    fn getgroups(capacity: i32, groups: *mut u32) -> i32 {
        checked(l::getgroups(capacity, groups))
    }

    /// As on a Mac, there is no hard limit, and yet the soft one cannot be infinite.
    fn getrlimit(resource: i32, limits: &mut d::rlimit) -> i32 {
        let mut own = zeroed();
        let result = checked(l::getrlimit(to_linux("limit", resource, pairs![RLIMIT_NOFILE]), &mut own));
        *limits = d::rlimit { rlim_cur: own.rlim_cur, rlim_max: d::RLIM_INFINITY };
        result
    }

    fn setrlimit(resource: i32, limits: &d::rlimit) -> i32 {
        let (resource, mut own) = (to_linux("limit", resource, pairs![RLIMIT_NOFILE]), zeroed());
        l::getrlimit(resource, &mut own);
        own.rlim_cur = limits.rlim_cur;
        if limits.rlim_cur > MOST_FILES { fail(d::EINVAL) } else { checked(l::setrlimit(resource, &own)) }
    }

    fn gethostname(buffer: *mut u8, bytes: usize) -> i32 {
        checked(l::gethostname(buffer, bytes))
    }

    fn getloadavg(averages: *mut f64, count: i32) -> i32 {
        l::getloadavg(averages, count)
    }

    fn sysconf(name: i32) -> i64 {
        l::sysconf(to_linux("name for sysconf", name, pairs![_SC_NPROCESSORS_ONLN]))
    }

    fn confstr(name: i32, buffer: *mut u8, bytes: usize) -> usize {
        let mut size = bytes;
        require("confstr", name == d::_CS_DARWIN_USER_TEMP_DIR && answer(b"/tmp/\0", buffer, &mut size) == 0);
        size
    }

    fn sysctlbyname(name: Text, out: *mut u8, room: &mut usize, new: usize) -> i32 {
        require("sysctlbyname", new == 0);
        let ports = || figures("/proc/sys/net/ipv4/ip_local_port_range", "");
        let value = match &*String::from_utf8_lossy(bytes(name)) {
            "hw.memsize" => raw(memory("MemTotal:")),
            "kern.ipc.maxsockbuf" => raw(8u32 << 20),
            "kern.maxfilesperproc" => raw(MOST_FILES as u32),
            "kern.osproductversion" => b"14.4\0".into(),
            "net.inet.ip.portrange.first" => raw(ports()[0] as u32),
            "net.inet.ip.portrange.last" => raw(ports().pop().unwrap_or(0) as u32),
            "vm.page_free_count" => raw((memory("MemFree:") / PAGE as u64) as u32),
            "vm.swapusage" => raw(d::xsw_usage { xsu_total: memory("SwapTotal:"), xsu_avail: memory("SwapFree:"), ..zeroed() }),
            other => refuse!("unknown variable {other}"),
        };
        answer(&value, out, room)
    }

    fn sysctl(name: *const i32, count: u32, out: *mut u8, room: &mut usize, new: usize) -> i32 {
        require("sysctl", new == 0);
        let value = match *std::slice::from_raw_parts(name, count as usize) {
            [d::CTL_KERN, d::KERN_PROC, d::KERN_PROC_ALL] => Some(processes::table(None)),
            [d::CTL_KERN, d::KERN_PROC, d::KERN_PROC_PID, id] => Some(processes::table(Some(id))),
            [d::CTL_KERN, d::KERN_PROCARGS2, id] => processes::arguments(id),
            ref other => refuse!("unknown variable {other:?}"),
        };
        value.map_or_else(|| fail(d::EINVAL), |value| answer(&value, out, room))
    }

    fn mach_host_self() -> u32 {
        HOST
    }

    fn host_statistics(host: u32, flavor: i32, out: *mut d::host_cpu_load_info, words: &u32) -> i32 {
        require("host_statistics", host == HOST && flavor == d::HOST_CPU_LOAD_INFO);
        let mut info: d::host_cpu_load_info = zeroed();
        let states = [d::CPU_STATE_USER, d::CPU_STATE_NICE, d::CPU_STATE_SYSTEM, d::CPU_STATE_IDLE];
        for (state, ticks) in states.into_iter().zip(figures("/proc/stat", "cpu ")) {
            info.cpu_ticks[state as usize] = ticks as u32;
        }
        mach_answer(info, out, words)
    }

    fn task_info(task: u32, flavor: u32, out: *mut d::mach_task_basic_info, words: &u32) -> i32 {
        require("task_info", task == TASK && flavor == d::MACH_TASK_BASIC_INFO);
        let virtual_size = figures("/proc/self/status", "VmSize:")[0] << 10;
        mach_answer(d::mach_task_basic_info { virtual_size, ..zeroed() }, out, words)
    }

    fn thread_info(thread: i32, flavor: i32, out: *mut d::thread_basic_info, words: &u32) -> i32 {
        require("thread_info", flavor == d::THREAD_BASIC_INFO);
        // Linux's clocks of one thread: 1 is its time in user mode, and 2 all of it.
        let micros = |kind: i32| {
            let mut time = zeroed();
            (l::clock_gettime(!thread << 3 | 4 | kind, &mut time) == 0).then(|| time.tv_sec * 1_000_000 + time.tv_nsec / 1000)
        };
        let (Some(user), Some(all)) = (micros(1), micros(2)) else { return d::KERN_INVALID_ARGUMENT };
        let [user_time, system_time] = [user.min(all), (all - user).max(0)]
            .map(|micros| d::time_value_t { seconds: (micros / 1_000_000) as _, microseconds: (micros % 1_000_000) as _ });
        mach_answer(d::thread_basic_info { user_time, system_time, ..zeroed() }, out, words)
    }
}
