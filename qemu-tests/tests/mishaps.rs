//! Killed builds, full disks, shared and damaged caches, and images that run out of what the system gives.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use qemu_tests::{Image, after, compile, hotspot, rimage, run, write};

const HELLO: &str = r#"class Hello { public static void main(String[] args) { System.out.println("hello"); } }"#;

fn build_hello(output: &Path) -> Command {
    let mut build = rimage("build");
    build.arg(compile(&[("Hello", HELLO)], &[])).args(["-Ob", "-o"]).arg(output);
    build
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_full_disk_or_a_killed_build_leaves_the_previous_output() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("hello");
    run(&mut build_hello(&output)).succeeded();
    let previous = fs::read(&output).unwrap();

    // Writes fail beyond 64 blocks, as they do on a full disk.
    let full = run(&mut after("trap '' XFSZ && ulimit -f 64", &build_hello(&output)));
    assert!(full.status.code() == Some(1) && full.stderr.contains("cannot write"), "{}", full.stderr);
    assert_eq!(listing(folder.path()), [output.as_path()]);
    assert!(fs::read(&output).unwrap() == previous);

    let mut build = build_hello(&output).stderr(Stdio::null()).spawn().unwrap();
    let has_begun = || listing(folder.path()).iter().any(|path| path.join("rimage-staging").exists());
    while !has_begun() {
        assert!(build.try_wait().unwrap().is_none(), "the build has ended");
        thread::sleep(Duration::from_millis(2));
    }
    build.kill().and_then(|()| build.wait()).unwrap();
    assert!(fs::read(&output).unwrap() == previous);

    // The next build removes what the killed one has left.
    run(&mut build_hello(&output)).succeeded();
    assert_eq!(listing(folder.path()), [output]);
}

/// Builds run together, on an empty cache and then on damaged ones. A script that counts its calls stands in for
/// `cargo`, and delivers the archive that the real one has made.
#[test]
fn concurrent_builds_share_a_cache_and_heal_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let (real, cache) = (path("installed/bin/rimage"), path("cache"));
    fs::create_dir_all(path("installed/bin")).unwrap();
    run(Command::new("cp").arg("-p").arg(rimage("").get_program()).arg(&real)).succeeded();
    let host = rimage_target::Target::host().unwrap();
    run(Command::new(&real).args(["target", "bundle", &host.name])).succeeded();
    let archive = rimage_jdk::files_under(&path("installed/lib")).unwrap().remove(0);
    let release = format!("target/{}/release", host.rust_target);
    let script = format!("#!/bin/sh\necho >> {:?}\nmkdir -p {release} && cp {archive:?} {release}\n", path("calls"));
    write(&path("script"), script);
    fs::create_dir(path("tools")).unwrap();
    run(Command::new("install").arg(path("script")).arg(path("tools/cargo"))).succeeded();
    let search_path = format!("{}:{}", path("tools").display(), std::env::var("PATH").unwrap());

    let printed_file = |command: &mut Command| {
        fs::read(run(command.env("RIMAGE_CACHE", &cache)).succeeded().text().trim_end()).unwrap()
    };
    let products = |name: &str| {
        run(build_hello(&path(name)).env("RIMAGE_CACHE", &cache).env("PATH", &search_path)).succeeded();
        [fs::read(path(name)).unwrap(), printed_file(&mut rimage("api")), printed_file(rimage("agent").arg("--path"))]
    };
    let together = || {
        let (first, second) = thread::scope(|scope| {
            let second = scope.spawn(|| products("second"));
            (products("first"), second.join().unwrap())
        });
        assert!(first == second);
        first
    };
    let expected = together();
    // One spares the checksums, and the other does not.
    let damages: [fn(&Path, &mut Vec<u8>); 2] = [
        |file, bytes| {
            if !file.ends_with(".checksums") {
                bytes.iter_mut().rev().take(1).for_each(|byte| *byte ^= 1);
            }
        },
        |_, bytes| bytes.truncate(bytes.len() / 2),
    ];
    for damage in damages {
        for file in rimage_jdk::files_under(&cache).unwrap() {
            let mut bytes = fs::read(&file).unwrap();
            damage(&file, &mut bytes);
            write(&file, bytes);
        }
        assert!(together() == expected);
    }
    assert_eq!(fs::read(path("calls")).unwrap().len(), 1 + damages.len());
}

/// `programs/stress/Exhaustion.java` runs out of heap and stack.
#[test]
#[cfg(target_os = "linux")]
fn an_image_runs_out_of_descriptors_and_threads_as_hotspot_does() {
    let source = r#"
        import java.io.*;
        import java.nio.channels.*;
        import java.nio.file.*;
        import java.util.*;
        import java.util.concurrent.*;

        class Main {
            static void exhaust(Callable<Closeable> open) throws Exception {
                open.call().close();
                List<Closeable> all = new ArrayList<>();
                Exception failure;
                try {
                    while (true) all.add(open.call());
                } catch (IOException e) {
                    failure = e;
                }
                for (Closeable one : all) one.close();
                open.call().close();
                System.out.println(failure);
            }

            public static void main(String[] args) throws Exception {
                exhaust(() -> new FileInputStream("/dev/null"));
                exhaust(() -> FileChannel.open(Path.of("/dev/null")));
                exhaust(() -> Files.newDirectoryStream(Path.of("/")));
                exhaust(SocketChannel::open);
                exhaust(Selector::open);

                // The address space has room for only a few such stacks.
                List<Thread> threads = new ArrayList<>();
                Semaphore end = new Semaphore(0);
                try {
                    while (threads.size() < 200) {
                        threads.add(new Thread(null, end::acquireUninterruptibly, "large", 256 << 20));
                        threads.getLast().start();
                    }
                } catch (OutOfMemoryError e) {
                    System.out.println(e + " " + threads.getLast().getState());
                }
                end.release(threads.size());
                for (Thread thread : threads) thread.join();
                Thread.ofPlatform().start(() -> System.out.println("another runs")).join();
            }
        }"#;
    let classes = compile(&[("Main", source)], &[]);
    let image = Image::of_class(&classes, "Main", &["-Ob"]);
    let limited = |command: &Command| {
        run(after("ulimit -n 64 && ulimit -v 20000000", command).env("LC_ALL", "C").env("MALLOC_ARENA_MAX", "1"))
    };
    let expected = limited(hotspot().args(["-Xlog:disable", "-Xmx32m", "-cp"]).arg(&classes).arg("Main"));
    assert_eq!(expected.text().matches("Too many open files").count(), 5, "{}", expected.stderr);
    assert!(expected.text().contains("unable to create native thread"));
    limited(&Command::new(image.path())).assert_same_as(&expected);
}
