//! The runtime's own messages. They avoid `core::fmt`, which would add to every image.

use core::panic::Location;

use rimage_abi::sites::{NATIVE_LINE, Source};

use crate::{Platform, Stream};

/// The exit code of a process that the runtime gives up on; a shell shows the same for `abort`.
pub const FATAL_EXIT_CODE: i32 = 134;

/// One line of a message. It goes out in a single write if it fits the buffer.
pub struct Line<'a> {
    platform: &'a dyn Platform,
    stream: Stream,
    buffer: heapless::Vec<u8, 256>,
}

impl<'a> Line<'a> {
    pub fn new(platform: &'a dyn Platform, stream: Stream) -> Line<'a> {
        Line { platform, stream, buffer: heapless::Vec::new() }
    }

    #[inline(never)]
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        for &byte in bytes {
            while self.buffer.push(byte).is_err() {
                self.flush();
            }
        }
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    #[inline(never)]
    pub fn number(&mut self, number: usize, radix: usize) -> &mut Self {
        if number >= radix {
            self.number(number / radix, radix);
        }
        self.bytes(&[b"0123456789abcdef"[number % radix % 16]])
    }

    /// Appends a source position in the form of a Java stack trace's frame.
    pub fn frame(&mut self, source: &Source) -> &mut Self {
        self.text("\tat ").bytes(source.class[0]).bytes(source.class[1]).text(".").bytes(source.method[0]).text("(");
        let [stem, extension] = source.file.unwrap_or([b"Unknown Source", b""]);
        self.bytes(stem).bytes(extension);
        if (1..NATIVE_LINE).contains(&source.line) {
            self.text(":").number(source.line as usize, 10);
        }
        self.text(")")
    }

    pub fn flush(&mut self) {
        self.platform.write(self.stream, &self.buffer);
        self.buffer.clear();
    }

    #[inline(never)]
    pub fn end(&mut self) {
        self.text("\n").flush();
    }

    pub fn exit(&mut self, code: i32) -> ! {
        self.end();
        self.platform.exit(code)
    }
}

/// Reports a broken invariant of the runtime itself.
pub fn panic(platform: &dyn Platform, location: Option<&Location>) -> ! {
    let mut line = Line::new(platform, Stream::Error);
    line.text("fatal error: a check in the runtime failed");
    if let Some(location) = location {
        line.text(" at ").text(location.file()).text(":").number(location.line() as usize, 10);
    }
    line.exit(FATAL_EXIT_CODE)
}
