//! Packs the class files that an open image carries. `rimage.rt.open.Archive` reads them.
//!
//! Files are deflated in blocks, in name order, since neighbours share most of their names. A block holds [`Columns`].
//! Once those are joined, each file has the length of its internal name in two bytes, that name, the same for its
//! module's name, its size in four bytes, and its contents. An index gives the block for the hash of each name.

use std::collections::BTreeSet;
use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rayon::prelude::*;
use rimage_classfile::layout::{Columns, stripped};
use rimage_classpath::{ClassBytes, ClassPath, Error, Source};
use rimage_ir::Const;
use rimage_snapshot::string_hash;

use crate::Widening;

/// A block ends once it has this many bytes. A larger one compresses better, and takes longer to get one class from.
const BLOCK_SIZE: usize = 80 << 10;

/// Returns the size of the deflated files.
pub fn store(widening: &mut Widening, modules: &BTreeSet<String>) -> Result<usize, Error> {
    let Widening { universe, snapshot, program, .. } = widening;
    let class_path = universe.class_path();
    let of_jdk = class_path.list_jdk().into_iter().filter(|(module, _)| modules.contains(module)).map(|(_, file)| file);
    let files = of_jdk.chain(class_path.list()?.into_iter().flatten());
    let mut names: BTreeSet<String> = files.filter_map(|file| Some(file.strip_suffix(".class")?.to_owned())).collect();
    let visible = program.world.mirrors.keys().filter(|&&class| universe.visible_members(class).is_some());
    names.extend(visible.map(|&class| universe[class].name.to_string()));

    let (mut blocks, mut index) = (vec![Columns::default()], Vec::new());
    for name in names.iter().filter(|name| *name != "module-info") {
        if blocks.last().is_some_and(|block| block.size() >= BLOCK_SIZE) {
            blocks.push(Columns::default());
        }
        let last = blocks.len() - 1;
        index.extend(
            append(class_path, name, &mut blocks[last])?.then(|| i64::from(string_hash(name)) << 32 | last as i64),
        );
    }
    index.sort_unstable();
    let deflate = |block: &Columns| {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        let written = block.parts().try_for_each(|part| encoder.write_all(&part).and_then(|()| encoder.flush()));
        written.and_then(|()| encoder.finish()).expect("memory cannot fail")
    };
    let (mut bytes, mut places) = (Vec::new(), Vec::new());
    for (block, deflated) in blocks.iter().zip(blocks.par_iter().map(deflate).collect::<Vec<_>>()) {
        places.extend([bytes.len(), block.size()].map(|number| Const::Int(number as i32)));
        bytes.extend(deflated);
    }
    let tables = [
        (
            "modules",
            snapshot.optional_text(universe, Some(&format!(",{},", Vec::from_iter(modules.clone()).join(",")))),
        ),
        ("deflated", Const::Object(snapshot.new_bytes(universe, &bytes))),
        ("blocks", snapshot.new_array(universe, "int", places)),
        ("index", snapshot.new_array(universe, "long", index.into_iter().map(Const::Long))),
    ];
    tables.into_iter().for_each(|(name, table)| snapshot.set_static(universe, "rimage/rt/open/Archive", name, table));
    Ok(bytes.len())
}

/// Returns false if no loader would find the class.
fn append(class_path: &ClassPath, name: &str, block: &mut Columns) -> Result<bool, Error> {
    let bytes = match class_path.class(name)? {
        Some(ClassBytes { bytes, source: Source::Jdk { .. } }) => stripped(&bytes).unwrap_or(bytes),
        Some(ClassBytes { bytes, source: Source::Application(_) }) => bytes,
        _ => return Ok(false),
    };
    let module = class_path.modules().owner_of_file(&format!("{name}.class")).map_or("", |module| &module.name);
    let head = [name, module].map(|text| [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat());
    block.add(&head.concat(), &bytes);
    Ok(true)
}
