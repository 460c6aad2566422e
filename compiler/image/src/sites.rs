//! Encodes the call site tables, which `rimage_abi::sites` describes and reads.

use std::collections::BTreeMap;
use std::hash::Hash;

use rayon::prelude::*;
use rimage_abi::sites::{
    FIRST_TEXT, NATIVE_LINE, NO_TEXT, PARTS, Part, RUN_LENGTH, SLOT_SIZE, USUAL_FILE, outermost_class,
};
use rimage_abi::symbol;
use rimage_abi::varint::{self, zigzag};
use rimage_analysis::Program;
use rimage_codegen::Site;
use rimage_ir::Position;
use rimage_universe::{Flags, Mark, MethodId, NullMessage, Origin, Phrase, Universe};
use rustc_hash::FxHashMap;

/// What a stack trace shows of a method.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Names {
    class: String,
    method: String,
    file: Option<String>,
    module: Option<String>,
    /// The descriptor is present only if the program can ask for it.
    descriptor: Option<String>,
}

/// The visible frames at a site, innermost first. Each is a method and a line.
type Frames<M> = Vec<(M, u32)>;

struct Described<'a, M> {
    site: &'a Site,
    frames: Frames<M>,
    message: Option<NullMessage>,
}

pub(crate) fn write(universe: &Universe, program: &Program, sites: &[Site]) -> Vec<u8> {
    let frames = |site: &Site| {
        let Some((method, pos)) = site.position else { return Vec::new() };
        let visible = program.functions[&method]
            .frames(pos)
            .filter(|position| !universe[position.method].marks.has(Mark::Hidden));
        visible.map(|position| (position.method, line(universe, position))).collect()
    };
    let has_descriptors = program.calls_import(universe, symbol::POSITION_DESCRIPTOR);
    let names = |method: MethodId| {
        let class = &universe[universe[method].owner];
        Names {
            class: universe.java_name(universe[method].owner),
            method: universe[method].name.to_string(),
            descriptor: has_descriptors.then(|| universe[method].descriptor.to_string()),
            file: class.source_file.as_deref().map(str::to_owned),
            module: universe.module_of(universe[method].owner).and_then(|module| match class.origin {
                Origin::Jdk { .. } => Some(module.name.to_string()),
                // A proxy class is in a dynamic module, which has no version.
                Origin::Application if module.location.is_none() => Some(module.name.to_string()),
                Origin::Application => Some(format!("{}@{}", module.name, module.version())),
                Origin::Runtime => None,
            }),
        }
    };
    let mut messages = null_messages(universe, program, sites);
    let described = |site| Described { site, frames: frames(site), message: messages.remove(&site.offset) };
    encode(&sites.iter().map(described).collect::<Vec<_>>(), names)
}

fn line(universe: &Universe, position: Position) -> u32 {
    let method = &universe[position.method];
    if method.flags.has(Flags::NATIVE) || method.marks.has(Mark::WasNative) {
        NATIVE_LINE
    } else {
        position.line.into()
    }
}

/// Returns the `NullPointerException` message of each null check, by the site's offset. As on HotSpot, a hidden frame
/// has no message.
fn null_messages(universe: &Universe, program: &Program, sites: &[Site]) -> FxHashMap<u32, NullMessage> {
    let check = |site: &Site| {
        let position = site.position.map(|(method, pos)| program.functions[&method].positions[pos])?;
        let offset = position.checked_offset.filter(|_| !universe[position.method].marks.has(Mark::Hidden))?;
        Some((position.method, offset, site.offset))
    };
    let mut checks: Vec<_> = sites.iter().filter_map(check).collect();
    checks.sort_unstable();
    let describe = |checks: &[(MethodId, u16, u32)]| -> Vec<_> {
        let messages = universe.null_messages(checks[0].0);
        checks.iter().filter_map(|&(_, offset, site)| Some((site, messages.as_ref()?.at(offset)?))).collect()
    };
    checks.par_chunk_by(|a, b| a.0 == b.0).flat_map_iter(describe).collect()
}

/// The parts of the tables, in which equal records are stored once.
#[derive(Default)]
struct Parts {
    bytes: [Vec<u8>; PARTS],
    offsets: [FxHashMap<Vec<u8>, u32>; PARTS],
}

fn varints(numbers: &[u32]) -> Vec<u8> {
    let mut bytes = Vec::new();
    numbers.iter().for_each(|&number| varint::write(&mut bytes, number));
    bytes
}

impl Parts {
    fn end(&self, part: Part) -> u32 {
        self.bytes[part as usize].len() as u32
    }

    fn append(&mut self, part: Part, numbers: &[u32]) {
        self.bytes[part as usize].extend(varints(numbers));
    }

    fn intern(&mut self, part: Part, record: Vec<u8>) -> u32 {
        let bytes = &mut self.bytes[part as usize];
        *self.offsets[part as usize].entry(record).or_insert_with_key(|record| {
            bytes.extend_from_slice(record);
            (bytes.len() - record.len()) as u32
        })
    }

