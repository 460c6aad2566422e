//! The build machine, as a chosen initializer sees it: the runtime's imports, answered by the builder.
//!
//! Nothing here changes the machine. Files are only read, and output is kept until the initializer has committed.

mod files;
mod inflation;

use std::io::Read;
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs};

use cranelift_entity::EntityRef;
use rimage_ir::{Const, ObjId};
use rimage_universe::Universe;
use rimage_universe::well_known::class;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Snapshot;
use crate::hooks::{Answer, Hook, text};
use crate::policy::Trust;
use crate::transaction::{Outcome, defer};

/// A block of native memory is an array of bytes. Its address is this bit, the array's index, and 32 bits of offset.
const ADDRESS_TAG: i64 = 1 << 62;
/// Far enough into the array that the address is aligned as `malloc`'s are.
const BLOCK_START: u32 = 16;
/// How far a probe's clock is set back, in nanoseconds. Every unit of it differs.
const PROBE_SHIFT: i64 = 90_061_001_001_001;
/// A run's `System.nanoTime` counts from its machine's start. The builder's starts an hour earlier, so it never goes back.
const NANO_TIME_ORIGIN: i64 = -3_600_000_000_000;
/// The size of the heap for a feature, and the limit on direct buffers.
const MEMORY: i64 = 1 << 30;
/// Of a whole environment, shorter values are too common to be told from other text.
const MIN_UNNAMED_VALUE: usize = 8;

/// Something of the builder's user that an initializer has been told.
#[derive(Clone)]
pub struct Disclosure {
    /// A property or a variable.
    pub name: String,
    pub value: String,
}

#[derive(Default)]
pub struct Host {
    is_probe: bool,
    /// Whether the clock or entropy has been read.
    pub has_drawn: bool,
    pub disclosed: Vec<Disclosure>,
    pub output: Vec<u8>,
    pub started: Vec<ObjId>,
    pub requests: Vec<crate::Request>,
    pub blocks: FxHashSet<ObjId>,
    pub files: files::Files,
    inflaters: FxHashMap<i64, inflation::Inflater>,
}

impl Host {
    pub fn new(is_probe: bool) -> Host {
        Host { is_probe, ..Host::default() }
    }

    fn disclose(&mut self, name: &str, value: &str) {
        if !self.disclosed.iter().any(|known| known.name == name) {
            self.disclosed.push(Disclosure { name: name.into(), value: value.into() });
        }
    }

    fn clock(&mut self, now: i64) -> Answer {
        self.has_drawn = true;
        long(now - if self.is_probe { PROBE_SHIFT } else { 0 })
    }
}

/// The default of a property that a JVM takes from its machine.
pub fn user_property(key: &str) -> Option<String> {
    match key {
        "user.home" => Some(env::home_dir()?.display().to_string()),
        "user.dir" => Some(env::current_dir().ok()?.display().to_string()),
        "user.name" => Some(uzers::get_current_username()?.display().to_string()),
        "user.language" => Some("en".into()),
        "java.io.tmpdir" => Some("/tmp".into()),
        "java.library.path" | "sun.java.command" => Some(String::new()),
        _ => None,
    }
}

fn int(value: impl Into<i32>) -> Answer {
    Ok(Some(Const::Int(value.into())))
}

fn long(value: i64) -> Answer {
    Ok(Some(Const::Long(value)))
}

fn number(value: Const) -> i64 {
    match value {
        Const::Int(value) => value.into(),
        Const::Long(value) => value,
        _ => panic!("an import takes a number here, not {value:?}"),
    }
}

