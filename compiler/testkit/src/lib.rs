//! Gives tests a universe made of Java sources. Compiled classes are cached under `target/testkit` by content.
//!
//! Everything here panics on failure, with the compiler's messages.

use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rimage_classpath::{ClassPath, RuntimeClasses};
use rimage_jdk::Jdk;
use rimage_universe::Universe;

static JDK: LazyLock<Jdk> = LazyLock::new(|| or_panic(Jdk::find(None)));

static RUNTIME: LazyLock<PathBuf> = LazyLock::new(|| {
    let platform = if jdk().system() == rimage_jdk::System::Darwin { "darwin" } else { "posix" };
    let folders = rimage_jdk::runtime_source_folders(root(), platform);
    let files = folders.iter().flat_map(|folder| or_panic(rimage_jdk::files_under(folder)));
    let contents: Vec<_> = files.map(|file| (or_panic(fs::read(&file)), file)).collect();
    cached(contents, |output| or_panic(rimage_jdk::compile_runtime(jdk(), root(), platform, output)))
});

pub fn jdk() -> &'static Jdk {
    &JDK
}

/// The folder that holds the compiled Java half of the runtime.
pub fn runtime() -> &'static Path {
    &RUNTIME
}

/// The root of the source tree.
pub fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

/// Makes a universe of the JDK, the runtime and the given sources. Each source is a name, such as `a/Main.java` or
/// `a/Main`, and its text.
pub fn universe(sources: &[(&str, &str)]) -> Universe {
    universe_of(&[&compile(sources, &[])])
}

/// The universe whose classes the tests' IR files name, with its main class set.
pub fn ir_world() -> Universe {
    let mut universe = universe(&[("World", include_str!("../World.java"))]);
    or_panic(universe.set_main_class("World"));
    universe
}

/// The `.ir` files of a folder, each with its text.
pub fn ir_files(folder: &str) -> Vec<(PathBuf, String)> {
    let mut paths = or_panic(rimage_jdk::files_under(Path::new(folder)));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ir"));
    assert!(!paths.is_empty(), "{folder} has no IR files");
    paths.into_iter().map(|path| (path.clone(), or_panic(fs::read_to_string(path)))).collect()
}

/// A universe of the JDK, the runtime and the given jars and folders.
pub fn universe_of(paths: &[&Path]) -> Universe {
    let mut class_path = or_panic(ClassPath::new(jdk().clone(), or_panic(RuntimeClasses::read(runtime()))));
    for path in paths {
        or_panic(class_path.add(path));
    }
    or_panic(Universe::new(class_path))
}

/// Compiles sources with the given options of `javac`, and returns a folder of classes that must not be changed.
pub fn compile(sources: &[(&str, &str)], options: &[&str]) -> PathBuf {
    cached((sources, options), |output| {
        let folder = or_panic(tempfile::tempdir());
        let mut files = Vec::new();
        for (name, text) in sources {
            let file = folder.path().join(name).with_extension("java");
            write(&file, text);
            files.push(file);
        }
        if !files.is_empty() {
            or_panic(jdk().compile(&files, options, output));
        }
    })
}

/// Copies the files under `from` into `to`, over those that are there.
pub fn copy_folder(from: &Path, to: &Path) {
    for file in or_panic(rimage_jdk::files_under(from)) {
        write(&to.join(or_panic(file.strip_prefix(from))), or_panic(fs::read(&file)));
    }
}

/// Writes a file, creating its parent folders.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) {
    or_panic(fs::create_dir_all(path.parent().unwrap_or(path)));
    or_panic(fs::write(path, contents));
}

/// Returns the folder that `fill` makes for these inputs. The folder appears atomically, so tests may race for it.
fn cached(inputs: impl Hash, fill: impl FnOnce(&Path)) -> PathBuf {
    let cache = root().join("target/testkit");
    let folder = cache.join(rimage_jdk::fingerprint((inputs, jdk().version())));
    if !folder.is_dir() {
        or_panic(fs::create_dir_all(&cache));
        let staging = or_panic(tempfile::tempdir_in(&cache));
        fill(staging.path());
        let renamed = fs::rename(staging.path(), &folder);
        assert!(folder.is_dir(), "cannot create {}: {renamed:?}", folder.display());
    }
    folder
}

#[track_caller]
fn or_panic<T>(result: Result<T, impl std::fmt::Display>) -> T {
    result.unwrap_or_else(|error| panic!("{error}"))
}
