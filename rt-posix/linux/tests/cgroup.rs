//! The reading of container limits, against made-up files.

// Only an image can link the crate itself.
#[path = "../src/cgroup.rs"]
mod cgroup;

use std::path::Path;

/// The limits on memory and on processors. File names are relative to `/sys/fs/cgroup`.
fn limits(groups: &str, files: &[(&str, &str)]) -> (Option<usize>, Option<usize>) {
    let read = |pieces: &[&[u8]], out: &mut [u8]| {
        let path = String::from_utf8(pieces.concat()).unwrap();
        let file = files.iter().find(|file| Path::new("/sys/fs/cgroup").join(file.0) == Path::new(&path));
        let text = if path == "/proc/self/cgroup" { groups } else { file.map_or("", |file| file.1) };
        out[..text.len()].copy_from_slice(text.as_bytes());
        text.len()
    };
    (cgroup::memory_limit(&read), cgroup::processor_limit(&read))
}

#[test]
fn version_2_in_a_namespace_rounds_processors_up() {
    let files = [("memory.max", "268435456\n"), ("cpu.max", "150000 100000\n")];
    assert_eq!(limits("0::/\n", &files), (Some(256 << 20), Some(2)));
}

#[test]
fn the_tightest_ancestor_counts() {
    let files = [
        ("pods/a/memory.max", "max\n"),
        ("pods/memory.max", "1000\n"),
        ("memory.max", "5000\n"),
        ("other/memory.max", "1\n"),
        ("pods/a/cpu.max", "300000 100000\n"),
        ("pods/cpu.max", "800000 100000\n"),
    ];
    assert_eq!(limits("0::/pods/a\n", &files), (Some(1000), Some(3)));
}

#[test]
fn version_1_is_found_at_the_root_of_a_container() {
    let groups = "5:cpuset:/docker/x\n4:cpu,cpuacct:/docker/x\n3:memory:/docker/x\n0::/docker/x\n";
    let files = [
        ("memory/memory.limit_in_bytes", "4096\n"),
        ("cpu/cpu.cfs_quota_us", "50000\n"),
        ("cpu/cpu.cfs_period_us", "100000\n"),
    ];
    assert_eq!(limits(groups, &files), (Some(4096), Some(1)));
}

#[test]
fn absent_unlimited_and_garbled_files_give_no_limit() {
    assert_eq!(limits("", &[]), (None, None));
    assert_eq!(limits("0::/\n", &[("memory.max", "max\n"), ("cpu.max", "max 100000\n")]), (None, None));
    assert_eq!(
        limits("1:cpu:/\n", &[("cpu/cpu.cfs_quota_us", "-1\n"), ("cpu/cpu.cfs_period_us", "9\n")]),
        (None, None)
    );
    assert_eq!(limits("junk\n0::/", &[("memory.max", "99999999999999999999999"), ("cpu.max", "7")]), (None, None));
}
