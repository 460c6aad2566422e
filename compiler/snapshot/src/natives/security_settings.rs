//! Reads the JDK's `java.security` with the files that it includes, because those files are absent where an image runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rimage_eval::Call;
use rimage_ir::Const;

use crate::properties::{Properties, Reader};

/// Implements `Builder.securitySettings`. A problem with one of the files is added to `errors`, and fails the build.
pub fn read(call: &mut Call, properties: &mut Properties, errors: &mut Vec<String>) -> Const {
    let home = std::path::absolute(call.universe.class_path().jdk().home()).unwrap_or_default();
    let mut loader = Loader { properties, home: &home, settings: BTreeMap::new(), active: Vec::new() };
    if let Err(cause) = loader.load(&home.join("conf/security/java.security")) {
        let error = format!("{cause}\n  fix: correct the JDK's security settings, or name another JDK with --jdk");
        errors.extend(Some(error).filter(|error| !errors.contains(error)));
    }
    call.value(Vec::from_iter(loader.settings.into_iter().flat_map(|(key, value)| [key, value])))
}

struct Loader<'a> {
    properties: &'a mut Properties,
    home: &'a Path,
    settings: BTreeMap<String, String>,
    /// The files that are being read, the innermost last.
    active: Vec<PathBuf>,
}

impl Loader<'_> {
    fn load(&mut self, path: &Path) -> Result<(), String> {
        let includer = self.active.last().map(|file| format!(", which {} includes", file.display()));
        let failed = |cause: &dyn std::fmt::Display| {
            format!("cannot read {}{}: {cause}", path.display(), includer.as_deref().unwrap_or_default())
        };
        // A relative include is resolved against the real location of the file, and not that of a link to it.
        let file = path.canonicalize().map_err(|cause| failed(&cause))?;
        if self.active.contains(&file) {
            return Err(failed(&"the includes form a cycle"));
        }
        let bytes = rimage_input::read(&file, rimage_input::LARGEST_PARSED).map_err(|cause| failed(&cause))?;
        let mut lines = Vec::new();
        let parsed = java_properties::PropertiesIter::new(&*bytes).read_into(|key, value| lines.push((key, value)));
        parsed.map_err(|cause| failed(&cause))?;
        self.active.push(file.clone());
        for (key, value) in lines {
            if key == "include" {
                let included = file.with_file_name("").join(self.expand(&value));
                self.load(&included)?;
            } else {
                self.settings.insert(key, value);
            }
        }
        self.active.pop();
        Ok(())
    }

    /// Replaces each `${name}` with that system property, or with nothing if it is not set. The property becomes fixed.
    fn expand(&mut self, mut text: &str) -> String {
        let mut expanded = String::new();
        while let Some((before, (key, after))) =
            text.split_once("${").and_then(|it| Some((it.0, it.1.split_once('}')?)))
        {
            expanded += before;
            match key {
                "/" | "file.separator" => expanded += "/",
                "java.home" => expanded += &self.home.to_string_lossy(),
                _ => {
                    // While it reads the file, Red Hat's JDK sets this property to whether the kernel is in FIPS mode.
                    let default = if key == "__redhat_fips__" { "false" } else { "" };
                    expanded += self.properties.values.get(key).map_or(default, String::as_str);
                    self.properties.pending.push((key.to_owned(), Reader::Jdk));
                }
            }
            text = after;
        }
        expanded + text
    }
}
