//! Splits `@FILE` and variables such as `NATIVE_IMAGE_OPTIONS` into words, by the rules of the `java` launcher.

use std::ffi::OsString;

use anyhow::Result;

use crate::options::arguments::bad;

/// Replaces each `@FILE` by the file's words. `@@` stands for a literal `@`, and files are not expanded recursively.
pub fn expand(words: Vec<OsString>) -> Result<Vec<OsString>> {
    let mut expanded = Vec::new();
    for word in words {
        match word.to_str().and_then(|word| word.strip_prefix('@')).filter(|rest| !rest.is_empty()) {
            None => expanded.push(word),
            Some(plain) if plain.starts_with('@') => expanded.push(plain.into()),
            Some(file) => {
                let text = rimage_input::read_text(file.as_ref())
                    .map_err(|cause| bad(format!("cannot read the argument file {file}: {cause}")))?;
                expanded.extend(words_of_file(&text).into_iter().map(Into::into));
            }
        }
    }
    Ok(expanded)
}

/// Splits an argument file. A backslash escapes only within quotes, and the end of a line closes an open quote.
fn words_of_file(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match (letter, quote) {
            ('\n' | '\r', _) | (' ' | '\t' | '\x0c', None) => {
                words.extend(word.take());
                quote = None;
            }
            ('#', None) => while letters.next_if(|next| !matches!(next, '\n' | '\r')).is_some() {},
            ('"' | '\'', None) => {
                word.get_or_insert_default();
                quote = Some(letter);
            }
            _ if Some(letter) == quote => quote = None,
            ('\\', Some(_)) => match letters.next() {
                Some('\n' | '\r') => while letters.next_if(char::is_ascii_whitespace).is_some() {},
                escaped => word.get_or_insert_default().extend(escaped.map(|escaped| match escaped {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    'f' => '\x0c',
                    plain => plain,
                })),
            },
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    words
}

/// Splits a variable's value, in which only quotes are special. Returns `None` if a quote is not closed.
pub fn words_of_variable(text: &str) -> Option<Vec<OsString>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for letter in text.chars() {
        match (letter, quote) {
            (_, None) if letter.is_ascii_whitespace() => words.extend(word.take()),
            ('"' | '\'', None) => {
                word.get_or_insert_default();
                quote = Some(letter);
            }
            _ if Some(letter) == quote => quote = None,
            _ => word.get_or_insert_default().push(letter),
        }
    }
    quote.is_none().then(|| words.into_iter().chain(word).map(Into::into).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_comments_quotes_escapes_and_continued_lines() {
        let text = "-cp a\\b # note 'x\r\n-Dx=\"one \\\"two\\\"\\t#\"! ''\n\"con\\\r\n   tinued\" 'open\nlast";
        assert_eq!(words_of_file(text), ["-cp", "a\\b", "-Dx=one \"two\"\t#!", "", "continued", "open", "last"]);
    }

    #[test]
    fn a_variable_has_only_quotes() {
        assert_eq!(words_of_variable(" -Da='b \"c\"'\t#\\ ").unwrap(), ["-Da=b \"c\"", "#\\"]);
        assert_eq!(words_of_variable("'open"), None);
    }
}
