//! The command that runs an image on another kind of machine.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::board::Bytes;
use crate::{Error, Runtime, Target};

const IMAGE: &str = "{image}";
const ARGUMENTS: &str = "{arguments}";
/// The start of a placeholder, which continues with an address and `}`.
const RAM_FROM: &str = "{ram-from=";

/// The error that the folder where QEMU looks for an image's C library does not contain one.
#[derive(Debug, thiserror::Error)]
#[error("a sysroot with glibc in {}\n  fix: sudo apt-get install {package}, or unpack one there", folder.display())]
pub struct MissingSysroot {
    pub folder: PathBuf,
    /// Debian's package of a sysroot for the target.
    pub package: String,
}

impl Target {
    /// Checks the sysroot that the runner names after `-L`. Like QEMU, this falls back on this machine's own root
    /// folder.
    pub fn check_sysroot(&self) -> Result<(), MissingSysroot> {
        let Some([_, folder]) = self.runner.array_windows().find(|[option, _]| option == "-L") else { return Ok(()) };
        let has_loader = |root: &str| Path::new(&format!("{root}{}", self.isa.dynamic_loader())).exists();
        if self.runtime != Runtime::Glibc || has_loader(folder) || has_loader("") {
            return Ok(());
        }
        Err(MissingSysroot { folder: folder.into(), package: format!("libc6-{}-cross", self.isa.debian_name()) })
    }

    /// Returns the runner's command line. The image and its arguments are appended unless the runner has the word
    /// `{image}`.
    ///
    /// A UART cannot signal the end of its input. So on a board, the program name on the command line carries
    /// `input_size`, if that is known.
    pub fn runner_command(
        &self,
        image: &Path,
        arguments: &[OsString],
        input_size: Option<u64>,
    ) -> Result<Vec<OsString>, Error> {
        let cannot = |problem: String| Error::CannotRun { target: self.name.clone(), problem };
        let names_image = self.runner.iter().any(|word| word == IMAGE);
        if !arguments.is_empty() && self.board.is_some_and(|board| !board.semihosting) {
            return Err(cannot("its `semihosting` is false, so an image gets no arguments".into()));
        } else if !arguments.is_empty() && names_image && !self.runner.iter().any(|word| word.contains(ARGUMENTS)) {
            return Err(cannot(format!("its `runner` has no {ARGUMENTS}, so an image gets none")));
        }
        let name = input_size.map_or("image".to_owned(), |size| format!("input={size}"));
        let line = arguments.iter().fold(name, |line, argument| line + " " + &escape(argument));
        let mut words = Vec::new();
        for word in &self.runner {
            let text = self.with_ram(word).map_err(cannot)?.replace(ARGUMENTS, &line);
            words.push(if word == IMAGE { image.into() } else { text.into() });
        }
        if !names_image {
            words.extend([image.into()].into_iter().chain(arguments.iter().cloned()));
        }
        Ok(words)
    }

    /// Replaces `{ram-from=ADDRESS}` by the number of MiB from that address to the end of the board's RAM.
    fn with_ram(&self, word: &str) -> Result<String, String> {
        let Some((before, rest)) = word.split_once(RAM_FROM) else { return Ok(word.into()) };
        let parsed = rest.split_once('}').and_then(|(address, after)| Some((Bytes::parse(address)?, after)));
        let Some(((address, after), board)) = parsed.zip(self.board) else {
            return Err(format!("its `runner` has {word}, which needs an address and a board"));
        };
        let start = board.ram_start;
        let gap = start.0.checked_sub(address.0).ok_or_else(|| {
            format!("its `runner` emulates RAM from {address}, and `ram-start` is {start}\n  fix: give it a `runner`")
        })?;
        Ok(format!("{before}{}{after}", (gap + board.ram_size.0).div_ceil(1 << 20)))
    }
}

/// Percent-encodes an argument for the runtime's parser of semihosting command lines. The result contains no character
/// that is special in QEMU's options.
fn escape(argument: &OsStr) -> String {
    let bytes = if argument.is_empty() { &[0] } else { argument.as_encoded_bytes() };
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-+_.:/=".contains(&byte);
    bytes.iter().map(|&byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}
