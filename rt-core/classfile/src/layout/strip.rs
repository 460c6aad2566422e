//! Removes from a class file what only a verifier or a debugger reads.

use alloc::collections::BTreeSet;

use super::{Attributes, Members, Pool, Reader, tag};
use crate::prelude::*;

/// Returns the file without its stack maps and its variables, and with empty texts where only they had a use for one.
pub fn stripped(file: &[u8]) -> Option<Vec<u8>> {
    let mut reader = Reader::new(file);
    let count = reader.take(8).and_then(|_| reader.u16())?;
    let pool = Pool::read(&mut reader, count)?;
    let (pool_end, members) = (reader.at, Members::read(&mut reader)?);
    let (mut body, mut unused) = (members.before_methods.to_vec(), BTreeSet::new());
    let mut users = vec![members.before_methods, members.attributes.bytes()];
    for method in &members.methods {
        body.extend([method.flags, method.name, method.descriptor].into_iter().flat_map(u16::to_be_bytes));
        let mut attributes = Vec::new();
        for (name, contents) in method.attributes.iter() {
            if pool.text(name) == Some("Code") {
                attributes.push((name, stripped_code(contents, &pool, &mut unused, &mut users)?));
            } else {
                users.push(contents);
                attributes.push((name, contents.to_vec()));
            }
        }
        write_table(&attributes, &mut body);
    }
    body.extend(members.attributes.bytes());

    // Any two bytes of what remains count as a use, which spares knowing each attribute.
    users.extend(pool.0.iter().filter(|entry| entry.tag != tag::UTF8).map(|entry| entry.body));
    let uses = users.iter().flat_map(|bytes| bytes.windows(2)).map(|pair| u16::from_be_bytes([pair[0], pair[1]]));
    let of_methods = members.methods.iter().flat_map(|method| {
        [method.name, method.descriptor].into_iter().chain(method.attributes.iter().map(|attribute| attribute.0))
    });
    uses.chain(of_methods).for_each(|index| _ = unused.remove(&index));
    let (mut out, mut done) = (Vec::new(), 0);
    for entry in unused.iter().filter_map(|&index| pool.0.get(usize::from(index))).filter(|it| it.tag == tag::UTF8) {
        out.extend(file[done..=entry.offset].iter().chain(&[0, 0]));
        done = entry.offset + 3 + entry.body.len();
    }
    Some([&out, &file[done..pool_end], &body].concat())
}

/// Adds the texts of the variables to `unused`, and the attributes that may also name them to `users`.
fn stripped_code<'a>(
    contents: &'a [u8],
    pool: &Pool,
    unused: &mut BTreeSet<u16>,
    users: &mut Vec<&'a [u8]>,
) -> Option<Vec<u8>> {
    let mut reader = Reader::new(contents);
    reader.take(4).and_then(|_| reader.block())?;
    reader.list(|handler| handler.take(8))?;
    let (mut out, mut kept) = (contents[..reader.at].to_vec(), Vec::new());
    for (name, attribute) in Attributes::read(&mut reader)?.iter() {
        match pool.text(name) {
            Some("StackMapTable") => {}
            Some("LocalVariableTable" | "LocalVariableTypeTable") => {
                let variables =
                    Reader::new(attribute).list(|it| it.take(4).and(Some([it.u16()?, it.u16()?, it.u16()?])))?;
                unused.extend(variables.iter().flat_map(|&[name, descriptor, _]| [name, descriptor]));
            }
            other => {
                users.extend((other != Some("LineNumberTable")).then_some(attribute));
                kept.push((name, attribute));
            }
        }
    }
    write_table(&kept, &mut out);
    Some(out)
}

fn write_table(attributes: &[(u16, impl AsRef<[u8]>)], out: &mut Vec<u8>) {
    out.extend((attributes.len() as u16).to_be_bytes());
    for (name, body) in attributes {
        out.extend(name.to_be_bytes().into_iter().chain((body.as_ref().len() as u32).to_be_bytes()));
        out.extend(body.as_ref());
    }
}
