//! The runtime's layers: the core, then POSIX, then Linux, macOS or bare metal. None may name one above or beside it.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

struct Layer {
    folders: &'static [&'static str],
    /// What a source file would have to contain to name the layer: its Java packages, and its crate or folder.
    names: &'static [&'static str],
    /// The core is at level 0.
    level: u32,
}

const LAYERS: [Layer; 5] = [
    Layer { folders: &["library", "rt-core"], names: &[], level: 0 },
    // Each system fills the package `abi` with constants, which the POSIX layer uses as C code uses headers.
    Layer {
        folders: &["rt-posix/Cargo.toml", "rt-posix/java", "rt-posix/src"],
        names: &["rt.posix", "rt.abi", "rt_posix", "rt-posix"],
        level: 1,
    },
    Layer { folders: &["rt-posix/linux"], names: &["rt.linux", "rt_linux", "rt-linux", "/linux/"], level: 2 },
    Layer { folders: &["rt-darwin"], names: &["rt.darwin", "rt_darwin", "rt-darwin"], level: 2 },
    Layer { folders: &["rt-bare"], names: &["rt.bare", "rt_bare", "rt-bare"], level: 2 },
];

/// The path and text of each file under the folders that has one of the extensions.
fn sources(folders: impl IntoIterator<Item = PathBuf>, extensions: &[&str]) -> Vec<(PathBuf, String)> {
    let files = folders.into_iter().flat_map(|folder| rimage_jdk::files_under(&folder).unwrap());
    let files = files.filter(|file| extensions.iter().any(|&wanted| file.extension() == Some(wanted.as_ref())));
    files.map(|file| (file.clone(), fs::read_to_string(file).unwrap())).collect()
}

fn in_repository(folders: &[&str]) -> Vec<PathBuf> {
    folders.iter().map(|folder| qemu_tests::own_path("..").join(folder)).collect()
}

/// Reports each line of code that names a layer above or beside its own. A string counts, and a comment does not.
fn violations(layer: &Layer, files: &[(PathBuf, String)]) -> Vec<String> {
    let others = LAYERS.iter().filter(|other| other.level >= layer.level && other.folders != layer.folders);
    let forbidden: Vec<&str> = others.flat_map(|other| other.names).copied().collect();
    let mut found = Vec::new();
    for (path, text) in files {
        let is_comment = |line: &str| ["//", "/*", "* ", "# "].iter().any(|start| line.trim_start().starts_with(start));
        for line in text.lines().filter(|line| !is_comment(line)) {
            let is_named = |name: &&str| line.contains(name) || line.contains(&name.replace('.', "/"));
            // A crate uses a lower one as a dependency, and does not reach into its folder.
            let borrows = (line.contains("#[path") || line.contains("include_str!")) && line.contains("../../");
            if borrows || forbidden.iter().any(is_named) {
                found.push(format!("{}: {}", path.display(), line.trim()));
            }
        }
    }
    found
}

#[test]
fn no_layer_names_one_above_or_beside_it() {
    for layer in &LAYERS {
        let files = sources(in_repository(layer.folders), &["java", "rs", "toml"]);
        assert!(files.len() > 10);
        assert_eq!(violations(layer, &files), [""; 0]);
    }
}

#[test]
fn the_check_finds_imports_strings_and_borrowed_files() {
    let count = |layer: usize, line: &str| violations(&LAYERS[layer], &[(PathBuf::new(), line.into())]).len();
    assert_eq!(count(0, "import rimage.rt.posix.Posix;"), 1);
    assert_eq!(count(1, "import rimage.rt.linux.LinuxFiles;"), 1);
    assert_eq!(count(4, r#"@TargetClass(className = "rimage.rt.linux.LinuxHostNames")"#), 1);
    assert_eq!(count(3, r#"#[path = "../../rt-posix/src/signals.rs"]"#), 1);
    assert_eq!(count(3, "import rimage.rt.posix.Posix;"), 0);
}

#[test]
fn each_platform_compiles_the_java_of_one_system() {
    for (platform, folders) in rimage_jdk::PLATFORMS {
        let systems = LAYERS.iter().filter(|layer| layer.level == 2);
        let used = systems.filter(|system| folders.iter().any(|folder| folder.starts_with(system.folders[0])));
        assert_eq!(used.count(), 1, "{platform}");
    }
}

/// An import without a definition would fail the link of just those programs that reach it.
#[test]
fn every_import_is_defined_on_every_platform() {
    let symbols = |folders, extension| -> BTreeSet<String> {
        let text: String = sources(folders, &[extension]).into_iter().map(|(_, text)| text).collect();
        let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        words.filter(|word| word.starts_with("rt_")).map(str::to_owned).collect()
    };
    let crates: [(&str, &[&str]); 3] = [
        ("posix", &["rt-core", "rt-posix"]),
        ("darwin", &["rt-core", "rt-posix/src", "rt-darwin"]),
        ("bare", &["rt-core", "rt-bare"]),
    ];
    for (platform, crates) in crates {
        let imported = symbols(rimage_jdk::runtime_source_folders(&qemu_tests::own_path(".."), platform), "java");
        let defined = symbols(in_repository(crates), "rs");
        assert!(imported.contains("rt_open"));
        assert_eq!(imported.difference(&defined).collect::<Vec<_>>(), [""; 0], "{platform}");
    }
}

#[test]
fn the_translator_and_the_interpreter_number_the_opcodes_alike() {
    let words = |path: &str| {
        let text = fs::read_to_string(qemu_tests::own_path("..").join(path)).unwrap();
        let body = text.split_once(" {\n").unwrap().1.split_once("\n}").unwrap().0;
        let words = body.lines().filter(|line| !line.contains("//")).flat_map(|line| line.split([' ', ',', ';', '=']));
        Vec::from_iter(words.filter(|word| !["", "int"].contains(word)).map(str::to_owned))
    };
    let numbered = (0..).zip(words("rt-core/loader/src/opcodes.rs")).flat_map(|(it, name)| [name, format!("{it}")]);
    assert_eq!(Vec::from_iter(numbered), words("library/open/Opcodes.java"));
}
