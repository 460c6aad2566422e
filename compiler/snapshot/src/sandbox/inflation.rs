//! Implements `java.util.zip.Inflater`, so that a chosen initializer can read compressed files.

use flate2::{Decompress, FlushDecompress, Status};
use rimage_eval::{Call, Outcome, abort};
use rimage_ir::Const;
use rustc_hash::FxHashMap;

/// The result of `rt_inflate` packs the bytes read, the bytes written, and flags, as `Zip.java` expects.
const COUNT_BITS: u32 = 28;
const FINISHED: i64 = 1 << 56;

/// Each open stream by its handle, and whether it has a zlib header.
#[derive(Default)]
pub struct Inflaters(FxHashMap<i64, (Decompress, bool)>);

impl Inflaters {
    pub fn import(&mut self, call: &mut Call, symbol: &str) -> Outcome<Const> {
        match (symbol, self.0.get_mut(&call.number(0))) {
            ("rt_inflater_new", _) => {
                // The handle is a native address, so that the leak checks refuse an inflater that survives.
                let (handle, has_header) = (call.vm.new_block(call.universe, 1, call.creator)?, call.args[0].is_zero());
                self.0.insert(handle, (Decompress::new(has_header), has_header));
                return Ok(Const::Long(handle));
            }
            ("rt_inflater_free", _) => _ = self.0.remove(&call.number(0)),
            ("rt_inflater_reset", Some((stream, has_header))) => stream.reset(*has_header),
            ("rt_inflate", Some((stream, _))) => return inflate(call, stream),
            ("rt_inflater_reset" | "rt_inflate", None) => return abort("it uses an inflater that has ended"),
            _ => return call.unsupported(),
        }
        Ok(Const::Null)
    }
}

fn inflate(call: &mut Call, stream: &mut Decompress) -> Outcome<Const> {
    let [input_size, output_size] = [3, 6].map(|index| call.number(index).min((1 << COUNT_BITS) - 1));
    let input = call.vm.bytes_mut(call.args[1], call.args[2], input_size)?.to_vec();
    let (mut output, before) = (vec![0; output_size as usize], (stream.total_in(), stream.total_out()));
    let status = (stream.decompress(&input, &mut output, FlushDecompress::Sync))
        .or_else(|error| abort(format!("it cannot inflate its data: {error}")))?;
    let (read, written) = ((stream.total_in() - before.0) as i64, (stream.total_out() - before.1) as i64);
    call.vm.bytes_mut(call.args[4], call.args[5], written)?.copy_from_slice(&output[..written as usize]);
    Ok(Const::Long(read | written << COUNT_BITS | if status == Status::StreamEnd { FINISHED } else { 0 }))
}
