//! A jar's `META-INF/MANIFEST.MF`.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, Default)]
pub struct Manifest {
    main: Section,
    /// The sections of packages, by the package's internal name.
    sections: FxHashMap<String, Section>,
}

#[derive(Clone, Debug, Default)]
struct Section(Vec<(String, String)>);

impl Section {
    fn parse(lines: &[Vec<u8>]) -> Section {
        let attributes = lines.iter().filter_map(|line| {
            let line = String::from_utf8_lossy(line);
            let (name, value) = line.split_once(':')?;
            Some((name.to_owned(), value.strip_prefix(' ').unwrap_or(value).to_owned()))
        });
        Section(attributes.collect())
    }

    /// Looks up an attribute without regard to case. If it occurs several times, the last value wins.
    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}

impl Manifest {
    pub(crate) fn parse(bytes: &[u8]) -> Manifest {
        let bytes = rimage_input::as_utf8(bytes);
        // Continuation lines are joined as bytes, because a line may end in the middle of a character.
        let mut lines: Vec<Vec<u8>> = Vec::new();
        let unified = bytes.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        for line in unified.flat_map(|line| line.split(|&byte| byte == b'\r')) {
            match (line.strip_prefix(b" "), lines.last_mut()) {
                (Some(rest), Some(last)) if !last.is_empty() => last.extend(rest),
                _ => lines.push(line.to_vec()),
            }
        }
        let mut sections = lines.split(Vec::is_empty).map(Section::parse);
        let mut manifest = Manifest { main: sections.next().unwrap_or_default(), sections: FxHashMap::default() };
        // A signed jar has a section for each file. Only the sections of packages are kept.
        for section in sections {
            if let Some(package) = section.get("Name").and_then(|name| name.strip_suffix('/')) {
                manifest.sections.entry(package.to_owned()).or_default().0.extend(section.0);
            }
        }
        manifest
    }

    /// An attribute of the main section, without spaces around it.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.main.get(name).map(str::trim)
    }

    /// Returns an attribute exactly as written, from the section of a package such as `com/acme` or else from the main
    /// section.
    pub fn package_attribute(&self, package: &str, name: &str) -> Option<&str> {
        self.sections.get(package).and_then(|section| section.get(name)).or_else(|| self.main.get(name))
    }

    pub fn main_class(&self) -> Option<&str> {
        self.attribute("Main-Class").filter(|name| !name.is_empty())
    }

    pub(crate) fn is_multi_release(&self) -> bool {
        self.attribute("Multi-Release").is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// The entries of `Class-Path`, which are URLs relative to the jar's folder.
    pub(crate) fn class_path(&self) -> impl Iterator<Item = PathBuf> {
        self.attribute("Class-Path").unwrap_or_default().split_whitespace().map(|url| {
            let path = url.strip_prefix("file:").unwrap_or(url);
            PathBuf::from(&*percent_decode_str(path).decode_utf8_lossy())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_endings_and_continuations_do_not_matter() {
        for ending in ["\n", "\r\n", "\r"] {
            let text =
                "main-class: com.ac\n me.Main \nClass-Path: a.jar  my%20lib/b\n .jar\n\nName: x\nMain-Class: No\n";
            let manifest = Manifest::parse(text.replace('\n', ending).as_bytes());
            assert_eq!(manifest.main_class(), Some("com.acme.Main"));
            assert_eq!(manifest.class_path().collect::<Vec<_>>(), ["a.jar", "my lib/b.jar"].map(PathBuf::from));
        }
    }

    #[test]
    fn a_line_may_end_inside_a_character() {
        assert_eq!(Manifest::parse(b"Main-Class: Caf\xc3\r\n \xa9\r\n").main_class(), Some("Café"));
    }
}
