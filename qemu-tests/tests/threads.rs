//! What HotSpot cannot be asked about threads: rimage's own API, which threads exist, and signals from outside.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use qemu_tests::{Image, compile, own_path, rimage, run};
use rimage_target::Target;

fn build(name: &str, options: &[&str]) -> Image {
    let source = own_path(&format!("fixtures/threads/{name}.java"));
    Image::build([&[source.to_str().unwrap(), "--verify"], options].concat())
}

#[test]
fn continuations_nest_travel_and_are_collected() {
    let expected = "frames [suspend, walk, walk, walk, lambda]
in order [0, 1, 2, 3, 4, 5, 6]
the continuation has ended
no continuation is running
/ by zero
cannot suspend while holding a monitor
cannot suspend while binding a scoped value
the continuation is running
nested [-, 0, -, 1, -, 2, overflow]
abandoned 20000
travelled [main, platform, virtual]
";
    for target in Target::self_contained() {
        let image = build("Generators", &["--target", &target.name]);
        for options in [&["-Xmx32m"][..], &["-Xmx32m", "-XX:GCStress=500", "-XX:+VerifyGC"]] {
            assert_eq!(run(image.command().args(options)).succeeded().text(), expected);
        }
    }
}

#[test]
fn references_get_a_thread_only_among_others_and_only_by_default() {
    let image = build("Handling", &[]);
    assert_eq!(
        run(image.command().arg("60000")).succeeded().text(),
        "automatic true, manual false, threads 1\nthreads 2\nautomatic true, manual false, threads 3\n"
    );
    assert_eq!(
        run(image.command().args(["-XX:-AutomaticReferenceHandling", "50"])).succeeded().text(),
        "automatic false, manual true, threads 1\nthreads 2\nautomatic false, manual true, threads 2\n"
    );
}

#[test]
fn files_buffers_and_continuations_need_no_second_thread() {
    let source = r#"
        class Lone {
            public static void main(String[] args) throws Exception {
                synchronized (args) { new java.io.FileInputStream(args[0]).read(); }
                new java.util.WeakHashMap<>().put(java.nio.ByteBuffer.allocateDirect(1), args[0].intern());
                new rimage.api.Continuation(rimage.api.Continuation::suspend).resume();
            }
        }"#;
    let jar = run(&mut rimage("api")).succeeded();
    let classes = compile(&[("Lone", source)], &["-cp", jar.text().trim_end()]);
    let why = |query| run(rimage("why").arg("-cp").arg(&classes).args(["Lone", query]));
    assert!(why("rimage.rt.threads.Monitors.enter").text().contains("Launcher"));
    for absent in ["rimage.rt.threads.Threads.start", "rimage.rt.threads.InflatedMonitor.lock"] {
        let answer = why(absent);
        assert!(format!("{}{}", answer.text(), answer.stderr).contains("not reachable"), "{}", answer.text());
    }
}

#[test]
fn signals_dump_threads_and_run_hooks() {
    let image = build("Service", &[]);
    for (signal, code, hook) in [("TERM", 143, None), ("TERM", 143, Some("hook")), ("HUP", 129, Some("hook"))] {
        // A signal that the test itself ignores, as under `nohup`, would stay ignored.
        let mut command = Command::new("env");
        command.arg("--default-signal").arg(image.path()).args(hook).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let send = |signal| run(Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id()))).succeeded();
        assert_eq!(lines.next().unwrap(), "ready");
        send("QUIT");
        let dump: Vec<_> = lines.by_ref().take_while(|line| !line.contains("Service.main")).collect();
        let worker = dump.iter().position(|line| line == "\"worker\"").expect("the worker is listed");
        assert!(dump[worker + 1].contains("Service.work(Service.java:6)"), "{dump:?}");
        send(signal);
        assert_eq!(lines.any(|line| line == "hook"), hook.is_some());
        assert_eq!(child.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn a_dump_can_interrupt_the_c_library() {
    let image = build("Allocating", &["-Ob", "--target", &format!("{}-unknown-linux-gnu", std::env::consts::ARCH)]);
    let mut command = Command::new("timeout");
    command.args(["--foreground", "60"]).arg(image.path()).stderr(Stdio::null());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let process = lines.next().unwrap();
    for _ in 0..10 {
        run(Command::new("sh").arg("-c").arg(format!("kill -QUIT {process}"))).succeeded();
        assert!(lines.any(|line| line.contains("Allocating.main")));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_crash_prints_the_signal_the_thread_and_its_stack() {
    for target in Target::self_contained() {
        let outcome = run(build("Wild", &["--target", &target.name]).command().args(["1099511627776", "3"]));
        assert_eq!(outcome.status.code(), Some(134), "{}", outcome.stderr);
        let lines: Vec<_> = outcome.stderr.lines().collect();
        assert!(lines[0].starts_with("fatal error: ") && lines[0].contains("0x10000000000"), "{lines:?}");
        assert_eq!(lines[1..3], ["in thread \"wild\"", "\tat Wild.descend(Wild.java)"]);
        assert!(lines.contains(&"\tat Wild.descend(Wild.java:7)"), "{lines:?}");
    }
}
