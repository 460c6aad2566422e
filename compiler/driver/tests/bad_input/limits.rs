//! Checks that input beyond `docs/reference/limits.md` is refused within bounded memory and time, and that an archive
//! cannot write outside its folder.

use std::fs::File;
use std::path::Path;
use std::process::Output;

use rimage_testkit::{compile, copy_folder, universe_of, write};
use rimage_universe::Phase;
use tempfile::TempDir;

use crate::{assert_refused, capped_rimage, jar_of};

const MAIN: &str = "class A { void main() {} }";

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&compile(&[("A", MAIN)], &[]), &folder.path().join("classes"));
    folder
}

fn build(folder: &TempDir, line: &str) -> Output {
    capped_rimage(folder.path()).args(["build", "--dry-run"]).args(line.split(' ')).output().unwrap()
}

#[test]
fn an_outsized_or_endless_file_is_refused() {
    let folder = project();
    let sparse = |name: &str| {
        write(&folder.path().join(name), "");
        File::create(folder.path().join(name)).unwrap().set_len(3 << 30).unwrap();
    };
    let cases = [
        ("options", "classes @options"),
        ("spec.json", "classes --target spec.json"),
        ("huge/A.class", "-cp huge A"),
        ("classes/META-INF/native-image/a/native-image.properties", "classes"),
    ];
    for (file, line) in cases {
        sparse(file);
        assert_refused(build(&folder, line), &[file, "larger than 64 MiB"]);
    }
    assert_refused(build(&folder, "@/dev/zero"), &["larger than 64 MiB"]);
}

#[test]
fn an_entry_that_inflates_too_far_is_refused_whatever_size_it_declares() {
    let folder = project();
    let size = (64 << 20) + 1;
    let mut jar = jar_of(&[("A.class", &vec![0; size])]);
    write(&folder.path().join("honest.jar"), &jar);
    assert_refused(build(&folder, "honest.jar A"), &["honest.jar!/A.class", "larger than 64 MiB"]);

    let places: Vec<_> = (0..jar.len()).filter(|&at| jar[at..].starts_with(&(size as u32).to_le_bytes())).collect();
    places.iter().for_each(|&at| jar[at..][..4].copy_from_slice(&100u32.to_le_bytes()));
    write(&folder.path().join("lying.jar"), &jar);
    assert_refused(build(&folder, "lying.jar A"), &["lying.jar", "corrupt", "A.class"]);
}

/// Builds the class `A`, whose static method `m` has only this attribute.
fn class_with(attribute: &str, body: &[u8]) -> Vec<u8> {
    let mut class = vec![0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 50, 0, 9];
    for text in ["A", "java/lang/Object", "m", "()V", "LA;", attribute] {
        class.extend([&[1, 0, text.len() as u8], text.as_bytes()].concat());
    }
    class.extend([7, 0, 1, 7, 0, 2]);
    class.extend([0x21u16, 7, 8, 0, 0, 1, 9, 3, 4, 1, 6].into_iter().flat_map(u16::to_be_bytes));
    [&class, &(body.len() as u32).to_be_bytes()[..], body, &[0, 0]].concat()
}

#[test]
fn endless_nesting_is_refused() {
    let folder = project();
    write(&folder.path().join("spec.json"), format!(r#"{{"runner": {}"#, "[".repeat(1 << 20)));
    assert_refused(build(&folder, "classes --target spec.json"), &["spec.json", "recursion limit"]);
    let error = rimage_metadata::Metadata::default().read("reflect-config.json", "file", &[b'['; 1 << 20]);
    assert!(error.unwrap_err().to_string().contains("recursion limit"));
}

#[test]
fn annotations_nest_to_any_depth() {
    let arrays = [&b"[\0\x01".repeat(4 << 20)[..], b"c\0\x05"].concat();
    let declaration = rimage_universe::Declaration::parse(&class_with("AnnotationDefault", &arrays)).unwrap();
    assert_eq!(declaration.methods[0].attributes.annotation_default.as_ref().unwrap().mentions, ["A"]);
}

#[test]
fn a_method_too_large_to_check_is_refused() {
    // Each jump leads to the next, which needs a frame of 65,535 variables.
    let code = [&b"\xa7\0\x03".repeat(20_000)[..], b"\xb1"].concat();
    let body = [&[0, 0, 0xff, 0xff], &(code.len() as u32).to_be_bytes()[..], &code, &[0; 4]].concat();
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("A.class"), class_with("Code", &body));
    let mut universe = universe_of(&[folder.path()]);
    let class = universe.load("A").unwrap();
    universe.code(universe[class].methods[0], Phase::Run);
    let warnings = universe.take_warnings().concat();
    assert!(warnings.contains("Too many variables and branches to check in A.m"), "{warnings}");
}

/// Each entry is a name, the target of a link or nothing, and a declared size.
fn tarball(entries: &[(&str, &str, u64)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    for &(name, link, size) in entries {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        if !link.is_empty() {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_link_name(link).unwrap();
        }
        header.set_size(size);
        header.set_mode(0o644);
        header.set_cksum();
        tar.append(&header, &[][..]).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn an_archive_of_a_jdk_is_bounded_and_stays_in_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (top, outside) = (folder.path().to_str().unwrap(), "../../../../escaped");
    let cases = [
        (tarball(&[(outside, "", 0)]), "leads out of the folder"),
        (tarball(&[("link", top, 0), ("link/escaped", "", 0)]), "cannot unpack"),
        (tarball(&[(&format!("{top}/escaped"), "", 0)]), "holds no JDK"),
        (tarball(&[("lib/modules", "", 5 << 30)]), "more than 4 GiB"),
        (jar_of(&[(outside, b"")]), "archive"),
        (jar_of(&[(&format!("{top}/escaped"), b"")]), "archive"),
    ];
    for (bytes, cause) in cases {
        write(&folder.path().join("archive"), bytes);
        let mut add = capped_rimage(folder.path());
        add.env("RIMAGE_CACHE", "cache").args(["target", "add", "aarch64-apple-darwin", "--from", "archive"]);
        assert_refused(add.output().unwrap(), &[cause]);
        assert_eq!(rimage_jdk::files_under(folder.path()).unwrap(), [Path::new(top).join("archive")]);
    }
}