/// What an import of the runtime does for a chosen initializer.
pub fn import_hook(symbol: &str) -> Option<Hook> {
    Some(match symbol {
        "rt_nano_time" => |snapshot, universe, _| {
            static FIRST_READING: LazyLock<Instant> = LazyLock::new(Instant::now);
            snapshot.check_not_timing(universe)?;
            snapshot.host.clock(NANO_TIME_ORIGIN + FIRST_READING.elapsed().as_nanos() as i64)
        },
        "rt_wall_clock_nanos" => |snapshot, _, _| {
            let seconds = env::var("SOURCE_DATE_EPOCH").ok().and_then(|text| text.parse::<i64>().ok());
            let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as i64;
            snapshot.host.clock(seconds.and_then(|seconds| seconds.checked_mul(1_000_000_000)).unwrap_or_else(now))
        },
        "rt_random" => |snapshot, _, args| {
            snapshot.host.has_drawn = true;
            let bytes = snapshot.native_bytes(args[0], number(args[1]))?;
            int(if fs::File::open("/dev/urandom").and_then(|mut it| it.read_exact(bytes)).is_ok() { 0 } else { -1 })
        },
        "rt_park" => |_, _, args| {
            let Ok(nanoseconds) = u64::try_from(number(args[1])) else { return defer("it waits for another thread") };
            std::thread::sleep(Duration::from_nanos(nanoseconds));
            Ok(None)
        },
        "rt_processor_count" => |snapshot, universe, _| snapshot.check_not_counting(universe).and(int(1)),
        "rt_given_processor_count" => |_, _, _| int(0),
        "rt_kernel_thread_id" => |_, _, _| int(1),
        "rt_page_size" => |snapshot, _, _| int(snapshot.machine.page_size.cast_signed()),
        "rt_max_memory" => |snapshot, _, _| snapshot.check_not_measuring("maxMemory").and(long(MEMORY)),
        "rt_total_memory" => |snapshot, _, _| snapshot.check_not_measuring("totalMemory").and(long(MEMORY)),
        "rt_free_memory" => |snapshot, _, _| snapshot.check_not_measuring("freeMemory").and(long(MEMORY)),
        "rt_given_direct_memory" => |_, _, _| long(MEMORY),
        "rt_collect" | "rt_free" | "rt_on_full_heap" | "rt_yield" => |_, _, _| Ok(None),
        "rt_allocate" => |snapshot, universe, args| snapshot.allocate_block(universe, number(args[0])),
        "rt_reallocate" => |snapshot, universe, args| {
            let fresh = snapshot.allocate_block(universe, number(args[1]))?;
            if let (Some((old, _)), Some(to)) = (snapshot.native_place(args[0]), fresh) {
                let kept = i64::from(snapshot.heap[old].size - BLOCK_START).min(number(args[1]));
                let bytes = snapshot.native_bytes(args[0], kept)?.to_vec();
                snapshot.native_bytes(to, kept)?.copy_from_slice(&bytes);
            }
            Ok(fresh)
        },
        _ => return files::hook(symbol).or_else(|| inflation::hook(symbol)),
    })
}

fn variables(snapshot: &Snapshot) -> std::collections::BTreeMap<String, String> {
    let own = env::vars_os().map(|(name, value)| (name.display().to_string(), value.display().to_string()));
    own.chain(snapshot.properties.variables.clone()).collect()
}

/// The natives of `rimage.rt.Builder` that only a chosen initializer may call.
pub fn builder_hook(name: &str) -> Option<Hook> {
    Some(match name {
        "variable" => |snapshot, universe, args| {
            let name = text(snapshot, universe, args[0])?;
            let value = variables(snapshot).remove(&name);
            value.iter().for_each(|value| snapshot.host.disclose(&name, value));
            value.map_or(Ok(Some(Const::Null)), |value| snapshot.fresh_text(universe, &value).map(Some))
        },
        "environment" => |snapshot, universe, _| {
            let mut texts = Vec::new();
            for (name, value) in variables(snapshot) {
                if value.len() >= MIN_UNNAMED_VALUE {
                    snapshot.host.disclose(&name, &value);
                }
                texts.extend([snapshot.fresh_text(universe, &name)?, snapshot.fresh_text(universe, &value)?]);
            }
            Ok(Some(snapshot.new_array(universe, class!(String), texts)))
        },
        "properties" => |snapshot, universe, _| {
            let given = snapshot.properties.values.clone().into_iter();
            let texts = given.flat_map(|(key, value)| [key, value]).map(|text| snapshot.fresh_text(universe, &text));
            let texts = texts.collect::<Outcome<Vec<_>>>()?;
            Ok(Some(snapshot.new_array(universe, class!(String), texts)))
        },
        "noteStart" => |snapshot, _, args| {
            snapshot.host.started.extend(args[0].object());
            Ok(None)
        },
        "frames" => |snapshot, universe, _| {
            let mut texts = Vec::new();
            let mut positions = snapshot.positions();
            positions.retain(|position| crate::sites::is_shown(universe, position.0));
            for (method, line) in positions {
                let (owner, name) = (universe[method].owner, universe[method].name.to_string());
                let file = universe[owner].source_file.as_deref().map(str::to_owned);
                let parts = [Some(universe.java_name(owner)), Some(name), file, Some(line.to_string())];
                texts.extend(parts.map(|part| snapshot.optional_text(universe, part.as_deref())));
            }
            Ok(Some(snapshot.new_array(universe, class!(String), texts)))
        },
        _ => return None,
    })
}

