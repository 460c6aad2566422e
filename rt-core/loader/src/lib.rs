//! Reads class files for an open image, with the compiler's parser and verifier. It keeps no state: each request parses
//! the file, and `rimage.rt.open.Reply` decodes the answer.
#![no_std]

extern crate alloc;

mod describe;
mod opcodes;
mod reply;
mod sites;
mod translate;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::{ptr, slice};

use reply::Reply;
use rimage_classfile::declaration::Declaration;
use rimage_classfile::verify::{self, Duty};
use rimage_classfile::{Bytecode, ClassFile, Constant, Fault, Name, NullMessages, layout};
use rt_isolation::isolated;
use sites::Sites;

#[derive(Clone, Copy)]
#[repr(u32)]
#[allow(dead_code, reason = "Java makes the values")]
enum Request {
    Describe,
    Declare,
    /// The number is 1 for a hidden class, here and in the next.
    Translate,
    /// The text is the names of the superclasses, nearest first, each followed by `;`.
    VerifyAndTranslate,
    /// The number is a method's index times 65536, plus the offset of an instruction.
    NullMessage,
    /// The input is not a file, but the columns of a block of the image's archive.
    Join,
}

/// The first word of a reply.
#[derive(Clone, Copy)]
enum Status {
    Done,
    Malformed,
    UnknownVersion,
    IllTyped,
}

/// Returns the reply's words after their count, or null if there is no memory.
///
/// # Safety
/// The class file and then a text in UTF-8 are readable at `input`.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_open_request(
    request: Request,
    input: *const u8,
    size: u32,
    text_size: u32,
    number: u32,
) -> *mut u32 {
    // SAFETY: the caller vouches for the range.
    let (bytes, text) =
        unsafe { slice::from_raw_parts(input, size as usize + text_size as usize) }.split_at(size as usize);
    let words = isolated(|| answer(request, bytes, &String::from_utf8_lossy(text), number).finish());
    words.map_or(ptr::null_mut(), |words| Box::into_raw(words).cast())
}

/// # Safety
/// `rt_open_request` has returned the reply, which is not used again.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_open_free_reply(reply: *mut u32) {
    // SAFETY: the reply is a boxed slice whose first word is its length.
    drop(unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(reply, reply.read() as usize)) });
}

fn answer(request: Request, bytes: &[u8], text: &str, number: u32) -> Reply {
    let mut reply = Reply::new(Status::Done);
    if let Request::Join = request {
        reply.bytes(&layout::joined(bytes).expect("the compiler wrote the columns"));
        return reply;
    }
    let mut file = match ClassFile::parse(bytes) {
        Ok(file) => file,
        Err(Fault::Format(cause)) => return Reply::failure(Status::Malformed, &cause),
        Err(Fault::Version { major, minor }) => {
            return Reply::failure(Status::UnknownVersion, &format!("{major}.{minor}"));
        }
    };
    match request {
        Request::Join => unreachable!(),
        Request::Describe => describe::class(&mut reply, &file),
        Request::Declare => describe::declaration(&mut reply, &Declaration::parse(bytes).unwrap_or_default()),
        Request::Translate | Request::VerifyAndTranslate => {
            if number == 1 {
                hide(&mut file);
            }
            let superclasses = Vec::from_iter(text.split_terminator(';').map(Name::from));
            let superclasses = matches!(request, Request::VerifyAndTranslate).then_some(&superclasses[..]);
            if let Err(cause) = translate_class(&mut reply, &file, superclasses) {
                return Reply::failure(Status::IllTyped, &cause);
            }
        }
        Request::NullMessage => reply.optional(null_message(&file, number).map(Name::from).as_ref()),
    }
    reply
}

/// Renames the class where its own code names it, since the name in a descriptor does not mean a hidden class.
fn hide(file: &mut ClassFile) {
    let hidden = Name::from(format!("{}+", file.name));
    let own = core::mem::replace(&mut file.name, hidden.clone());
    let named = file.pool.0.iter_mut().filter_map(|constant| match constant {
        Constant::Class(name) => Some(name),
        Constant::Field(it) | Constant::Method(it) | Constant::MethodHandle(_, it) => Some(&mut it.class),
        _ => None,
    });
    let handlers = file.methods.iter_mut().flat_map(|method| &mut method.code).flat_map(|code| &mut code.handlers);
    named.chain(handlers.flat_map(|it| &mut it.class)).filter(|it| **it == own).for_each(|it| *it = hidden.clone());
}

/// Writes the code of each method, the sites that it refers to, and the verifier's duties. Without `superclasses`, the
/// class is trusted.
fn translate_class(reply: &mut Reply, file: &ClassFile, superclasses: Option<&[Name]>) -> Result<(), String> {
    let (mut sites, mut duties) = (Sites::new(file), BTreeMap::new());
    reply.word(file.methods.len() as u32);
    for method in &file.methods {
        reply.flag(method.code.is_some());
        let Some(attribute) = &method.code else { continue };
        let placed =
            |cause: String| format!("{cause} in {}.{}{}", file.name.replace('/', "."), method.name, method.descriptor);
        let code = Bytecode::without_subroutines(attribute, &file.pool).map_err(placed)?;
        if let Some(superclasses) = superclasses {
            for (label, duty) in verify::check(file, superclasses, method, &code).map_err(placed)?.duties {
                duties.entry(duty).or_insert_with_key(|it: &Duty| placed(verify::located(it.breach(), &code, label)));
            }
        }
        translate::method(reply, method, &code, &mut sites).map_err(placed)?;
    }
    sites.write(reply);
    reply.list(duties, |reply, (duty, breach)| {
        let (member, from, to) = match &duty {
            Duty::Assignable { from, to } => (None, from, to),
            Duty::Catchable(class) => (None, class, &Name::from("java/lang/Throwable")),
            Duty::Protected { member, receiver } => (Some(member), receiver, &file.name),
        };
        [from, to, &breach.into()].into_iter().for_each(|text| reply.text(text));
        reply.flag(member.is_some());
        member.into_iter().flat_map(|it| [&it.class, &it.name, &it.descriptor]).for_each(|text| reply.text(text));
    });
    Ok(())
}

fn null_message(file: &ClassFile, place: u32) -> Option<String> {
    let message = NullMessages::new(file.methods.get(place as usize >> 16)?, &file.pool)?.at(place as u16)?;
    Some(match message.subject.map(|subject| subject.to_string()) {
        Some(call) if call.ends_with(')') => {
            format!("{} because the return value of \"{call}\" is null", message.action)
        }
        Some(subject) => format!("{} because \"{subject}\" is null", message.action),
        None => message.action.to_string(),
    })
}
