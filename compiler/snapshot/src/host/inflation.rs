//! `java.util.zip.Inflater`, so that a chosen initializer can read compressed files.

use flate2::{Decompress, FlushDecompress, Status};
use rimage_ir::Const;

use super::{long, number};
use crate::Snapshot;
use crate::hooks::Hook;
use crate::transaction::{Outcome, defer};

/// A step's result holds 28 bits each of the bytes read and written, and above those its flags. See `Zip.java`.
const COUNT_BITS: u32 = 28;
const FINISHED: i64 = 1 << 56;

pub struct Inflater {
    stream: Decompress,
    has_header: bool,
}

fn inflater(snapshot: &mut Snapshot, handle: Const) -> Outcome<&mut Inflater> {
    snapshot.host.inflaters.get_mut(&number(handle)).map_or_else(|| defer("it uses an inflater that has ended"), Ok)
}

pub fn hook(symbol: &str) -> Option<Hook> {
    Some(match symbol {
        // The handle is an address, so that an inflater which survives is refused as native memory is.
        "rt_inflater_new" => |snapshot, universe, args| {
            let (handle, has_header) = (snapshot.allocate_block(universe, 1)?, args[0].is_zero());
            let inflater = Inflater { stream: Decompress::new(has_header), has_header };
            snapshot.host.inflaters.insert(handle.map_or(0, number), inflater);
            Ok(handle)
        },
        "rt_inflater_free" => |snapshot, _, args| {
            snapshot.host.inflaters.remove(&number(args[0]));
            Ok(None)
        },
        "rt_inflater_reset" => |snapshot, _, args| {
            let Inflater { stream, has_header } = inflater(snapshot, args[0])?;
            stream.reset(*has_header);
            Ok(None)
        },
        "rt_inflate" => |snapshot, _, args| {
            let size = |length: Const| number(length).min((1 << COUNT_BITS) - 1);
            let input = snapshot.range(args[1], args[2], size(args[3]))?.to_vec();
            let mut output = vec![0; size(args[6]) as usize];
            let stream = &mut inflater(snapshot, args[0])?.stream;
            let before = (stream.total_in(), stream.total_out());
            let status = (stream.decompress(&input, &mut output, FlushDecompress::Sync))
                .or_else(|error| defer(format!("it cannot inflate its data: {error}")))?;
            let (read, written) = ((stream.total_in() - before.0) as i64, (stream.total_out() - before.1) as i64);
            snapshot.range(args[4], args[5], written)?.copy_from_slice(&output[..written as usize]);
            long(read | written << COUNT_BITS | if status == Status::StreamEnd { FINISHED } else { 0 })
        },
        _ => return None,
    })
}
