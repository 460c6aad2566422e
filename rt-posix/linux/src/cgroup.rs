//! The limits that control groups, of version 1 or 2, put on this process.
//!
//! A limit applies from every ancestor too. Looking in each also finds the group of a container that sees it as the
//! root, whatever its path on the host.

/// Reads the start of the file whose path is these pieces joined, and gives how much that was.
pub type Read<'a> = &'a dyn Fn(&[&[u8]], &mut [u8]) -> usize;

/// A group's folder, in pieces.
type Folder<'a> = [&'a [u8]; 3];

/// In bytes.
pub fn memory_limit(read: Read) -> Option<usize> {
    tightest(read, b"memory", &|folder, is_version_2| {
        numbers(read, folder, if is_version_2 { b"/memory.max" } else { b"/memory.limit_in_bytes" })[0]
    })
}

/// In processors, rounded up.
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

/// The first two words of a file. "max" and "-1", which mean no limit, are no numbers.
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
