//! Debug information under gdb, `rimage inspect`, and the report. Only the full run needs LLVM and Chromium.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use goblin::elf::Elf;
use libtest_mimic::{Arguments, Trial};
use qemu_tests::{Image, compile_fixture, own_path, rimage, run, write};
use serde_json::Value;

const MAIN: &str = "shop.Debugged";
const RESOURCE: &str = "<img src=x onerror=alert(1)></script>.txt";

fn main() {
    let tests: [(&str, bool, fn()); 6] = [
        ("gdb_shows_lines_frames_and_fields", false, gdb_shows_lines_frames_and_fields),
        ("debug_information_changes_no_code", false, debug_information_changes_no_code),
        ("inspect_agrees_with_the_report", false, inspect_agrees_with_the_report),
        (
            "inspect_reads_every_target_and_refuses_other_files",
            false,
            inspect_reads_every_target_and_refuses_other_files,
        ),
        ("llvm_verifies_the_debug_information", true, llvm_verifies_the_debug_information),
        ("chromium_shows_the_report", true, chromium_shows_the_report),
    ];
    let trial = |(name, is_long, test): (&str, bool, fn())| {
        let trial = Trial::test(name, move || {
            test();
            Ok(())
        });
        trial.with_ignored_flag(is_long)
    };
    libtest_mimic::run(&Arguments::from_args(), tests.map(trial).into()).exit();
}

fn build(options: &[&str]) -> Image {
    let resources = tempfile::tempdir().unwrap();
    write(&resources.path().join(RESOURCE), "hello");
    let class_path =
        format!("{}:{}", compile_fixture("monitoring/debugged", &["-g"]).display(), resources.path().display());
    Image::build([&["-cp", &class_path, MAIN], options].concat())
}

fn gdb_shows_lines_frames_and_fields() {
    let image = build(&["-g"]);
    let script = [
        &format!("directory {}", own_path("fixtures/monitoring/debugged").display()),
        "set print frame-arguments none",
        "break Debugged.java:18",
        "tbreak 'shop.Debugged$Basket.total'",
        "run a b",
        "print arg0",
        "continue",
        "backtrace",
        "up",
        "print this->count",
        "print 'shop.Debugged.sold'",
        "print 'shop.Debugged.last'->other->count",
        "print *'shop.Debugged.last'->prices->data@2",
    ];
    let mut gdb = Command::new("gdb");
    gdb.args(["-nx", "-batch"]).args(script.iter().flat_map(|command| ["-ex", command])).arg(image.path());
    let session = run(&mut gdb).succeeded();
    let lines = || session.text().lines();
    assert!(lines().any(|line| line.starts_with("18") && line.ends_with("sold += count;")), "{}", session.text());
    let frames: Vec<_> = lines().filter(|line| line.starts_with('#')).collect();
    let expected =
        [("$Basket.taxed", 18), ("$Basket.total", 14), ("$Basket.total", 12), ("$Basket.total", 12), (".main", 31)];
    for (frame, (method, line)) in frames[..expected.len()].iter().zip(expected) {
        let place = format!(" at shop/Debugged.java:{line}");
        assert!(frame.contains(&format!("{MAIN}{method}")) && frame.ends_with(&place), "{}", session.text());
    }
    let values: Vec<_> = lines().filter(|line| line.starts_with('$')).collect();
    assert_eq!(values, ["$1 = 2", "$2 = 9", "$3 = 5", "$4 = 11", "$5 = {30, 12}"], "{}", session.stderr);
}

fn debug_information_changes_no_code() {
    let loaded = |options: &[&str]| {
        let bytes = build(options).bytes();
        let file = Elf::parse(&bytes).unwrap();
        let sections = file.section_headers.iter().filter(|section| section.is_alloc());
        Vec::from_iter(
            sections.map(|section| (section.sh_addr, section.file_range().map(|range| bytes[range].to_vec()))),
        )
    };
    assert!(loaded(&["-g"]) == loaded(&[]));
}

fn llvm_verifies_the_debug_information() {
    let large = own_path("programs/dynamic/Management.java");
    for image in [
        Image::build([large.to_str().unwrap(), "-g"]),
        build(&["-g", "-Ob", "--large-heap"]),
        build(&["-g", "--target", "aarch64-unknown-linux-none"]),
        build(&["-g", "--target", "aarch64-unknown-none"]),
    ] {
        let verdict = run(Command::new("llvm-dwarfdump").arg("--verify").arg(image.path()));
        assert!(verdict.text().contains("<java>") && verdict.text().ends_with("No errors.\n"), "{}", verdict.text());
        assert_eq!(verdict.stderr, "");
    }
}

fn inspect(image: &Path) -> Value {
    serde_json::from_slice(&run(rimage("inspect").arg(image).arg("--json")).succeeded().stdout).unwrap()
}

fn rows<'a>(list: &'a Value, key: &'a str, value: &'a str) -> impl Iterator<Item = &'a Value> {
    list.as_array().unwrap().iter().filter(move |row| row[key] == value)
}

