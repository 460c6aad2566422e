//! Separates a run's options from the arguments of `main`, and adds the options that environment variables give.
//!
//! The Java half gets one list: the program's name, all options in the order in which they apply, and the arguments of
//! `main`. A run without options keeps the process's own list, and allocates nothing.

use core::ffi::{CStr, c_char};

use rimage_abi::image::{Header, flag};

use crate::options::{Options, Parser, Problem, equals, split, starts_with_any};
use crate::report::Line;
use crate::runtime::Arguments;
use crate::space::cannot_reserve;
use crate::{Platform, Stream};

/// As for `java`, the first two precede the command line, and the last follows it.
const VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Argument,
    Option,
    /// An option once its `-J` is removed.
    Prefixed,
    /// A leading `-D`, which sets a property and may be the program's own option too.
    Both,
}

/// Classifies an argument. `is_leading` says whether only options precede it.
#[inline(never)]
fn role(header: &Header, argument: &[u8], is_leading: bool) -> Role {
    let is_anywhere = header.default_flags & flag::OPTIONS_ANYWHERE != 0;
    match argument {
        _ if header.default_flags & flag::TAKES_NO_OPTIONS != 0 || !is_anywhere && !is_leading => Role::Argument,
        _ if starts_with_any(argument, b"-Xmx -Xms -Xmn -Xss -XX:") => Role::Option,
        [b'-', b'D', _, rest @ ..] if is_anywhere && rest.iter().rfind(|&&byte| byte == b'=').is_some() => Role::Option,
        _ if is_anywhere => Role::Argument,
        [b'-', b'D', _, ..] => Role::Both,
        [b'-', b'J', b'-', b'D' | b'X', _, ..] => Role::Prefixed,
        _ => Role::Argument,
    }
}

/// # Safety
/// It points to a C string that lives as long as the process.
#[inline(never)]
unsafe fn text(string: *const c_char) -> &'static [u8] {
    // SAFETY: the caller's contract.
    unsafe { CStr::from_ptr(string).to_bytes() }
}

/// The write positions in the new argument list, and in the buffer for the words that come from variables.
struct List {
    next: *mut *const c_char,
    characters: *mut u8,
}

impl List {
    /// # Safety
    /// There is room for one more.
    unsafe fn push(&mut self, string: *const c_char) {
        // SAFETY: the caller's contract.
        unsafe { self.next.write(string) };
        self.next = self.next.wrapping_add(1);
    }

    /// Splits a variable's value at white space outside quotes, and removes the quotes. It announces the variable on
    /// standard error, as HotSpot does.
    ///
    /// # Safety
    /// There is room for as many more words, and as many zeroed characters, as the variable has bytes.
    #[inline(never)]
    unsafe fn push_words(&mut self, platform: &dyn Platform, variable: &[u8]) {
        let (name, value) = split(variable, b'=');
        if value.is_empty() {
            return;
        }
        let mut line = Line::new(platform, Stream::Error);
        line.text(if let [b'J', b'D', ..] = name { "NOTE: Picked up " } else { "Picked up " });
        line.bytes(name).text(": ").bytes(value).end();
        let (mut quote, mut is_in_word) = (0, false);
        for &character in value {
            if quote == 0 && character <= b' ' {
                self.characters = self.characters.wrapping_add(core::mem::take(&mut is_in_word).into());
                continue;
            }
            if !core::mem::replace(&mut is_in_word, true) {
                // SAFETY: each word has a byte of its own.
                unsafe { self.push(self.characters.cast()) };
            }
            if character == quote || quote == 0 && matches!(character, b'"' | b'\'') {
                quote ^= character;
            } else {
                // SAFETY: the words and their ends take no more than the value and the `=` before it.
                unsafe { self.characters.write(character) };
                self.characters = self.characters.wrapping_add(1);
            }
        }
        self.characters = self.characters.wrapping_add(1);
        if quote != 0 {
            line.text("error: a quote is not closed in ").bytes(name).exit(1);
        }
    }
}

