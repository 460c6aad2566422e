//! Applications under sustained load, against a warm HotSpot, with and without a profile.

use std::cell::OnceCell;
use std::fs;
use std::path::Path;
use std::process::Command;

use qemu_tests::traced::Traced;
use qemu_tests::{Image, MavenProject, Program, Server, hotspot, jars, own_path, write};

use crate::kernels::{sample, with_harness};

/// A name, and what measures the throughputs that [`compare`] lists.
type Application = (&'static str, fn() -> [f64; 3]);

pub const APPLICATIONS: [Application; 4] = [("Netty", netty), ("Spring", spring), ("H2", h2), ("Javac", javac)];

/// How long a run warms up.
#[derive(Clone, Copy)]
enum Warmth {
    /// Enough for an image, and for its profile.
    Brief,
    /// Enough for HotSpot's compilers on two cores.
    Full,
}

pub fn report(applications: &[Application]) {
    println!("| Application | HotSpot (operations/s) | Throughput | With a profile |\n|---|---:|---:|---:|");
    for (name, measure) in applications {
        let [theirs, plain, guided] = measure();
        println!("| {name} | {theirs:.1} | {:.2} | {:.2} |", plain / theirs, guided / theirs);
    }
}

/// Returns the throughputs on HotSpot, of a default image and of one with a profile. `build` takes further options.
fn compare(
    mut on_hotspot: Command,
    mut build: impl FnMut(&[&str]) -> Command,
    throughput: impl Fn(&mut Command, Warmth) -> f64,
) -> [f64; 3] {
    let profile = tempfile::NamedTempFile::new().unwrap();
    let profile = profile.path().display();
    throughput(build(&["--pgo-instrument"]).arg(format!("-XX:ProfilesDumpFile={profile}")), Warmth::Brief);
    let plain = throughput(&mut build(&[]), Warmth::Brief);
    let theirs = throughput(&mut on_hotspot, Warmth::Full);
    [theirs, plain, throughput(&mut build(&[&format!("--pgo={profile}")]), Warmth::Brief)]
}

/// As [`compare`], for a main class that runs in that folder.
fn compare_main(main: [&str; 3], folder: &Path, throughput: impl Fn(&mut Command, Warmth) -> f64) -> [f64; 3] {
    let mut images = Vec::new();
    let build =
        |options: &[&str]| Command::new(images.push_mut(Image::with_defaults([&main, options].concat())).path());
    let mut on_hotspot = hotspot();
    on_hotspot.args(main);
    compare(on_hotspot, build, |command, warmth| throughput(command.current_dir(folder), warmth))
}

fn requests(command: &mut Command, warmth: Warmth) -> f64 {
    let server = Server::start(command);
    server.load(if let Warmth::Full = warmth { 45 } else { 2 });
    let best = (0..3).map(|_| server.load(3)).fold(0.0, f64::max);
    server.stop();
    best
}

fn netty() -> [f64; 3] {
    let netty = Traced::fixture("netty", jars::NETTY);
    compare_main(["-cp", &netty.class_path, "app.Server"], &netty.path(""), requests)
}

fn spring() -> [f64; 3] {
    let mut project = MavenProject::new("spring-boot");
    project.maven("-DskipTests package");
    let jar = project.folder.path().join("plain.jar");
    fs::rename(project.folder.path().join("target/greeter-1.0.jar"), &jar).unwrap();
    let mut on_hotspot = hotspot();
    on_hotspot.arg("-jar").arg(jar);
    let build = |options: &[&str]| {
        project.options = options.join(" ");
        project.maven("-Pnative -DskipTests native:compile");
        project.greeter()
    };
    let quietly = ["serve", "--spring.main.banner-mode=off", "--logging.level.root=error"];
    compare(on_hotspot, build, |command, warmth| requests(command.args(quietly), warmth))
}

/// For a fixture that runs in the kernels' harness.
fn in_harness(fixture: &str, jars: &str, folder: &Path) -> [f64; 3] {
    let program = Program::read(&own_path(fixture));
    let class_path = [with_harness(&program).to_str().unwrap(), jars].join(":");
    let checksum = OnceCell::new();
    compare_main(["-cp", class_path.trim_end_matches(':'), &program.name], folder, |command, warmth| {
        let warm_up = if let Warmth::Full = warmth { "20000" } else { "1000" };
        let (sum, nanoseconds) = sample(command.args(["gc-application", warm_up, "1000"]));
        assert_eq!(*checksum.get_or_init(|| sum.clone()), sum, "the checksums of {fixture} differ");
        1e9 / nanoseconds
    })
}

fn h2() -> [f64; 3] {
    in_harness("fixtures/load/Transfers.java", &jars::class_path(jars::H2), tempfile::tempdir().unwrap().path())
}

fn javac() -> [f64; 3] {
    let folder = tempfile::tempdir().unwrap();
    let sources = jars::unpack_sources(jars::LANG_SOURCES, folder.path());
    let names = sources.iter().map(|file| format!("{}\n", file.strip_prefix(&folder).unwrap().display()));
    write(&folder.path().join("sources.txt"), names.collect::<String>());
    in_harness("fixtures/load/Compilations.java", "", folder.path())
}
