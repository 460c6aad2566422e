//! Removes from a class file what only a verifier or a debugger reads.

use super::{Attributes, Members, Pool, Reader};
use crate::prelude::*;

const UNNEEDED: [&str; 3] = ["StackMapTable", "LocalVariableTable", "LocalVariableTypeTable"];

/// Returns the file without those attributes of its code. The pool stays as it is.
pub fn stripped(file: &[u8]) -> Option<Vec<u8>> {
    let mut reader = Reader::new(file);
    let count = reader.take(8).and_then(|_| reader.u16())?;
    let pool = Pool::read(&mut reader, count)?;
    let (head, members) = (&file[..reader.at], Members::read(&mut reader)?);
    let mut out = [head, members.before_methods].concat();
    for method in &members.methods {
        out.extend([method.flags, method.name, method.descriptor].into_iter().flat_map(u16::to_be_bytes));
        let mut attributes = Vec::new();
        for (name, body) in method.attributes.iter() {
            attributes.push((
                name,
                if pool.text(name) == Some("Code") { stripped_code(body, &pool)? } else { body.to_vec() },
            ));
        }
        write_table(&attributes, &mut out);
    }
    out.extend(members.attributes.bytes());
    Some(out)
}

fn stripped_code(body: &[u8], pool: &Pool) -> Option<Vec<u8>> {
    let mut reader = Reader::new(body);
    reader.take(4).and_then(|_| reader.block())?;
    reader.list(|handler| handler.take(8))?;
    let mut out = body[..reader.at].to_vec();
    let is_needed = |&(name, _): &(u16, &[u8])| pool.text(name).is_none_or(|name| !UNNEEDED.contains(&name));
    write_table(&Vec::from_iter(Attributes::read(&mut reader)?.iter().filter(is_needed)), &mut out);
    Some(out)
}

fn write_table(attributes: &[(u16, impl AsRef<[u8]>)], out: &mut Vec<u8>) {
    out.extend((attributes.len() as u16).to_be_bytes());
    for (name, body) in attributes {
        out.extend(name.to_be_bytes().into_iter().chain((body.as_ref().len() as u32).to_be_bytes()));
        out.extend(body.as_ref());
    }
}