/// Returns the options and the list for the Java half, or exits with a message.
///
/// # Safety
/// It gets the process's arguments.
pub unsafe fn read(platform: &dyn Platform, header: &Header, mut arguments: Arguments) -> (Options, Arguments) {
    let (rest, length) = (arguments.values.wrapping_add(1), (arguments.count as usize).saturating_sub(1));
    // SAFETY: so many strings follow the program's name, and a null ends the environment's.
    let (given, variables) = unsafe { (core::slice::from_raw_parts(rest, length), variables(header, arguments)) };
    let variables = variables.filter(|_| !platform.is_privileged());
    let roles = || {
        given.iter().scan(true, |is_leading, &argument| {
            // SAFETY: it is an argument of the process.
            let role = role(header, unsafe { text(argument) }, *is_leading);
            *is_leading &= role != Role::Argument;
            Some((argument, role))
        })
    };
    let mut parser = Parser::new(header);
    if variables.is_some() || roles().any(|(_, role)| role != Role::Argument) {
        let [first, second, last] = variables.unwrap_or_default();
        let characters = first.len() + second.len() + last.len();
        let slots = 2 + 2 * given.len() + characters;
        let block = platform.reserve(slots * size_of::<usize>() + characters);
        let start = block.unwrap_or_else(|| cannot_reserve(platform, "the options")).as_ptr().cast::<*const c_char>();
        let mut list = List { next: start, characters: start.wrapping_add(slots).cast() };
        // SAFETY: the zeroed block has a slot for the name, the final null, each byte of the variables and each
        // argument twice, and then a letter for each byte of the variables. It is never freed.
        unsafe {
            list.push(*arguments.values);
            list.push_words(platform, first);
            list.push_words(platform, second);
            for (argument, role) in roles().filter(|(_, role)| *role != Role::Argument) {
                list.push(argument.add(if role == Role::Prefixed { "-J".len() } else { 0 }));
            }
            list.push_words(platform, last);
            parse(
                platform,
                &mut parser,
                core::slice::from_raw_parts(start.add(1), list.next.offset_from(start) as usize - 1),
            );
            roles().filter(|(_, role)| matches!(role, Role::Argument | Role::Both)).for_each(|it| list.push(it.0));
            (arguments.count, arguments.values) = (list.next.offset_from(start) as i32, start);
        }
    }
    let available = |obeys_container: bool| {
        let limit = obeys_container.then(|| platform.memory_limit()).flatten();
        platform.physical_memory().min(limit.unwrap_or(usize::MAX))
    };
    let options = parser.finish(available).unwrap_or_else(|| {
        Line::new(platform, Stream::Error)
            .text("error: invalid option -Xms: the initial heap is larger than -Xmx")
            .exit(1)
    });
    (options, arguments)
}

/// Returns each of [`VARIABLES`] as `NAME=value`, or as empty if it is unset. Returns `None` if none is set.
///
/// # Safety
/// As for [`read`].
unsafe fn variables(header: &Header, arguments: Arguments) -> Option<[&'static [u8]; 3]> {
    let (mut found, mut next) = (None, arguments.environment);
    // SAFETY: the environment is a list of C strings that ends with a null.
    unsafe {
        while header.default_flags & flag::IGNORES_VARIABLES == 0 && !(*next).is_null() {
            // Testing the first letter rules out nearly all variables, which keeps start-up quick.
            if matches!(*(*next).cast::<u8>(), b'J' | b'_')
                && let Some(index) = VARIABLES.iter().position(|name| equals(split(text(*next), b'=').0, name))
            {
                found.get_or_insert([&[][..]; 3])[index] = text(*next);
            }
            next = next.add(1);
        }
    }
    found
}

/// # Safety
/// Each option is a C string that lives as long as the process.
unsafe fn parse(platform: &dyn Platform, parser: &mut Parser, options: &[*const c_char]) {
    // SAFETY: the caller's contract.
    let options = || options.iter().map(|&option| unsafe { text(option) });
    options().for_each(|option| parser.preview(option));
    for option in options() {
        let mut line = Line::new(platform, Stream::Error);
        match parser.take(option) {
            Ok(()) => {}
            Err(Problem::Warning(why)) => line.text("warning: ignoring ").bytes(option).text(": ").text(why).end(),
            Err(Problem::Error(why)) => line.text("error: invalid option ").bytes(option).text(": ").text(why).exit(1),
        }
    }
}
