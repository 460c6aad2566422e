//! The main section of a jar's `META-INF/MANIFEST.MF`.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;

#[derive(Clone, Debug, Default)]
pub struct Manifest {
    attributes: Vec<(String, String)>,
}

impl Manifest {
    pub(crate) fn parse(bytes: &[u8]) -> Manifest {
        let bytes = rimage_input::as_utf8(bytes);
        // Lines are joined as bytes: a line may end in the middle of a character.
        let mut lines: Vec<Vec<u8>> = Vec::new();
        let unified = bytes.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        for line in unified.flat_map(|line| line.split(|&byte| byte == b'\r')).take_while(|line| !line.is_empty()) {
            match (line.strip_prefix(b" "), lines.last_mut()) {
                (Some(rest), Some(last)) => last.extend(rest),
                _ => lines.push(line.to_vec()),
            }
        }
        let attributes = lines.iter().filter_map(|line| {
            let line = String::from_utf8_lossy(line);
            let (name, value) = line.split_once(':')?;
            Some((name.to_owned(), value.trim().to_owned()))
        });
        Manifest { attributes: attributes.collect() }
    }

    /// Names ignore case, and the last of several values counts.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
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