    fn text(&mut self, text: &str) -> u32 {
        self.intern(Part::Texts, [&varints(&[text.len() as u32]), text.as_bytes()].concat())
    }

    fn phrase(&mut self, phrase: &Phrase) -> u32 {
        match phrase {
            Phrase::Text(text) => self.text(text) << 1,
            Phrase::Filled(template, phrases) => {
                let mut record = vec![self.text(template)];
                record.extend(phrases.iter().map(|phrase| self.phrase(phrase)));
                self.intern(Part::Phrases, varints(&record)) << 1 | 1
            }
        }
    }

    fn method(&mut self, names: &Names, first_line: u32) -> u32 {
        let (package, simple_name) = names.class.split_at(names.class.rfind('.').map_or(0, |dot| dot + 1));
        let is_usual =
            |file: &str| file.strip_suffix(".java").map(str::as_bytes) == Some(outermost_class(simple_name.as_bytes()));
        let module = names.module.as_deref().map_or(NO_TEXT, |module| self.text(module));
        let file =
            names.file.as_deref().map_or(NO_TEXT, |file| if is_usual(file) { USUAL_FILE } else { self.text(file) });
        let class = varints(&[self.text(package), self.text(simple_name), file, module]);
        let mut method = vec![self.intern(Part::Classes, class), self.text(&names.method), first_line];
        method.extend(names.descriptor.as_deref().map(|descriptor| self.text(descriptor)));
        self.intern(Part::Methods, varints(&method))
    }

    fn roots(&mut self, distances: &[u32]) -> u32 {
        let farthest = distances[0] / SLOT_SIZE;
        let mut bitmap = Vec::new();
        for bit in distances.iter().map(|distance| (farthest - distance / SLOT_SIZE) as usize) {
            bitmap.resize(bit / 7 + 1, 0x80);
            bitmap[bit / 7] |= 1 << (bit % 7);
        }
        bitmap.last_mut().into_iter().for_each(|last| *last &= 0x7f);
        self.intern(Part::Roots, [varints(&[farthest]), bitmap].concat())
    }

    fn finish(self) -> Vec<u8> {
        let ends = self.bytes.iter().scan(PARTS * 4, |end, part| {
            *end += part.len();
            Some(*end as u32)
        });
        ends.flat_map(u32::to_le_bytes).chain(self.bytes.iter().flatten().copied()).collect()
    }
}

/// Lists the distinct items with the most common first, so that those get the shortest encoded offsets.
fn by_frequency<T: Ord + Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut counts = FxHashMap::default();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    let mut counted: Vec<_> = counts.into_iter().collect();
    counted.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    counted.into_iter().map(|(item, _)| item).collect()
}

fn encode<M: Copy + Ord + Hash>(sites: &[Described<M>], names: impl Fn(M) -> Names) -> Vec<u8> {
    let mut parts = Parts::default();
    parts.append(Part::Scopes, &[0]);
    parts.append(Part::Texts, &[0; FIRST_TEXT as usize]);

    let messages = sites.iter().filter_map(|it| it.message.as_ref());
    let phrases = by_frequency(messages.flat_map(|message| message.subject.iter().chain([&message.action])));
    let phrases: FxHashMap<_, _> = phrases.into_iter().map(|phrase| (phrase, parts.phrase(phrase))).collect();

    let mut first_lines = BTreeMap::new();
    for &(method, line) in sites.iter().flat_map(|it| &it.frames) {
        first_lines.entry(method).and_modify(|first: &mut u32| *first = line.min(*first)).or_insert(line);
    }
    let methods = by_frequency(sites.iter().flat_map(|it| &it.frames).map(|frame| frame.0));
    let methods: BTreeMap<_, _> =
        methods.into_iter().map(|it| (it, parts.method(&names(it), first_lines[&it]))).collect();
    for roots in by_frequency(sites.iter().map(|it| &it.site.roots).filter(|roots| !roots.is_empty())) {
        parts.roots(roots);
    }

    let mut scopes = FxHashMap::default();
    let sites: Vec<_> = sites
        .iter()
        .filter(|Described { site, frames, .. }| {
            site.is_fault || site.handler.is_some() || site.roots.len() + frames.len() > 0
        })
        .collect();
    for run in sites.chunks(RUN_LENGTH) {
        let (mut offset, mut last_scope) = (run[0].site.offset, 0);
        let start = [offset, parts.end(Part::Sites)];
        parts.bytes[Part::Index as usize].extend(start.into_iter().flat_map(u32::to_le_bytes));
        let (mut bitmap, mut numbers) = (0, Vec::new());
        for (index, NullMessage { action, subject }) in
            (0..).zip(run).filter_map(|(index, it)| Some((index, it.message.as_ref()?)))
        {
            bitmap |= 1 << index;
            numbers.extend([phrases[action], subject.as_ref().map_or(NO_TEXT, |subject| phrases[subject])]);
        }
        let messages = if bitmap == 0 { Vec::new() } else { [varints(&[bitmap]), varints(&numbers)].concat() };
        parts.append(Part::Sites, &[messages.len() as u32]);
        parts.bytes[Part::Sites as usize].extend(messages);
        for Described { site, frames, .. } in run {
            let (scope, line) = frames.iter().rev().fold((0, 0), |(caller, call_line), (method, line)| {
                let scope = *scopes.entry((methods[method], caller, call_line)).or_insert_with(|| {
                    let scope = parts.end(Part::Scopes);
                    let record: &[u32] =
                        if caller == 0 { &[methods[method], 0] } else { &[methods[method], scope - caller, call_line] };
                    parts.append(Part::Scopes, record);
                    scope
                });
                (scope, line - first_lines[method])
            });
            let mut record = vec![(site.offset - offset) << 1 | u32::from(scope != last_scope)];
            record.extend((scope != last_scope).then(|| zigzag(scope as i32 - last_scope as i32)));
            record.push(line << 2 | u32::from(!site.roots.is_empty()) << 1 | u32::from(site.handler.is_some()));
            record.extend((!site.roots.is_empty()).then(|| parts.roots(&site.roots)));
            if let Some(handler) = site.handler {
                record.extend([zigzag(handler.landing as i32 - site.offset as i32), handler.frame_size]);
            }
            parts.append(Part::Sites, &record);
            (offset, last_scope) = (site.offset, scope);
        }
    }
    parts.finish()
}

