//! An image on an old kernel, in a sandbox, and under limits on its memory.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;

use qemu_tests::{Image, Outcome, after, hotspot, own_path, run, write};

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
    assert!(numbers("-d 40000", "-Xmx1g heap")[1] > 10);

    assert_eq!(numbers("-v 4000000", "-Xmx64m virtual 20000"), [20_000, 0]);
    let [waited, refused] = numbers("-v 400000", "-Xmx64m -J-Djdk.virtualThreadScheduler.parallelism=2 virtual 5000");
    assert!(waited > 1000 && refused > 1000, "{waited} and {refused}");
}

/// Runs the command after a script, in namespaces whose mounts and network are its own.
fn isolated(script: &str, command: &Command, folder: &Path) -> Outcome {
    let shell = after(script, command);
    let mut unshare = Command::new("unshare");
    unshare.args(["--map-root-user", "--mount", "--net"]).arg(shell.get_program()).args(shell.get_args());
    run(unshare.current_dir(folder)).succeeded()
}

#[test]
#[ignore = "it needs `ip`"]
fn addresses_are_sorted_as_by_glibc_and_accounts_come_from_getent() {
    let (folder, source) = (tempfile::tempdir().unwrap(), fixture("Names.java"));
    let image = Image::build([&source, "-Ob"]);
    let addresses = "203.0.113.1 2001:db9::1 10.1.2.200 fd00::9 2001:db8::8000 10.1.2.4 2002::1 10.1.9.9 2001:db8::3 \
                     169.254.0.1 fec0::1 127.0.0.1 ::1 10.1.2.9";
    write(&folder.path().join("hosts"), addresses.split(' ').map(|it| format!("{it} many\n")).collect::<String>());
    write(&folder.path().join("host.conf"), "multi on\n");
    let ipv4 = "mount --bind hosts /etc/hosts && mount --bind host.conf /etc/host.conf && \
                ip link set lo up && ip address add 10.1.2.5/24 dev lo";
    for script in [ipv4, &format!("{ipv4} && ip address add 2001:db8::2/64 dev lo && ip route add 2000::/4 dev lo")] {
        let option = "-Djava.net.preferIPv6Addresses=system";
        let ours = isolated(script, Command::new(image.path()).args([&format!("-J{option}"), "many"]), folder.path());
        ours.assert_same_as(&isolated(script, hotspot().args([option, &source, "many"]), folder.path()));
    }

    let getent = "#!/bin/sh\n[ $1 = group ] && echo staff:x:$3: || echo someone:x:$3:0::/home/someone:/bin/sh\n";
    write(&folder.path().join("getent"), getent);
    let script = "chmod +x getent && mount --bind getent /usr/bin/getent && \
                  mount --bind /dev/null /etc/passwd && mount --bind /dev/null /etc/group";
    let names = isolated(script, &Command::new(image.path()), folder.path());
    assert_eq!(names.text(), "someone /home/someone someone staff\n");
}
