//! `Inflater`, `Deflater` and the checksums.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};
use rustc_hash::FxHashMap;
use zlib_rs::{
    Deflate, DeflateConfig, DeflateFlush, Inflate, InflateError, InflateFlush, Status, Strategy, adler32, crc32,
};

use super::{Arguments, Native};
use crate::interpreter::InterpreterRuntime;
use crate::memory::Address;
use crate::runtime::Thread;
use crate::threads::JavaResult;

const WINDOW_BITS: u8 = 15;
/// One call works on no more than this, however large the buffers that it is offered.
const MAX_STEP_BYTES: u64 = 1 << 18;

/// By the numbers that the library holds in place of addresses.
pub(super) type Streams = BTreeMap<u64, Stream>;
/// Only a stream that has begun and not finished has one.
pub(super) type Coders = RefCell<FxHashMap<u64, Coder>>;

#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
pub(super) struct Stream {
    has_header: bool,
    /// The level and the strategy, for deflating.
    deflation: Option<(i32, i32)>,
    /// Of the plain bytes so far, or of the dictionary that is needed.
    adler: u32,
    is_finished: bool,
}

pub(super) enum Coder {
    Inflating(Inflate),
    Deflating(Deflate),
}

#[derive(Default)]
struct Progress {
    read: u64,
    written: u64,
    is_finished: bool,
    needs_dictionary: bool,
}

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("CRC32" | "Adler32", "update" | "updateBytes" | "updateByteBuffer") => update_checksum,
        ("Inflater", "init") => |thread, arguments| Ok(begin(thread, !arguments.flag(0), None)),
        ("Deflater", "init") => {
            |thread, arguments| Ok(begin(thread, !arguments.flag(2), Some((arguments.int(0), arguments.int(1)))))
        }
        ("Inflater" | "Deflater", "reset" | "end") => |thread, arguments| {
            let (natives, number) = (&thread.vm.natives, arguments.bits(0));
            natives.coders.borrow_mut().remove(&number);
            let stream = natives.streams.edit().remove(&number).filter(|_| arguments.method.name == "reset");
            natives
                .streams
                .edit()
                .extend(stream.map(|stream| (number, Stream { adler: 1, is_finished: false, ..stream })));
            Ok(0)
        },
        ("Inflater" | "Deflater", "getAdler") => {
            |thread, arguments| Ok(stream(thread, arguments.bits(0))?.adler.into())
        }
        ("Inflater" | "Deflater", "setDictionary" | "setDictionaryBuffer") => set_dictionary,
        ("Inflater", "inflateBytes") | ("Deflater", "deflateBytes") => step_by_fields,
        ("Inflater" | "Deflater", name) if name.starts_with("inflate") || name.starts_with("deflate") => {
            step_by_arguments
        }
        _ => return None,
    })
}

fn update_checksum(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let bytes = match arguments.method.name.trim_end_matches('0') {
        "update" => vec![arguments.int(1) as u8],
        "updateBytes" => arguments.bytes(1)?,
        _ => thread.read_native(arguments.bits(1) + arguments.int(2) as u64, arguments.int(3) as u64).into(),
    };
    thread.spend_on_bytes(bytes.len() as u64);
    let is_crc = thread.metaspace().klass(arguments.method.holder).simple_name == "CRC32";
    Ok(if is_crc { crc32::crc32 } else { adler32::adler32 }(arguments.int(0) as u32, &bytes).into())
}

fn begin(thread: Thread, has_header: bool, deflation: Option<(i32, i32)>) -> u64 {
    let mut streams = thread.vm.natives.streams.edit();
    let number = streams.last_key_value().map_or(1, |(last, _)| last + 1);
    streams.insert(number, Stream { has_header, deflation, adler: 1, is_finished: false });
    number
}

fn stream(thread: Thread, number: u64) -> JavaResult<Stream> {
    let stream = thread.vm.natives.streams.get().get(&number).copied();
    stream.ok_or_else(|| thread.throw("java/lang/IllegalStateException", "the stream has been closed"))
}

impl Stream {
    fn new_coder(self) -> Coder {
        let Some((level, strategy)) = self.deflation else {
            return Coder::Inflating(Inflate::new(self.has_header, WINDOW_BITS));
        };
        let window_bits = if self.has_header { 1 } else { -1 } * i32::from(WINDOW_BITS);
        let strategy = Strategy::try_from(strategy).unwrap_or_default();
        Coder::Deflating(Deflate::new_with_config(DeflateConfig {
            level: level.clamp(-1, 9),
            window_bits,
            strategy,
            ..DeflateConfig::default()
        }))
    }
}

fn set_dictionary(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (number, natives) = (arguments.bits(0), &thread.vm.natives);
    let (stream, dictionary) = (stream(thread, number)?, thread.memory().read_bytes(buffer(arguments, &mut 1)?));
    let is_taken = match natives.coders.borrow_mut().entry(number).or_insert_with(|| stream.new_coder()) {
        Coder::Inflating(inflate) => inflate.set_dictionary(&dictionary).is_ok(),
        Coder::Deflating(deflate) => deflate.set_dictionary(&dictionary).is_ok(),
    };
    natives.streams.edit().insert(number, Stream { adler: 1, ..stream });
    if is_taken { Ok(0) } else { Err(thread.throw("java/lang/IllegalArgumentException", "")) }
}

