//! The parser of a build's options, whether they come from the command line, a file or a jar.
//!
//! Words are first grouped into [`Argument`]s in rimage's own spelling, each of which remembers its source. Lists of
//! arguments from different sources can then be spliced together, and clap reads the result from left to right.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use clap::{Args, FromArgMatches};

use crate::graalvm::spellings::{self, Meaning};
use crate::options::cli::BuildOptions;
use crate::options::{argument_files, hosted_options, run_defaults};

/// The id of the positional arguments.
pub const INPUTS: &str = "inputs";

static GRAMMAR: LazyLock<clap::Command> = LazyLock::new(|| {
    let mut grammar = BuildOptions::augment_args(clap::Command::new("native-image").no_binary_name(true));
    grammar.build();
    grammar
});

/// An error in the options, which has an exit code of its own.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadOption(String);

pub fn bad(message: impl fmt::Display) -> anyhow::Error {
    BadOption(format!("{message:#}")).into()
}

/// A `native-image.properties` file, and the jar or folder that contains it.
#[derive(Debug)]
pub struct Embedding {
    pub file: String,
    pub entry: PathBuf,
}

/// An option with its values, or an input.
#[derive(Clone, Debug, Default)]
pub struct Argument {
    /// The name of the option's field in `cli`. It is empty if clap does not know the option, or must not see it.
    pub id: String,
    pub values: Vec<OsString>,
    /// The words to pass to clap.
    pub words: Vec<OsString>,
    /// The argument as the user wrote it.
    pub spelled: String,
    pub warning: Option<String>,
    /// The file that the argument comes from, or `None` for the command line.
    pub embedding: Option<Arc<Embedding>>,
}

impl Argument {
    pub fn input(word: OsString) -> Argument {
        // An input that starts with a dash gets `./` in front, so that clap does not take it for an option.
        let is_plain = !word.as_encoded_bytes().starts_with(b"-");
        let words = vec![if is_plain { word.clone() } else { Path::new(".").join(&word).into() }];
        Argument {
            id: INPUTS.into(),
            spelled: word.display().to_string(),
            values: vec![word],
            words,
            ..Self::default()
        }
    }

    fn unwritten(spelled: String) -> Argument {
        let warning = Some(format!("{spelled} asks for a report that rimage does not write"));
        Argument { spelled, warning, ..Argument::default() }
    }

    pub fn is(&self, id: &str) -> bool {
        self.id == id
    }

    /// Returns the first value, or an empty string if there is none.
    pub fn value(&self) -> String {
        self.values.first().map(|value| value.display().to_string()).unwrap_or_default()
    }

    pub fn source(&self) -> &str {
        self.embedding.as_ref().map_or("the command line", |embedding| &embedding.file)
    }
}

pub fn of_command_line(words: Vec<OsString>) -> Result<Vec<Argument>> {
    group(argument_files::expand(words)?)
}

pub fn group(words: Vec<OsString>) -> Result<Vec<Argument>> {
    let (mut words, mut arguments) = (words.into_iter(), Vec::new());
    while let Some(word) = words.next() {
        let spelled = word.display().to_string();
        if !spelled.starts_with('-') {
            arguments.push(Argument::input(word));
            continue;
        }
        let word = match spellings::meaning(&spelled) {
            Meaning::Own => word,
            Meaning::Respelled(option) => option.into(),
            Meaning::Needless => continue,
            Meaning::Unwritten => {
                arguments.push(Argument::unwritten(spelled));
                continue;
            }
            Meaning::Unimplemented(reason) => {
                return Err(bad(format!("rimage does not implement {spelled}: {reason}")));
            }
        };
        let text = word.display().to_string();
        let (option, attached) = look_up(&text);
        let mut argument = Argument {
            id: option.map(|option| option.get_id().to_string()).unwrap_or_default(),
            values: attached.into_iter().map(Into::into).collect(),
            words: vec![word],
            spelled,
            ..Argument::default()
        };
        let count = option.and_then(clap::Arg::get_num_args).map_or(0, |range| range.min_values());
        for value in words.by_ref().take(count.saturating_sub(argument.values.len())) {
            argument.spelled += &format!(" {}", value.display());
            argument.values.push(value.clone());
            argument.words.push(value);
        }
        match &*argument.id {
            "emit" if argument.value().starts_with("build-report=") => argument = Argument::unwritten(argument.spelled),
            "hosted" => drop(hosted_options::parse(&[argument.value()]).map_err(bad)?),
            "run_defaults" => drop(run_defaults::parse(&[argument.value()]).map_err(bad)?),
            _ => {}
        }
        arguments.push(argument);
    }
    Ok(arguments)
}

/// Returns the option that a word starts with, and any value that is attached to it.
fn look_up(word: &str) -> (Option<&'static clap::Arg>, Option<&str>) {
    let mut options = GRAMMAR.get_arguments();
    if let Some(long) = word.strip_prefix("--") {
        let (name, value) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
        return (options.find(|option| option.get_long() == Some(name)), value);
    }
    let mut letters = word[1..].chars();
    let letter = letters.next();
    let value = Some(letters.as_str()).filter(|rest| !rest.is_empty());
    let fits = |option: &&clap::Arg| value.is_none() || option.get_action().takes_values();
    let option = options.filter(fits).find(|option| letter.is_some() && option.get_short() == letter);
    (option, value.map(|value| value.strip_prefix('=').unwrap_or(value)))
}

pub fn parse(given: Vec<Argument>) -> Result<BuildOptions> {
    let words = given.iter().flat_map(|argument| &argument.words);
    let parsed = GRAMMAR.clone().try_get_matches_from(words).and_then(|it| BuildOptions::from_arg_matches(&it));
    let mut options = parsed.map_err(|error| {
        let text = error.to_string();
        let cause = text.split("\n\nUsage:").next().and_then(|text| text.split("\n\nFor more").next());
        bad(cause.unwrap_or_default().trim_start_matches("error: ").replace("\n\n", "\n").trim_end())
    })?;
    options.program.given = given;
    Ok(options)
}

pub fn help() -> String {
    let usage = "native-image [OPTIONS] (CLASS | -jar FILE | -m MODULE[/CLASS]) [NAME]";
    let grammar = GRAMMAR.clone().about("Builds an executable with rimage").override_usage(usage);
    grammar.mut_arg(INPUTS, |inputs| inputs.hide(true)).render_help().to_string()
}

/// Lists the arguments, one on each line, under headings that name their sources.
pub fn listing(given: &[Argument]) -> Vec<String> {
    let shown: Vec<&Argument> = given.iter().filter(|argument| !argument.spelled.is_empty()).collect();
    let lines = |run: &[&Argument]| {
        let spelled = run.iter().map(|argument| argument.spelled.clone());
        [format!("# {}", run[0].source())].into_iter().chain(spelled).collect::<Vec<_>>()
    };
    shown.chunk_by(|a, b| a.source() == b.source()).flat_map(lines).collect()
}