#[cfg(test)]
mod tests {
    use rimage_abi::sites::{Handler, Tables, Text};

    use super::*;

    fn names(method: u32) -> Names {
        let class = ["Main", "java.util.Map$Entry", "é.Ü"][method as usize % 3].to_owned();
        let file =
            [None, Some("Map.java"), Some("Other.kt"), Some("Main.java")][method as usize % 4].map(str::to_owned);
        Names {
            class,
            method: format!("m{method}"),
            file,
            module: method.is_multiple_of(2).then(|| "java.base".to_owned()),
            descriptor: Some(format!("({})V", "I".repeat(method as usize))),
        }
    }

    /// A third of the sites have a message, and half of those messages have a subject.
    fn message(offset: u32) -> Option<NullMessage> {
        let name = Phrase::Text(format!("f{}", offset % 50));
        let subject = Phrase::Filled("\0.\0", vec![Phrase::Text("this".into()), name.clone()]);
        let action = Phrase::Filled("read \0!", vec![name]);
        offset.is_multiple_of(3).then(|| NullMessage { action, subject: offset.is_multiple_of(2).then_some(subject) })
    }

    #[test]
    fn the_runtime_reads_back_what_was_written() {
        let mut state = 1u64;
        let mut random = |bound: u32| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as u32 % bound
        };
        let (mut offset, mut written) = (0, Vec::new());
        for _ in 0..1000 {
            offset += 2 + random(300);
            let roots = (1..random(60)).rev().filter(|_| random(9) == 0).map(|slot| slot * SLOT_SIZE).collect();
            let handler = (random(4) == 0).then(|| Handler { landing: random(200_000), frame_size: random(40) * 16 });
            let frames: Frames<u32> = (0..random(4)).map(|_| (random(40), random(3) * random(30_000))).collect();
            written.push((Site { offset, roots, handler, position: None, is_fault: true }, frames));
        }
        let described = written.iter().map(|(site, frames)| Described {
            site,
            frames: frames.clone(),
            message: message(site.offset),
        });
        let bytes = encode(&described.collect::<Vec<_>>(), names);

        let tables = Tables::new(&bytes);
        let text = |text: Text| String::from_utf8(text.concat()).unwrap();
        for (site, frames) in &written {
            let read = tables.site(site.offset);
            let (name, mut message) = (site.offset % 50, Vec::new());
            tables.null_message(&read.unwrap(), &mut |text| message.extend(text));
            let expected = match site.offset % 6 {
                0 => format!("read f{name}! because \"this.f{name}\" is null"),
                3 => format!("read f{name}!"),
                _ => String::new(),
            };
            assert_eq!(str::from_utf8(&message), Ok(&*expected));
            let mut roots = Vec::new();
            read.inspect(|read| tables.roots(read, |distance| roots.push(distance)));
            assert_eq!(roots, site.roots);
            assert_eq!(read.and_then(|read| read.handler), site.handler);
            let positions = std::iter::successors(read.and_then(|read| read.position), |at| tables.caller(at.scope));
            let sources = positions.map(|at| (at, tables.source(at))).map(|(at, it)| {
                (
                    Names {
                        class: text(it.class),
                        method: text(it.method),
                        file: it.file.map(text),
                        module: it.module.map(text),
                        descriptor: Some(text([tables.descriptor(at), &[]])),
                    },
                    it.line,
                )
            });
            assert_eq!(
                sources.collect::<Vec<_>>(),
                frames.iter().map(|&(it, line)| (names(it), line)).collect::<Vec<_>>()
            );
            assert!(tables.site(site.offset + 1).is_none());
        }
        assert!(tables.site(0).is_none());
    }
}
