//! `rimage target add` for another system's class library, against a server of its own on loopback.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use qemu_tests::{Outcome, compile, jdk, rimage, run, write};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const TARGET: &str = "aarch64-apple-darwin";
const QUERY: &str = "/v3/assets/latest/25/hotspot?os=mac&architecture=aarch64&image_type=jdk&vendor=eclipse";

/// A cache without a class library. It shares the runtime's archives, which are slow to build.
struct Cache(TempDir);

impl Cache {
    fn new() -> Cache {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(rimage_jdk::cache_folder("runtime").unwrap(), folder.path().join("runtime"))
            .unwrap();
        Cache(folder)
    }

    /// The command can download only from `api`.
    fn run(&self, command: &mut Command, api: &str) -> Outcome {
        run(command.env("RIMAGE_CACHE", self.0.path()).env("RIMAGE_ADOPTIUM_API", api).env("no_proxy", "*"))
    }

    fn add(&self, api: &str) -> Outcome {
        self.run(rimage("target").args(["add", TARGET]), api)
    }

    fn add_from(&self, path: impl Into<PathBuf>) -> Outcome {
        self.run(rimage("target").args(["add", TARGET, "--from"]).arg(path.into()), &serve(Vec::new(), "", 0))
    }

    /// Everything that is installed or left over.
    fn files(&self) -> Vec<String> {
        let folder = self.0.path().join("libraries");
        let files = rimage_jdk::files_under(&folder).unwrap();
        files.iter().map(|file| file.strip_prefix(&folder).unwrap().display().to_string()).collect()
    }
}

/// Laid out as Temurin's.
fn archive(version: &str) -> Vec<u8> {
    let release = format!("JAVA_VERSION=\"{version}\"\nMODULES=\"java.base\"\nOS_NAME=\"Darwin\"\n");
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default()));
    for name in ["release", "bin/java", "conf/net.properties", "lib/libjava.dylib", "lib/modules"] {
        let mut header = tar::Header::new_gnu();
        header.set_size(release.len() as u64);
        header.set_mode(0o644);
        tar.append_data(&mut header, format!("jdk-25/Contents/Home/{name}"), release.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

const INSTALLED: [&str; 3] = ["darwin/conf/net.properties", "darwin/lib/modules", "darwin/release"];

fn checksum(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Offers a file, of which it holds back the last `missing` bytes. Gives its address.
fn serve(file: Vec<u8>, checksum: &str, missing: usize) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let api = format!("http://{}", listener.local_addr().unwrap());
    let package = format!(r#"{{"link": "{api}/jdk.tar.gz", "checksum": "{checksum}", "size": {}}}"#, file.len());
    let assets = format!(r#"[{{"binary": {{"os": "mac", "package": {package}}}, "vendor": "eclipse"}}]"#);
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let request: Vec<_> =
                BufReader::new(&client).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
            let (status, body, missing) = match request[0].split(' ').nth(1) {
                Some(QUERY) => ("200 OK", assets.as_bytes(), 0),
                Some("/jdk.tar.gz") => ("200 OK", &file[..], missing),
                _ => ("404 Not Found", &[][..], 0),
            };
            write!(client, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            // In two parts, so that there is progress to show.
            for part in body[..body.len() - missing].chunks(body.len() / 2 + 1) {
                client.write_all(part).unwrap();
                thread::sleep(Duration::from_millis(100));
            }
        }
    });
    api
}

#[track_caller]
fn assert_fails(outcome: Outcome, parts: &[&str]) {
    assert_eq!(outcome.status.code(), Some(1), "{}", outcome.stderr);
    assert!(parts.iter().all(|part| outcome.stderr.contains(part)), "{}", outcome.stderr);
}

#[test]
fn a_download_shows_its_progress_and_happens_once() {
    let (cache, file) = (Cache::new(), archive("25.0.1"));
    let api = serve(file.clone(), &checksum(&file), 0);
    let mut terminal = Command::new("script");
    terminal.args(["--quiet", "--return", "--command", &format!("\"$RIMAGE\" target add {TARGET}"), "/dev/null"]);
    terminal.env("RIMAGE", rimage("target").get_program()).env("TERM", "xterm").env("SHELL", "/bin/sh");
    let shown = cache.run(&mut terminal, &api).succeeded();
    for part in [format!("Downloading {api}/jdk.tar.gz"), format!("/{} B", file.len()), format!("{TARGET} is ready")] {
        assert!(shown.text().contains(&part), "{}", shown.text());
    }
    assert_eq!(cache.files(), INSTALLED);
    assert!(!cache.add(&api).succeeded().stderr.contains("Downloading"));
}

#[test]
fn a_bad_download_installs_nothing() {
    let (cache, file) = (Cache::new(), archive("25"));
    let (right, wrong) = (checksum(&file), checksum(b"other"));
    assert_fails(cache.add(&serve(file.clone(), &wrong, 0)), &["checksum", &right, &wrong, "fix:"]);
    assert_fails(cache.add(&serve(file.clone(), &right, 20)), &["cannot download", "/jdk.tar.gz", "--from"]);
    assert_fails(cache.add(&(serve(file, &right, 0) + "/moved")), &["cannot download", "404", "--from"]);
    assert_eq!(cache.files(), [""; 0]);
}

#[test]
fn a_jdk_at_hand_replaces_the_library_only_if_it_fits() {
    let cache = Cache::new();
    let file = |name: &str, bytes: &[u8]| {
        write(&cache.0.path().join(name), bytes);
        cache.0.path().join(name)
    };
    let good = archive("25.0.2");
    cache.add_from(file("good.tar.gz", &good)).succeeded();
    assert_fails(cache.add_from(jdk().home()), &["is a JDK for Linux", "needs one for macOS"]);
    assert_fails(cache.add_from(file("old.tar.gz", &archive("21.0.4"))), &["old.tar.gz", "JDK 21.0.4"]);
    assert_fails(cache.add_from(file("cut.tar.gz", &good[..good.len() / 2])), &["cannot unpack", "cut.tar.gz"]);
    assert_fails(cache.add_from(file("jdk.pkg", b"xar!")), &["neither a zip file nor a .tar.gz"]);
    assert_fails(cache.add_from(file("empty/readme", b"").parent().unwrap()), &["holds no JDK"]);
    assert_eq!(cache.files(), INSTALLED);
    assert!(fs::read_to_string(cache.0.path().join("libraries/darwin/release")).unwrap().contains("25.0.2"));
}

#[test]
fn a_build_without_the_library_names_the_command() {
    let (cache, classes) = (Cache::new(), compile(&[("Empty", "class Empty { void main() {} }")], &[]));
    for variable in ["RIMAGE_JDK", "JAVA_HOME"] {
        let mut build = rimage("build");
        build.current_dir(&cache.0).env_remove("RIMAGE_JDK").env(variable, jdk().home());
        build.arg("-cp").arg(&classes).args(["Empty", "--target", TARGET]);
        assert_fails(cache.run(&mut build, ""), &[&format!("fix: rimage target add {TARGET}")]);
    }
}
