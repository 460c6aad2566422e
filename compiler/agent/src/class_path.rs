//! Reads the metadata that is already on the class path. The JVM opens the jars, so the agent needs no zip reader.

use std::env;
use std::fs;
use std::path::Path;

use rimage_recording::{Error, FILE_NAMES, Facts};

use crate::jvm::Object;
use crate::names::Vm;

const ROOT: &str = "META-INF/native-image/";

pub fn metadata(vm: Vm) -> Result<Facts, Error> {
    let mut facts = Facts::default();
    for entry in env::split_paths(&vm.jvmti.property(c"java.class.path").unwrap_or_default()) {
        if entry.is_file() {
            let unreadable = || Error(format!("cannot read the jar {}", entry.display()));
            for (kind, name, bytes) in files_in_jar(vm, &entry).ok_or_else(unreadable)? {
                facts.read(kind, &format!("{}!/{name}", entry.display()), &bytes)?;
            }
        } else {
            read_folders(&mut facts, &entry.join(ROOT))?;
        }
    }
    Ok(facts)
}

fn read_folders(facts: &mut Facts, folder: &Path) -> Result<(), Error> {
    let Ok(entries) = fs::read_dir(folder) else { return Ok(()) };
    facts.read_folder(folder)?;
    entries.flatten().try_for_each(|entry| read_folders(facts, &entry.path()))
}

/// Returns the format, the name and the contents of each metadata file in a jar.
fn files_in_jar(vm: Vm, path: &Path) -> Option<Vec<(&'static str, String, Vec<u8>)>> {
    let jni = vm.jni;
    let jar = jni.construct(jni.find_class(c"java/util/zip/ZipFile")?, path.to_str()?)?;
    let read = |entry: Object| {
        let descriptor = c"(Ljava/util/zip/ZipEntry;)Ljava/io/InputStream;";
        // SAFETY: `entry` comes from the jar's stream of entries, so it is a `ZipEntry`.
        let stream = unsafe { jni.call(jar, c"getInputStream", descriptor, &[entry]) }?;
        jni.bytes(jni.get(stream, c"readAllBytes", c"()[B")?)
    };
    let entries = jni.get(jar, c"stream", c"()Ljava/util/stream/Stream;")?;
    let mut files = Vec::new();
    for entry in jni.elements(jni.get(entries, c"toArray", c"()[Ljava/lang/Object;")?)? {
        let name = vm.own_name(entry)?;
        let kind = FILE_NAMES.into_iter().find(|&kind| name.rsplit('/').next() == Some(kind));
        if let Some(kind) = kind.filter(|_| name.starts_with(ROOT)) {
            files.push((kind, name, read(entry)?));
        }
    }
    jni.run(jar, c"close").map(|()| files)
}
