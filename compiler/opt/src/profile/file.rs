//! Reads profile files, whose format `docs/reference/performance.md` describes.

use cranelift_entity::EntityRef;
use rimage_ir::Function;
use rimage_universe::Universe;
use rustc_hash::FxHashMap;

use super::virtual_calls;

pub const FORMAT: &str = "rimage-profile";
pub const VERSION: &str = "1";

/// Identifies a method in a profile. The fingerprint changes when the method's control flow does.
#[derive(PartialEq, Eq, Hash)]
pub struct Key {
    pub name: String,
    pub fingerprint: u32,
}

impl Key {
    pub fn of(universe: &Universe, body: &Function) -> Key {
        let method = &universe[body.method];
        let name = format!("{}.{}{}", universe[method.owner].name, method.name, method.descriptor);
        let edges = body.blocks.iter().flat_map(|(from, data)| data.terminator.successors().into_iter().chain([from]));
        let blocks = edges.chain(virtual_calls(body).into_iter().map(|call| call.0));
        let fingerprint = blocks.fold(0u32, |sum, block| (sum ^ block.index() as u32).wrapping_mul(0x0100_0193) ^ 1);
        Key { name: name.escape_default().to_string(), fingerprint }
    }
}

#[derive(Default)]
pub struct Counts {
    /// How often each block ran. The list is never empty.
    pub blocks: Vec<u64>,
    /// For each virtual call, the counts of its most common receivers, by class name.
    pub calls: Vec<FxHashMap<String, u64>>,
}

impl Counts {
    fn add(&mut self, other: Counts) {
        self.blocks.resize(other.blocks.len(), 0);
        self.calls.resize(other.calls.len(), FxHashMap::default());
        self.blocks.iter_mut().zip(other.blocks).for_each(|(sum, count)| *sum = sum.saturating_add(count));
        for (sums, receivers) in self.calls.iter_mut().zip(other.calls) {
            for (class, count) in receivers {
                let sum = sums.entry(class).or_default();
                *sum = sum.saturating_add(count);
            }
        }
    }
}

#[derive(Default)]
pub struct Profile {
    pub(super) methods: FxHashMap<Key, Counts>,
}

impl Profile {
    /// Adds the counts of one file. An error names the line.
    pub fn add(&mut self, text: &str) -> Result<(), String> {
        let lines = text.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let mut lines = lines.map(|(line, number)| (line.trim_end().split('\t').collect::<Vec<&str>>(), number));
        match lines.next().unwrap_or_default().0[..] {
            [FORMAT, VERSION] => {}
            [FORMAT, version] => return Err(format!("it has version {version}, and this rimage reads {VERSION}")),
            _ => return Err("it is not a profile of rimage's".into()),
        }
        let mut current: Option<(Key, Counts)> = None;
        for (fields, number) in lines {
            let malformed = || format!("line {number} is malformed");
            let count = |field: &&str| field.parse::<u64>().map_err(|_| malformed());
            if let ["method" | "end", ..] = fields[..]
                && let Some((key, counts)) = current.take()
            {
                self.methods.entry(key).or_default().add(counts);
            }
            match (&fields[..], &mut current) {
                (["end"], _) => return Ok(()),
                (["method", name, fingerprint, blocks @ ..], _) if !blocks.is_empty() => {
                    let fingerprint = u32::from_str_radix(fingerprint, 16).map_err(|_| malformed())?;
                    let blocks = blocks.iter().map(count).collect::<Result<_, _>>()?;
                    current = Some((Key { name: (*name).into(), fingerprint }, Counts { blocks, calls: Vec::new() }));
                }
                (["call", receivers @ ..], Some((_, counts))) if receivers.len().is_multiple_of(2) => {
                    let receiver = |pair: &[&str]| Ok((pair[0].to_owned(), count(&pair[1])?));
                    counts.calls.push(receivers.chunks(2).map(receiver).collect::<Result<_, String>>()?);
                }
                _ => return Err(malformed()),
            }
        }
        Err("it is cut short".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "rimage-profile\t1\nmethod\tA.b()V\t1f\t3\t0\ncall\tC\t2\tD\t1\ncall\nend\n";

    #[test]
    fn profiles_add_up_however_they_were_saved() {
        let mut profile = Profile::default();
        profile.add(TEXT).unwrap();
        profile.add(&format!("\u{feff}{}", TEXT.replace('\n', "\r\n\r\n"))).unwrap();
        let counts = &profile.methods[&Key { name: "A.b()V".into(), fingerprint: 31 }];
        assert_eq!((&counts.blocks[..], counts.calls[0]["C"], counts.calls.len()), (&[6, 0][..], 4, 2));
    }

    #[test]
    fn a_damaged_profile_is_refused_with_the_cause() {
        let error = |text: &str| Profile::default().add(text).unwrap_err();
        assert_eq!(error("{\"version\": \"1.0.0\"}"), "it is not a profile of rimage's");
        assert_eq!(error(&TEXT.replace("profile\t1", "profile\t2")), "it has version 2, and this rimage reads 1");
        assert_eq!(error(&TEXT.replace("\t3", "\t-3")), "line 2 is malformed");
        (0..TEXT.len() - 1).for_each(|length| drop(error(&TEXT[..length])));
    }
}