/// An array with an offset and a length, or an address with a length. `next` moves past it.
fn buffer(arguments: Arguments, next: &mut usize) -> JavaResult<Range<Address>> {
    let (first, is_array) = (*next, arguments.method.arguments[*next] == hotglass_classfile::Kind::Reference);
    *next += if is_array { 3 } else { 2 };
    if is_array {
        arguments.byte_range(first)
    } else {
        Ok(arguments.thread.native_range(arguments.bits(first), arguments.int(first + 1) as u64))
    }
}

/// From JDK 11 on.
fn step_by_arguments(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let mut next = 2;
    let (input, output) = (buffer(arguments, &mut next)?, buffer(arguments, &mut next)?);
    let (flush, parameters) =
        if next < arguments.count() { (arguments.int(next), arguments.int(next + 1)) } else { (0, 0) };
    let deflation = (parameters & 1 != 0).then_some((parameters >> 3, parameters >> 1 & 3));
    let progress = step(thread, arguments.bits(1), input, output, flush, deflation)?;
    Ok(progress.read
        | progress.written << 31
        | u64::from(progress.is_finished) << 62
        | u64::from(progress.needs_dictionary) << 63)
}

/// JDK 8 has the input and the state in the receiver.
fn step_by_fields(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    const FINISH: i32 = 4;
    let [offset, length, finishes, has_changed, level, strategy] =
        ["off", "len", "finish", "setParams", "level", "strategy"]
            .map(|field| arguments.nullable(0).map_or(0, |it| thread.get(it, field) as i32));
    let (input, output) =
        (arguments.part_of(thread.non_null(arguments.get(0, "buf")?)?, offset, length)?, arguments.byte_range(2)?);
    let flush = if finishes != 0 {
        FINISH
    } else if arguments.count() > 5 {
        arguments.int(5)
    } else {
        0
    };
    let progress =
        step(thread, arguments.bits(1), input, output, flush, (has_changed != 0).then_some((level, strategy)))?;
    let fields = [
        ("off", offset as u64 + progress.read),
        ("len", length as u64 - progress.read),
        ("finished", progress.is_finished.into()),
        ("needDict", progress.needs_dictionary.into()),
        ("setParams", 0),
    ];
    fields.into_iter().try_for_each(|(field, value)| arguments.set(0, field, value).map(drop)).and(Ok(progress.written))
}

/// A new level or strategy counts from the next stream on, unless this one has not begun.
fn step(
    thread: Thread,
    number: u64,
    input: Range<Address>,
    output: Range<Address>,
    flush: i32,
    deflation: Option<(i32, i32)>,
) -> JavaResult<Progress> {
    let (natives, memory, mut stream) = (&thread.vm.natives, thread.memory(), stream(thread, number)?);
    stream.deflation = deflation.or(stream.deflation);
    let mut progress = Progress { is_finished: stream.is_finished, ..Progress::default() };
    let mut coder = natives.coders.borrow_mut().remove(&number);
    while !progress.is_finished && !progress.needs_dictionary {
        let (from, to) = (input.start + progress.read, output.start + progress.written);
        let source = memory.read_bytes(from..input.end.min(from + MAX_STEP_BYTES));
        let mut target = vec![0; (output.end - to).min(MAX_STEP_BYTES) as usize];
        let is_last_input = from + source.len() as u64 == input.end;
        let coder = coder.get_or_insert_with(|| stream.new_coder());
        let before = coder.totals();
        let status = coder.run(&source, &mut target, if is_last_input { flush } else { 0 });
        let [read, written] = [0, 1].map(|end| (coder.totals()[end] - before[end]) as usize);
        memory.write_bytes(to, &target[..written]);
        stream.adler = adler32::adler32(
            stream.adler,
            if stream.deflation.is_some() { &source[..read] } else { &target[..written] },
        );
        (progress.read, progress.written) = (progress.read + read as u64, progress.written + written as u64);
        match status {
            Ok(status) => progress.is_finished = status == Status::StreamEnd,
            Err(Stop::NeedsDictionary(id)) => (stream.adler, progress.needs_dictionary) = (id, true),
            Err(Stop::Broken(message)) => return Err(thread.throw("java/util/zip/DataFormatException", message)),
        }
        if to + written as u64 == output.end || is_last_input && written < target.len() {
            break;
        }
    }
    natives.coders.borrow_mut().extend(coder.filter(|_| !progress.is_finished).map(|coder| (number, coder)));
    natives.streams.edit().insert(number, Stream { is_finished: progress.is_finished, ..stream });
    thread.spend_on_bytes(progress.read + progress.written);
    Ok(progress)
}

enum Stop {
    NeedsDictionary(u32),
    Broken(&'static str),
}

impl Coder {
    fn totals(&self) -> [u64; 2] {
        match self {
            Self::Inflating(inflate) => [inflate.total_in(), inflate.total_out()],
            Self::Deflating(deflate) => [deflate.total_in(), deflate.total_out()],
        }
    }

    /// `flush` is zlib's number.
    fn run(&mut self, source: &[u8], target: &mut [u8], flush: i32) -> Result<Status, Stop> {
        match self {
            Self::Inflating(inflate) => {
                inflate.decompress(source, target, InflateFlush::SyncFlush).map_err(|error| match error {
                    InflateError::NeedDict { dict_id } => Stop::NeedsDictionary(dict_id),
                    error => Stop::Broken(inflate.error_message().unwrap_or(error.as_str())),
                })
            }
            Self::Deflating(deflate) => deflate
                .compress(source, target, DeflateFlush::try_from(flush).unwrap_or_default())
                .map_err(|error| Stop::Broken(error.as_str())),
        }
    }
}
