//! Reads the JDK's `java.security` with the files that it includes, since an image runs where those are not.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rimage_ir::Const;
use rimage_universe::Universe;
use rimage_universe::well_known::class;

use crate::Snapshot;
use crate::hooks::Answer;
use crate::properties::Reader;

/// `Builder.securitySettings`. A fault in a file fails the build.
pub fn hook(snapshot: &mut Snapshot, universe: &mut Universe, _: &[Const]) -> Answer {
    let home = std::path::absolute(universe.class_path().jdk().home()).unwrap_or_default();
    let mut loader = Loader { snapshot, home: &home, settings: BTreeMap::new(), active: Vec::new() };
    let outcome = loader.load(&home.join("conf/security/java.security"));
    let settings = loader.settings;
    if let Err(cause) = outcome {
        let error = format!("{cause}\n  fix: correct the JDK's security settings, or name another JDK with --jdk");
        snapshot.errors.extend(Some(error).filter(|error| !snapshot.errors.contains(error)));
    }
    let texts = settings.iter().flat_map(|(key, value)| [key, value]);
    let texts: Vec<_> = texts.map(|text| snapshot.optional_text(universe, Some(text))).collect();
    Ok(Some(snapshot.new_array(universe, class!(String), texts)))
}

struct Loader<'a> {
    snapshot: &'a mut Snapshot,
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
        // A relative include starts beside the file itself, and not beside a link to it.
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

    /// Replaces each `${name}` with that system property, or with nothing. The property becomes built in.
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
                    // Red Hat's JDK sets this one while it reads the file, to whether the kernel is in FIPS mode.
                    let default = if key == "__redhat_fips__" { "false" } else { "" };
                    expanded += self.snapshot.properties.values.get(key).map_or(default, String::as_str);
                    self.snapshot.transaction.properties.add(key.to_owned(), Reader::Jdk);
                }
            }
            text = after;
        }
        expanded + text
    }
}
