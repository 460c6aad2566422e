//! What is particular to bare metal: boards, semihosting, scarce memory, devices and firmware. All under QEMU.

use std::process::Command;
use std::time::UNIX_EPOCH;

use qemu_tests::{Image, Outcome, hotspot, own_path, rimage, run, write};

const TARGET: &str = "aarch64-unknown-none";

fn fixture(name: &str) -> String {
    own_path(&format!("fixtures/bare/{name}")).display().to_string()
}

fn example(name: &str) -> String {
    own_path(&format!("../docs/examples/{name}")).display().to_string()
}

/// Writes a spec that differs from the default board in these keys.
fn with_board<T>(keys: &str, action: impl FnOnce(&str) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let spec = folder.path().join("board.json");
    write(&spec, format!(r#"{{ "inherits": "{TARGET}", {keys} }}"#));
    action(spec.to_str().unwrap())
}

fn build_for_board(source: &str, keys: &str) -> Image {
    with_board(keys, |spec| Image::build([source, "--target", spec]))
}

/// A runner without semihosting, as a spec's key.
fn runner(machine: &str) -> String {
    let line = format!("qemu-system-aarch64 {machine} -nodefaults -display none -serial stdio -kernel {{image}}");
    format!(r#""runner": {:?}"#, line.split(' ').collect::<Vec<_>>())
}

#[test]
fn the_default_board_has_arguments_streams_memory_a_date_and_entropy() {
    let image = Image::build([&fixture("Machine.java"), "--target", TARGET, "-Ob"]);
    let try_out = |arguments: &[&str]| run(image.command().args(arguments));
    let number = |arguments: &[&str]| try_out(arguments).succeeded().text().trim().parse::<i64>().unwrap();

    let long = "x".repeat(20_000);
    let arguments = ["echo", "a b", "", "c,d,,", " ", "%41", "\"'\\\n", "é中", "{image}", &long, ""];
    let echo = try_out(&arguments);
    assert_eq!(echo.stderr, format!("[{}]", arguments.join(", ")));
    assert_eq!((echo.stdout, echo.status.code()), ((0..=255).collect(), Some(201)));

    let script = r#"printf '%0300d\n' 0 | tee "$1.txt" | "$0" exec "$1" line; "$0" exec "$1" count < "$1.txt""#;
    let fed = run(Command::new("sh").args(["-c", script]).arg(rimage("exec").get_program()).arg(image.path()));
    assert_eq!((fed.succeeded().text(), number(&["count"])), ("300\n301\n", 0));

    assert!((1900..2048).contains(&number(&["heap"])));
    assert_eq!(number(&["-Xmx48m", "heap"]), 48);
    assert!(try_out(&["-Xmx2g", "heap"]).stderr.starts_with("error: the largest heap that fits is -Xmx"));
    assert_eq!(try_out(&["native"]).succeeded().text(), "25165824 true\n");
    assert_eq!(try_out(&["blank"]).succeeded().text(), "0 1 100000\n");
    assert!(number(&["date"]).abs_diff(UNIX_EPOCH.elapsed().unwrap().as_secs() as i64) < 600);
    assert_ne!(number(&["random"]), number(&["random"]));

    let misuse = try_out(&["registers"]);
    let refusals = "the range of registers overlaps the program's own memory
the offset 2 is not aligned for 4 bytes
Range [8, 8 + 8) out of bounds for length 8
";
    assert_eq!((misuse.text(), misuse.status.code()), (refusals, Some(134)), "{}", misuse.stderr);
    for part in ["cannot access the address 0xb000000", "at Machine.main(Machine.java:"] {
        assert!(misuse.stderr.contains(part), "{}", misuse.stderr);
    }
}

#[test]
fn files_sockets_and_processes_fail_clearly_but_files_work_at_build_time() {
    let folder = tempfile::tempdir().unwrap();
    let early = folder.path().join("early.txt");
    write(&early, "read while building");
    let (property, chosen) = (format!("-Dearly={}", early.display()), "--initialize-at-build-time=Absent$Early");
    let image = Image::build([&fixture("Absent.java"), "--target", TARGET, "-Ob", &property, chosen]);
    let expected = "read while building
none {} GMT
false false /a
java.io.FileNotFoundException: a (there are no files on bare metal)
java.io.FileNotFoundException: a (there are no files on bare metal)
java.nio.file.FileSystemException: a: there are no files on bare metal
java.nio.file.FileSystemException: /: there are no files on bare metal
java.net.SocketException: there is no network on bare metal
java.net.SocketException: there is no network on bare metal
java.net.SocketException: there is no network on bare metal
java.net.SocketException: there is no network on bare metal
java.io.IOException: there is no network on bare metal
java.net.UnknownHostException: host.invalid: there is no network on bare metal
java.io.IOException: Cannot run program \"true\": there are no processes on bare metal
";
    assert_eq!(run(&mut image.command()).succeeded().text(), expected);
}

#[test]
fn hello_world_runs_in_2_mib_and_a_larger_image_is_refused() {
    let image = build_for_board(&example("Hello.java"), r#""ram-size": "2m""#);
    assert_eq!(run(&mut image.command()).succeeded().text(), "Hello from aarch64!\n");
    let refused = with_board(r#""ram-size": "1m""#, |spec| {
        run(rimage("build").args([&fixture("Called.java"), "-Ob", "--target", spec, "-o"]).arg(image.path()))
    });
    assert!(!refused.status.success() && refused.stderr.contains("raise `ram-size`"), "{}", refused.stderr);
}

#[test]
fn a_gigabyte_is_allocated_in_8_mib() {
    let source = fixture("Churn.java");
    let image = build_for_board(&source, r#""ram-start": "0x48080000", "ram-size": "8m""#);
    run(&mut image.command()).assert_same_as(&run(hotspot().args(["-Xmx32m", &source])));
}

#[test]
fn continuations_share_one_slot_in_8_mib() {
    let image = build_for_board(&fixture("Crowded.java"), r#""ram-size": "8m""#);
    for options in [&[][..], &["-Xmx1m", "-XX:GCStress=300", "-XX:+VerifyGC"]] {
        let expected = "nested 1550\npreempted 3979\nmany true, in descend\nparked 105000\n";
        assert_eq!(run(image.command().args(options)).succeeded().text(), expected);
    }
}

fn take_turns(keys: &str) -> Outcome {
    run(&mut build_for_board(&fixture("Turns.java"), keys).command())
}

#[test]
fn a_board_without_semihosting_uses_its_console_for_everything() {
    let is_absent = format!(r#""ram-size": "4m", {}"#, runner("-machine virt -cpu cortex-a53 -m 4M"));
    let is_declared_absent = format!(
        r#""semihosting": false, "power-off": "psci-smc", "ram-size": "4m", {},
        "interrupts": {{ "kind": "gic-v3", "distributor": "0x08000000", "redistributor": "0x080a0000" }}"#,
        runner("-machine virt,gic-version=3,virtualization=on -cpu cortex-a72 -m 4M")
    );
    for keys in [is_absent, is_declared_absent] {
        assert_eq!(take_turns(&keys).succeeded().text(), "20 turns, slept true\n0 arguments\nexit code 7\n");
    }
}

#[test]
fn a_board_starts_at_el3_with_system_errors_unmasked_unless_it_has_a_gic_v3() {
    let object = tempfile::NamedTempFile::with_suffix(".o").unwrap();
    run(Command::new("aarch64-linux-gnu-gcc").args(["-c", &fixture("masks.s"), "-o"]).arg(object.path())).succeeded();
    let start = |keys: &str, machines: &[&str]| -> Vec<Outcome> {
        let build = |spec: &str| {
            Image::build([&fixture("Masks.java"), "-Ob", "--target", spec, "--link", object.path().to_str().unwrap()])
        };
        let image = with_board(&format!(r#""ram-size": "16m"{keys}"#), build);
        let options = "-m 16 -nodefaults -display none -serial stdio -semihosting -kernel".split(' ');
        let qemu = |machine: &str| {
            run(Command::new("qemu-system-aarch64").args(machine.split(' ')).args(options.clone()).arg(image.path()))
        };
        machines.iter().copied().map(qemu).collect()
    };
    // Only the first has the register with SMPEN, which QEMU accepts and ignores.
    for outcome in start("", &["-M virt,secure=on -cpu cortex-a53", "-M virt,secure=on -cpu neoverse-n1"]) {
        assert_eq!(outcome.succeeded().text(), "unmasked\n");
    }
    let gic = r#", "interrupts": { "kind": "gic-v3", "distributor": "0x08000000", "redistributor": "0x080a0000" }"#;
    let refused = start(gic, &["-M virt,secure=on,gic-version=3 -cpu cortex-a53"]).remove(0);
    assert_eq!(refused.status.code(), Some(1));
    assert!(refused.stderr.starts_with("error: the image was entered at EL3"), "{}", refused.stderr);
}

#[test]
fn another_machine_takes_only_a_spec() {
    let spec = example("raspberry-pi-3.json");
    let outcome = run(Image::build([&fixture("Turns.java"), "--target", &spec]).command().arg(""));
    assert_eq!((outcome.text(), outcome.status.code()), ("20 turns, slept true\n", Some(7)), "{}", outcome.stderr);
    assert_eq!(outcome.stderr, "1 arguments\n");
}

#[test]
fn the_example_drives_a_device() {
    let outcome = run(&mut Image::build([&example("Alarm.java"), "--target", TARGET]).command()).succeeded();
    assert!(outcome.text().starts_with("found a PL031\nthe alarm rang at 10"), "{}", outcome.text());
    let hosted = run(&mut Image::build([&example("Alarm.java"), "-Ob"]).command());
    assert!(hosted.stderr.contains("registers need a bare-metal target"), "{}", hosted.stderr);
}

#[test]
fn firmware_in_c_calls_java_again_and_again() {
    let folder = tempfile::tempdir().unwrap();
    let library = |options: &[&str]| {
        run(rimage("build").current_dir(&folder).args([&fixture("Called.java"), "--emit", "staticlib"]).args(options))
    };
    assert!(library(&[]).stderr.contains("fix: add --target aarch64-unknown-none"));
    library(&["--target", TARGET, "-Ob"]).succeeded();
    let mut gcc = Command::new("aarch64-linux-gnu-gcc");
    gcc.args("-O1 -Wall -Werror -ffreestanding -nostdlib -static -fno-pie -mgeneral-regs-only -I. -L.".split(' '));
    gcc.args(["-Wl,-Ttext-segment=0x40000000", "-o", "firmware", &fixture("firmware.c"), "-lcalled"]);
    run(gcc.current_dir(&folder)).succeeded();
    let mut qemu = Command::new("qemu-system-aarch64");
    qemu.args(
        "-machine virt -cpu cortex-a53 -m 32 -nodefaults -display none -serial stdio -kernel firmware".split(' '),
    );
    let expected = "first: call 1, blank 0, random 42, input typed, day 5
[error] done
exit 1
[error] error: invalid option -Xmx256: the heap needs at least 256k
exit 1
second: call 1, blank 0, random 42, input typed, day 5
[error] done
exit 2
refused
has idled
";
    assert_eq!(run(qemu.current_dir(&folder)).succeeded().text(), expected);
}