impl Snapshot {
    /// A property for a chosen initializer.
    pub(crate) fn chosen_property(&mut self, universe: &mut Universe, key: String) -> Answer {
        if key == "org.graalvm.nativeimage.imagecode" {
            return Ok(Some(self.optional_text(universe, Some("buildtime"))));
        }
        let given = self.properties.values.get(&key).cloned();
        let home = (key == "java.home").then(|| universe.class_path().jdk().home().display().to_string());
        let of_machine = home.or_else(|| user_property(&key)).filter(|_| given.is_none());
        let is_private = ["java.home", "user.home", "user.dir", "user.name"].contains(&&*key);
        if let Some(value) = of_machine.as_ref().filter(|_| is_private) {
            self.host.disclose(&key, value);
        } else {
            self.note_property(universe, key);
        }
        given.or(of_machine).map_or(Ok(Some(Const::Null)), |value| self.fresh_text(universe, &value).map(Some))
    }

    /// A string that counts as made by the running code, and so is searched for leaks.
    fn fresh_text(&mut self, universe: &Universe, text: &str) -> Outcome<Const> {
        self.spend(text.len() as u64)?;
        let string = self.new_string(universe, &text.encode_utf16().collect::<Vec<u16>>());
        self.named_field(universe, string, "value").object().into_iter().for_each(|bytes| _ = self.adopt(bytes));
        Ok(self.adopt(string))
    }

    fn allocate_block(&mut self, universe: &mut Universe, size: i64) -> Answer {
        let Some(length) = i32::try_from(size).ok().and_then(|size| size.checked_add(BLOCK_START as i32)) else {
            return long(0);
        };
        let class = universe.load("[B").expect("primitive arrays exist");
        let block = self.allocate_array(universe, class, length as u32)?.object().expect("it is an array");
        self.host.blocks.insert(block);
        long(ADDRESS_TAG | (block.index() as i64) << 32 | i64::from(BLOCK_START))
    }

    /// The block that an address points into, and the offset.
    pub(crate) fn native_place(&self, address: Const) -> Option<(ObjId, u32)> {
        let Const::Long(address) = address else { return None };
        let is_tagged = address >> 62 == 1 && self.transaction.trust == Trust::Chosen;
        let block = ObjId::new(((address & !ADDRESS_TAG) >> 32) as usize & 0x3fff_ffff);
        (is_tagged && self.host.blocks.contains(&block)).then_some((block, address as u32))
    }

    pub(crate) fn is_native_address(&self, value: Const) -> bool {
        self.native_place(value).is_some_and(|(block, offset)| offset <= self.heap[block].size)
    }

    fn native_bytes(&mut self, address: Const, size: i64) -> Outcome<&mut [u8]> {
        self.range(Const::Null, address, size)
    }

    /// The bytes that an `Unsafe` base and offset name.
    fn range(&mut self, base: Const, offset: Const, size: i64) -> Outcome<&mut [u8]> {
        let size = u32::try_from(size).or_else(|_| defer("it reaches outside an object"))?;
        if size == 0 {
            return Ok(&mut []);
        }
        let (object, offset) = self.writable(base, offset, size)?;
        Ok(self.heap.bytes_mut(object, offset, size))
    }
}
