//! The limits that control groups, of version 1 or 2, put on this process.
//!
//! The limits of all ancestor groups apply too, so each is read. That also finds the limit in a container, which sees
//! its own group as the root, whatever the group's path is on the host.

/// Reads the start of the file whose path is the concatenation of these parts, and returns how many bytes it has read.
pub type Read<'a> = &'a dyn Fn(&[&[u8]], &mut [u8]) -> usize;

/// The parts of the path of a group's folder.
type Folder<'a> = [&'a [u8]; 3];

/// Returns the limit on memory, in bytes.
pub fn memory_limit(read: Read) -> Option<usize> {
    tightest(read, b"memory", &|folder, is_version_2| {
        numbers(read, folder, if is_version_2 { b"/memory.max" } else { b"/memory.limit_in_bytes" })[0]
    })
}

/// Returns the CPU quota as a number of processors, rounded up.
pub fn processor_limit(read: Read) -> Option<usize> {
    tightest(read, b"cpu", &|folder, is_version_2| {
        let first = |file| numbers(read, folder, file)[0];
        let [quota, period] = if is_version_2 {
            numbers(read, folder, b"/cpu.max")
        } else {
            [first(b"/cpu.cfs_quota_us"), first(b"/cpu.cfs_period_us")]
        };
        Some(quota?.div_ceil(period?.max(1)))
    })
}

/// Parses the first two words of a file. "max" and "-1", which mean no limit, become `None`.
#[inline(never)]
fn numbers(read: Read, [root, controller, group]: Folder, file: &[u8]) -> [Option<usize>; 2] {
    let mut text = [0; 64];
    let length = read(&[root, controller, group, file], &mut text);
    let mut words = text.get(..length).unwrap_or_default().split(u8::is_ascii_whitespace);
    core::array::from_fn(|_| rt_core::options::parse_number(words.next()?))
}

#[inline(never)]
fn tightest(read: Read, controller: &[u8], limit: &dyn Fn(Folder, bool) -> Option<usize>) -> Option<usize> {
    let mut text = [0; 4096];
    let length = read(&[b"/proc/self/cgroup"], &mut text);
    let mut least = None;
    for line in text.get(..length)?.split(|&byte| byte == b'\n') {
        let mut fields = line.splitn(3, |&byte| byte == b':').skip(1);
        let (Some(controllers), Some(group)) = (fields.next(), fields.next()) else { continue };
        let is_version_2 = controllers.is_empty();
        if is_version_2 || controllers.split(|&byte| byte == b',').any(|name| name == controller) {
            let hierarchy = if is_version_2 { b"." } else { controller };
            for end in (0..=group.len()).filter(|&end| group.get(end).is_none_or(|&byte| byte == b'/')) {
                if let Some(found) = limit([b"/sys/fs/cgroup/", hierarchy, &group[..end]], is_version_2) {
                    least = Some(found.min(least.unwrap_or(found)));
                }
            }
        }
    }
    least
}
