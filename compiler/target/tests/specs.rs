//! Built-in specs, and spec files as users write them.

use std::fs;

use expect_test::{Expect, expect};
use rimage_target::{Isa, Target};

/// Writes the files into a folder and resolves the first.
fn resolve(files: &[(&str, &str)]) -> Result<Target, String> {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path().canonicalize().unwrap().join("my boards");
    fs::create_dir(&folder).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    let result = Target::find(folder.join(files[0].0).to_str().unwrap());
    result.map_err(|error| error.to_string().replace(&format!("{}/", folder.display()), ""))
}

fn check_error(keys: &str, expected: Expect) {
    let text = format!(r#"{{ "inherits": "x86_64-unknown-linux-none", {keys} }}"#);
    expected.assert_eq(&resolve(&[("board.json", &text)]).unwrap_err());
}

#[test]
fn every_spec_in_the_repository_is_built_in() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../targets")).unwrap() {
        let path = entry.unwrap().path();
        let by_name = Target::find(path.file_stem().unwrap().to_str().unwrap());
        match Target::find(path.to_str().unwrap()) {
            Ok(target) => assert_eq!(by_name.unwrap(), target),
            Err(_) => assert!(by_name.unwrap_err().to_string().contains("`abstract`")),
        }
    }
}

#[test]
fn musl_names_are_aliases() {
    for isa in ["x86_64", "aarch64"] {
        assert_eq!(
            Target::find(&format!("{isa}-unknown-linux-musl")).unwrap().name,
            format!("{isa}-unknown-linux-none")
        );
    }
}

#[test]
fn a_target_survives_being_embedded() {
    for target in Target::built_in() {
        assert_eq!(Target::from_embedded(&target.to_embedded()).unwrap(), target);
    }
}

