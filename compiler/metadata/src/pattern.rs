//! The globs and Java regular expressions that choose resources.

use fancy_regex::{Regex, escape};
use rimage_schema::quoted;

#[derive(Clone, Debug)]
pub enum Pattern {
    /// A pattern that names one file, as most do.
    Exact(String),
    /// A regular expression, and a literal prefix of every name that it matches.
    Regex(Regex, String),
}

impl Pattern {
    /// Compiles a glob. `*` matches within one path segment, and `**` matches any number of whole segments. A backslash
    /// escapes the next character.
    pub fn glob(glob: &str) -> Result<Pattern, String> {
        let glob = glob.strip_prefix('/').unwrap_or(glob);
        if !glob.contains(['*', '\\']) {
            return Ok(Pattern::Exact(glob.to_owned()));
        }
        let mut regex = String::new();
        let mut levels = glob.split('/').peekable();
        while let Some(level) = levels.next() {
            let is_last = levels.peek().is_none();
            if level == "**" {
                regex += if is_last { ".*" } else { "(?:.*/)?" };
                continue;
            }
            let mut letters = level.chars();
            while let Some(letter) = letters.next() {
                match letter {
                    '*' if letters.as_str().starts_with('*') => {
                        return Err(format!("in `{glob}`, ** must be a whole level"));
                    }
                    '*' => regex += "[^/]*",
                    '\\' => regex += &escape(&letters.next().map(String::from).unwrap_or_default()),
                    _ => regex += &escape(&String::from(letter)),
                }
            }
            regex += if is_last { "" } else { "/" };
        }
        Pattern::compile(&regex, glob, glob.split(['*', '\\']).next().unwrap_or_default())
    }

    /// Compiles a `pattern` that includes resources. As in GraalVM, a pattern that is a single `\Q...\E` quotation is
    /// read as a glob if it is a valid one.
    pub fn included(pattern: &str) -> Result<Pattern, String> {
        let glob = quoted(pattern).filter(|text| !text.contains('\\')).and_then(|text| Pattern::glob(text).ok());
        glob.map_or_else(|| Pattern::java_regex(pattern), Ok)
    }

    pub fn java_regex(pattern: &str) -> Result<Pattern, String> {
        if let Some(name) = quoted(pattern) {
            return Ok(Pattern::Exact(name.to_owned()));
        }
        let mut pieces = pattern.split("\\Q");
        let mut regex = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (quoted, rest) = piece.split_once("\\E").unwrap_or((piece, ""));
            regex.extend([&*escape(quoted), rest]);
        }
        Pattern::compile(&regex, pattern, "")
    }

    fn compile(regex: &str, source: &str, prefix: &str) -> Result<Pattern, String> {
        Regex::new(&format!("^(?:{regex})$"))
            .map(|regex| Pattern::Regex(regex, prefix.to_owned()))
            .map_err(|cause| format!("`{source}` is no valid pattern: {cause}"))
    }

    /// Returns a prefix of every name that the pattern matches.
    pub fn prefix(&self) -> &str {
        match self {
            Pattern::Exact(exact) => exact.trim_end_matches('/'),
            Pattern::Regex(_, prefix) => prefix,
        }
    }

    pub fn matches(&self, name: &str) -> bool {
        match self {
            Pattern::Exact(exact) => exact.trim_end_matches('/') == name,
            Pattern::Regex(regex, _) => regex.is_match(name).unwrap_or(false),
        }
    }
}
