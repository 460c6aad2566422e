//! An image on an old kernel, in a sandbox, and under limits on its memory.
#![cfg(target_os = "linux")]

use std::process::Command;

use qemu_tests::{Image, after, hotspot, own_path, run};

fn fixture(name: &str) -> String {
    own_path(&format!("fixtures/confined/{name}")).display().to_string()
}

#[test]
fn no_system_call_since_linux_3_17_is_needed() {
    const EPERM: &str = "1";
    const ENOSYS: &str = "38";
    let (folder, source) = (tempfile::tempdir().unwrap(), fixture("NewerCalls.java"));
    let launcher = folder.path().join("old_kernel");
    run(Command::new("cc").arg(fixture("old_kernel.c")).arg("-o").arg(&launcher)).succeeded();
    let (image, expected) = (Image::build([&source, "-Ob"]), run(hotspot().arg(&source).current_dir(&folder)));
    for errno in [ENOSYS, EPERM] {
        run(Command::new(&launcher).arg(errno).arg(image.path()).current_dir(&folder)).assert_same_as(&expected);
    }
}

#[test]
fn under_a_limit_on_memory_an_image_runs_or_throws() {
    let image = Image::build([&fixture("Scarcity.java"), "-Ob"]);
    let numbers = |limit: &str, arguments: &str| -> [usize; 2] {
        let mut command = after(&format!("ulimit {limit}"), Command::new(image.path()).args(arguments.split(' ')));
        let outcome = run(&mut command).succeeded();
        outcome.text().lines().map(|line| line.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap()
    };

    // The part of the heap that is not in use takes nothing from threads.
    assert_eq!(numbers("-d 600000", "-Xmx3g platform 200"), [200, 0]);
    for mebibytes in numbers("-d 100000", "-Xmx1g heap") {
        assert!((60..98).contains(&mebibytes), "{mebibytes}");
    }

    assert_eq!(numbers("-v 4000000", "-Xmx64m virtual 20000"), [20_000, 0]);
    let [waited, refused] = numbers("-v 400000", "-Xmx64m -Djdk.virtualThreadScheduler.parallelism=2 virtual 5000");
    assert!(waited > 1000 && refused > 1000, "{waited} and {refused}");
}