#[test]
fn a_file_inherits_from_its_neighbour_and_overrides_keys() {
    let target = resolve(&[
        ("server.Json", "\u{feff}{\r\n\r\n  \"inherits\": \"family.JSON\",\r\n  \"page-size\": 65536\r\n}\r\n"),
        ("family.JSON", r#"{ "inherits": "aarch64-unknown-linux-musl", "abstract": true, "features": ["lse"] }"#),
    ])
    .unwrap();
    assert_eq!((target.name.as_str(), target.isa, target.page_size), ("server", Isa::Aarch64, 65536));
    assert!(target.has_feature("lse") && target.aliases.is_empty());
    assert_eq!(target.runner, ["qemu-aarch64"]);
}

#[test]
fn errors_name_the_file_and_the_key() {
    check_error(
        r#""pagesize": 1"#,
        expect!["the target spec board.json is invalid: `pagesize` is not a key of a target spec"],
    );
    check_error(
        r#""page-size": "4k""#,
        expect![[r#"the target spec board.json is invalid: `page-size`: invalid type: string "4k", expected u32"#]],
    );
    check_error(
        r#""page-size": 5000"#,
        expect!["the target spec board.json is invalid: `page-size`: 5000 is not a power of two from 4096 to 65536"],
    );
    check_error(
        r#""isa": "mips""#,
        expect!["the target spec board.json is invalid: `isa`: unknown variant `mips`, expected `x86_64` or `aarch64`"],
    );
    check_error(
        r#""features": ["lse"]"#,
        expect![
            "the target spec board.json is invalid: `features`: x86_64 has no feature lse; it has sse3, ssse3, sse41, sse42, popcnt, avx, avx2, bmi1, bmi2, lzcnt, fma"
        ],
    );
    check_error(
        r#""features": []"#,
        expect!["the target spec board.json is invalid: `features`: code for x86_64 needs sse3"],
    );
    check_error(
        r#""rust-target": "aarch64-unknown-none""#,
        expect![
            "the target spec board.json is invalid: `rust-target`: aarch64-unknown-none is not a Rust triple for x86_64"
        ],
    );
    check_error(r#""runner": ["#, expect!["the target spec board.json is invalid: expected value at line 1 column 56"]);
}

#[test]
fn macos_takes_only_what_it_can_run() {
    let problem = |keys: &str| {
        resolve(&[("mac.json", &format!(r#"{{ "inherits": "aarch64-apple-darwin", {keys} }}"#))]).unwrap_err()
    };
    for (key, value) in [("format", r#""elf""#), ("references", r#""zero-based""#), ("page-size", "4096")] {
        assert!(problem(&format!(r#""{key}": {value}"#)).contains(&format!("`{key}`: the darwin runtime needs")));
    }
}

#[test]
fn broken_inheritance_is_reported() {
    let error = |files| resolve(files).unwrap_err();
    expect!["the target spec a.json is invalid: `inherits` leads back to it"]
        .assert_eq(&error(&[("a.json", r#"{ "inherits": "b.json" }"#), ("b.json", r#"{ "inherits": "a.json" }"#)]));
    expect![[r#"
        the target spec a.json is invalid: `inherits`: there is no target named windows
          fix: name a .json spec file or one of aarch64-apple-darwin, aarch64-unknown-linux-gnu, aarch64-unknown-linux-none, aarch64-unknown-none, x86_64-unknown-linux-gnu, x86_64-unknown-linux-none"#]]
    .assert_eq(&error(&[("a.json", r#"{ "inherits": "windows" }"#)]));
    expect!["the target spec a.json is invalid: `isa` is missing"]
        .assert_eq(&error(&[("a.json", r#"{ "inherits": "linux-none" }"#)]));
}

fn board(keys: &str) -> Result<Target, String> {
    resolve(&[("board.json", &format!(r#"{{ "inherits": "aarch64-unknown-none", {keys} }}"#))])
}

#[test]
fn a_bad_board_names_the_key() {
    for (keys, problem) in [
        (r#""ram-size": "lots""#, r#"`ram-size`: "lots" is no number of bytes"#),
        (r#""ram-size": "512k""#, "`ram-size`: 0x80000 is less than 1m"),
        (r#""ram-size": "0xfffffffffffff000""#, "`ram-size`: RAM must lie below 0x8000000000"),
        (r#""ram-start": 100"#, "`ram-start`: 0x64 is not a multiple of 4096"),
        (r#""ram-start": 0"#, "`uart`: 0x9000000 lies in the RAM that `ram-start` and `ram-size` map"),
        (r#""uart": "pl011""#, "`uart`: invalid type: string \"pl011\", expected an object with a `kind`"),
        (r#""uart": { "kind": "pl011", "address": 3 }"#, "`uart`: 0x3 is not a multiple of 4"),
        (r#""interrupts": { "kind": "gic-v3", "distributor": 0 }"#, "`interrupts`: missing field `redistributor`"),
        (r#""power-off": "plug""#, "`power-off`: unknown variant `plug`"),
        (r#""references": "zero-based""#, "`references`: the bare runtime needs based"),
        (r#""runtime": "posix""#, "is not a key of a target spec unless its `runtime` is bare"),
    ] {
        let error = board(keys).unwrap_err();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn a_runner_gets_the_ram_the_arguments_and_the_image() {
    let command = |keys, arguments: &[&str]| {
        let arguments: Vec<_> = arguments.iter().map(Into::into).collect();
        let words =
            board(keys).unwrap().runner_command("a,b".as_ref(), &arguments, None).map_err(|error| error.to_string());
        words.map(|words| words.join(" ".as_ref()).into_string().unwrap()).unwrap_or_else(|error| error)
    };
    let line = command(r#""ram-start": "0x4080_0000", "ram-size": "1536k""#, &["a b,", "", "{image}"]);
    assert!(line.contains(" -m 10M ") && line.ends_with("arg=image a%20b%2C %00 %7Bimage%7D -kernel a,b"), "{line}");
    assert!(command(r#""ram-start": "0x20000000""#, &[]).contains("`runner` emulates RAM from 0x40000000"));
    assert!(command(r#""semihosting": false"#, &["a"]).contains("`semihosting` is false"));
    assert_eq!(command(r#""runner": ["flash", "-v"]"#, &["a b"]), "flash -v a,b a b");
}