fn bytes<'a>(rows: impl IntoIterator<Item = &'a Value>) -> u64 {
    rows.into_iter().map(|row| row["bytes"].as_u64().unwrap()).sum()
}

fn inspect_agrees_with_the_report() {
    let image = build(&["--emit", "report"]);
    let report: Value = serde_json::from_slice(&fs::read(image.path().with_extension("report.json")).unwrap()).unwrap();
    let found = inspect(&image.path());
    assert_eq!((&found["target"], &found["size"]), (&report["target"], &Value::from(image.bytes().len())));
    assert_eq!(bytes(found["parts"].as_array().unwrap()), image.bytes().len() as u64);
    assert_eq!(bytes(found["heap"].as_array().unwrap()), bytes(report["types"].as_array().unwrap()));
    assert_eq!(bytes(rows(&found["heap"], "name", "byte[]")), bytes(rows(&report["types"], "name", "byte[]")));
    let exact = bytes(rows(&report["methods"], "package", "java.lang"));
    assert!(bytes(rows(&found["code"], "name", "java.lang")).abs_diff(exact) < exact / 5);

    let total = rows(&report["methods"], "name", "total(int)").next().unwrap();
    assert_eq!((&total["class"], &total["how"]), (&"Debugged$Basket".into(), &"called at Debugged.java:31".into()));
    assert_eq!(report["methods"][total["from"].as_u64().unwrap() as usize]["name"], "main(java.lang.String[])");
    assert_eq!(bytes(rows(&report["resources"], "name", RESOURCE)), 5);
    assert_eq!(rows(&report["initialization"], "class", MAIN).next().unwrap()["kind"], "BUILD_TIME");
    let page = fs::read_to_string(image.path().with_extension("report.html")).unwrap();
    assert!(!page.contains("<img") && page.matches("</script>").count() == 2);
}

fn inspect_reads_every_target_and_refuses_other_files() {
    let hello = own_path("../docs/examples/Hello.java");
    for target in ["aarch64-apple-darwin", "aarch64-unknown-none"] {
        let found = inspect(&Image::build([hello.to_str().unwrap(), "-Ob", "--target", target]).path());
        assert_eq!(found["target"], target);
        assert!(bytes(rows(&found["heap"], "name", "java.lang.String")) > 0, "{found}");
        assert!(bytes(rows(&found["code"], "name", "java.io")) > 0, "{found}");
    }
    let open = inspect(&Image::build([hello.to_str().unwrap(), "-Ob", "--open-world=yes"]).path());
    assert!(bytes(rows(&open["heap"], "name", "byte[]")) > 1 << 20, "{open}");
    let image = Image::build([hello.to_str().unwrap(), "-Ob"]);
    assert!(run(rimage("inspect").arg(image.path())).succeeded().text().contains("  java.lang.String\n"));
    let mut bytes = image.bytes();
    let file = Elf::parse(&bytes).unwrap();
    let data = file.section_headers.iter().find(|it| file.shdr_strtab.get_at(it.sh_name) == Some(".rimage.data"));
    let range = data.unwrap().file_range().unwrap();
    bytes[range].fill(0xfe);
    fs::write(image.path(), bytes).unwrap();
    for (file, problem) in [(image.path(), "is damaged"), (hello, "is not an image built by rimage")] {
        let refusal = run(rimage("inspect").arg(file));
        assert!(refusal.status.code() == Some(1) && refusal.stderr.contains(problem), "{}", refusal.stderr);
    }
}

/// What the page's body has become, without its scripts.
fn rendered(page: &Path, fragment: &str) -> String {
    let profile = tempfile::tempdir().unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args(["--disable-component-update", "--disable-sync", "--window-size=1400,900", "--dump-dom"]);
    // Its sandbox refuses to start for root.
    chromium.args((profile.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", profile.path().display()));
    let dom = run(chromium.arg(format!("file://{}#{fragment}", page.display()))).succeeded();
    dom.text().split_once("<body>").unwrap().1.split_once("<script").unwrap().0.to_owned()
}

fn chromium_shows_the_report() {
    let image = build(&["--emit", "report"]);
    let view = |fragment| rendered(&image.path().with_extension("report.html"), fragment);
    let code = view("");
    assert!(code.contains("title=\"java.lang: ") && code.contains("title=\"String: "), "{code}");
    let method = view("view=code&in=shop&in=Debugged$Basket&in=total(int)");
    let path = "<li>shop.Debugged$Basket.total(int)<small>called at Debugged.java:31</small></li></ol>";
    assert!(method.contains("<ol><li>rimage.rt.Launcher.start") && method.contains(path), "{method}");
    let heap = view("view=heap&filter=lang.string");
    assert!(heap.contains(">java.lang.String<") && !heap.contains(">byte[]<"), "{heap}");
    let resources = view("view=resources");
    assert!(resources.contains(">&lt;img src=x onerror=alert(1)&gt;&lt;/script&gt;.txt</a>"), "{resources}");
    assert!(!resources.contains("><img"), "{resources}");
    let classes = view("view=initialization&filter=shop.debugged");
    assert!(classes.contains(">shop.Debugged</td>") && classes.contains(">BUILD_TIME</td>"), "{classes}");
}
