//! The natives of `java.nio.file` and of file channels, which are close to Linux's own calls.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::file_system::{Errno, Mode, Target, normalize};
use super::io::{close, is_regular};
use super::native_memory::PAGE_SIZE;
use super::properties::{USER_ID, USER_NAME};
use super::{Arguments, Native, done, given, nothing};
use crate::memory::Address;
use crate::runtime::{Local, Thread};
use crate::threads::JavaResult;

/// What a channel's natives give for the end, and for what the system cannot do.
const END_OF_FILE: u64 = -1i64 as u64;
const UNSUPPORTED: u64 = -4i64 as u64;
/// The flags of `open`.
const ACCESS_MODE: i32 = 0o3;
const CREATE: i32 = 0o100;
const EXCLUSIVE: i32 = 0o200;
const TRUNCATE: i32 = 0o1000;
const APPEND: i32 = 0o2000;
/// The kinds of file in `st_mode`, with their usual permissions.
const FOLDER_MODE: u64 = 0o040_755;
const REGULAR_MODE: u64 = 0o100_644;
const DEVICE_MODE: u64 = 0o020_666;
const READ_WRITE_MAPPING: i32 = 1;

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    match class {
        "UnixNativeDispatcher" => find_system_call(name),
        "FileDispatcherImpl" | "UnixFileDispatcherImpl" | "FileChannelImpl" => find_for_channel(name),
        _ => Some(match (class, name) {
            ("UnixCopyFile", "transfer") | ("UnixFileSystem", "bufferedCopy") => {
                |thread, arguments| copy(thread, arguments.int(1), arguments.int(0))
            }
            ("LinuxNativeDispatcher", "directCopy") => {
                |thread, arguments| copy(thread, arguments.int(1), arguments.int(0))
            }
            ("IOUtil", "fdVal") => |_, arguments| arguments.get(0, "fd"),
            ("IOUtil", "setfdVal") => |_, arguments| arguments.set(0, "fd", arguments.bits(1)),
            ("IOUtil", "iovMax" | "fdLimit") => |_, _| Ok(1024),
            ("IOUtil", "writevMax") => |_, _| Ok(i32::MAX as u64),
            ("NativeThread", "current") => |thread, _| Ok(u64::from(thread.id.0) + 1),
            ("FileKey", "init") => |thread, arguments| {
                let inode = inode(
                    &thread.or_throw(thread.opened(arguments.get(arguments.first_parameter(), "fd")? as i32))?.path,
                );
                match arguments.method.is_static() {
                    true => {
                        thread.memory().write(
                            thread.memory().element(arguments.object(1)?, hotglass_classfile::BasicType::Long, 1),
                            inode,
                        );
                        Ok(0)
                    }
                    false => arguments.set(0, "st_ino", inode),
                }
            },
            (
                "NativeThread" | "LinuxNativeDispatcher",
                "init" | "signal" | "supportPendingSignals" | "posix_fadvise" | "flistxattr",
            ) => nothing,
            _ => return None,
        }),
    }
}

fn find_system_call(name: &str) -> Option<Native> {
    Some(match name {
        // It has none of the optional calls.
        "init" | "fchmodatNoFollowSupported" | "fchown" | "fchmod" | "flistxattr" => nothing,
        "getcwd" => |thread, _| bytes(thread, hotglass_classfile::Program::WORKING_FOLDER),
        "strerror" => |thread, arguments| {
            bytes(thread, &Errno::from_repr(arguments.int(0) as usize).unwrap_or(Errno::Invalid).to_string())
        },
        "getpwuid" | "getgrgid" => |thread, _| bytes(thread, USER_NAME),
        "open" => |thread, arguments| {
            let has = |flag: i32| arguments.int(1) & flag != 0;
            let mode = Mode {
                writes: has(ACCESS_MODE),
                appends: has(APPEND),
                creates: has(CREATE),
                must_create: has(EXCLUSIVE),
                truncates: has(TRUNCATE),
            };
            Ok(checked(thread, thread.open_file(&path(arguments, 0), mode))? as u64)
        },
        "opendir" => |thread, arguments| {
            let path = path(arguments, 0);
            Ok(checked(
                thread,
                thread.change_files(|files, mounts| {
                    files.list(mounts, &path).and_then(|_| files.open(mounts, &path, Mode::default()))
                }),
            )? as u64)
        },
        "readdir" => next_name,
        "close" | "closedir" => |thread, arguments| done(thread.change_files(|files, _| files.close(arguments.int(0)))),
        "read" => |thread, arguments| {
            checked(thread, read(thread, arguments.int(0), arguments.bits(1), arguments.int(2) as u64, None))
        },
        "write" => |thread, arguments| {
            checked(thread, write(thread, arguments.int(0), arguments.bits(1), arguments.int(2) as u64, None))
        },
        "stat" | "lstat" => |thread, arguments| {
            let path = path(arguments, 0);
            let found = thread.find_file(&path).map(|target| describe(arguments, &path, &target));
            status(arguments, found)
        },
        "fstat" => |thread, arguments| {
            done(checked(
                thread,
                thread.opened(arguments.int(0)).map(|file| describe(arguments, &file.path, &file.target)),
            )?)
        },
        "stat1" => |thread, arguments| Ok(thread.find_file(&path(arguments, 0)).map_or(0, |target| file_mode(&target))),
        "exists" => |thread, arguments| Ok(thread.find_file(&path(arguments, 0)).is_ok().into()),
        "access" | "chmod" | "chown" | "lchown" => {
            |thread, arguments| status(arguments, thread.find_file(&path(arguments, 0)))
        }
        "realpath" => |thread, arguments| {
            checked(thread, thread.find_file(&path(arguments, 0))).and_then(|_| bytes(thread, &path(arguments, 0)))
        },
        "readlink" => {
            |thread, arguments| checked(thread, thread.find_file(&path(arguments, 0)).and(Err(Errno::Invalid)))
        }
        "link" | "symlink" | "mknod" | "statvfs" | "fgetxattr" | "fsetxattr" => {
            |thread, _| checked(thread, Err(Errno::Unsupported))
        }
        "mkdir" => |thread, arguments| {
            status(arguments, thread.change_files(|files, mounts| files.make_folder(mounts, &path(arguments, 0))))
        },
        "unlink" | "rmdir" => |thread, arguments| {
            status(arguments, thread.change_files(|files, mounts| files.remove(mounts, &path(arguments, 0))))
        },
        "rename" => |thread, arguments| {
            status(
                arguments,
                thread.change_files(|files, mounts| files.rename(mounts, &path(arguments, 0), &path(arguments, 1))),
            )
        },
        "utimes" | "lutimes" => {
            |thread, arguments| status(arguments, thread.set_modified(path(arguments, 0), arguments.bits(2) / 1000))
        }
        "utimensat" => |thread, arguments| {
            status(arguments, thread.set_modified(path(arguments, 1), arguments.bits(3) / 1_000_000))
        },
        "futimes" | "futimens" => |thread, arguments| {
            let per_milli = if arguments.method.name.starts_with("futimens") { 1_000_000 } else { 1000 };
            status(
                arguments,
                thread
                    .opened(arguments.int(0))
                    .and_then(|file| thread.set_modified(file.path, arguments.bits(2) / per_milli)),
            )
        },
        _ => return None,
    })
}

fn find_for_channel(name: &str) -> Option<Native> {
    Some(match name {
        "initIDs" | "allocationGranularity" => |_, _| Ok(PAGE_SIZE),
        // No other process could hold a lock.
        "init" | "force" | "lock" | "release" | "preClose" | "isOther" | "canTransferToFromOverlappedMap" => nothing,
        "maxDirectTransferSize" => |_, _| Ok(i32::MAX as u64),
        "transferTo" | "transferFrom" => |_, _| Ok(UNSUPPORTED),
        "read" | "pread" => |thread, arguments| {
            let count = thread.or_throw(read(
                thread,
                descriptor(arguments)?,
                arguments.bits(1),
                arguments.int(2) as u64,
                position(arguments),
            ))?;
            Ok(if count == 0 { END_OF_FILE } else { count })
        },
        "write" | "pwrite" => |thread, arguments| {
            thread.or_throw(write(
                thread,
                descriptor(arguments)?,
                arguments.bits(1),
                arguments.int(2) as u64,
                position(arguments),
            ))
        },
        "readv" => {
            |_, arguments| each_buffer(arguments, read).map(|count| if count == 0 { END_OF_FILE } else { count })
        }
        "writev" => |_, arguments| each_buffer(arguments, write),
        "seek" => |thread, arguments| {
            let descriptor = descriptor(arguments)?;
            if arguments.long(1) >= 0 {
                thread.or_throw(thread.change_files(|files, _| files.seek(descriptor, arguments.bits(1))))?;
            }
            Ok(thread.or_throw(thread.opened(descriptor))?.position)
        },
        "size" => {
            |thread, arguments| Ok(thread.file_length(&thread.or_throw(thread.opened(descriptor(arguments)?))?.target))
        }
        "available" => |thread, arguments| thread.or_throw(thread.available(descriptor(arguments)?)),
        "truncate" => |thread, arguments| {
            let descriptor = descriptor(arguments)?;
            done(thread.or_throw(thread.change_files(|files, _| files.resize(descriptor, arguments.bits(1))))?)
        },
        "close" => |thread, arguments| close(thread, arguments.bits(0)),
        "closeIntFD" => |thread, arguments| done(thread.change_files(|files, _| files.close(arguments.int(0)))),
        "map" => map,
        "unmap" => |thread, arguments| done(thread.free_native(Address(arguments.bits(0)))),
        _ => return None,
    })
}

fn path(arguments: Arguments, number: usize) -> String {
    normalize(&arguments.thread.native_text(arguments.bits(number)))
}

fn descriptor(arguments: Arguments) -> JavaResult<i32> {
    Ok(arguments.get(0, "fd")? as i32)
}

fn position(arguments: Arguments) -> Option<u64> {
    (arguments.count() > 3).then(|| arguments.bits(3))
}

fn bytes(thread: Thread, text: &str) -> JavaResult<u64> {
    given(thread, thread.local_bytes(Some(text.as_bytes())))
}

fn checked<T>(thread: Thread, result: Result<T, Errno>) -> JavaResult<T> {
    result.or_else(|errno| {
        let exception = thread.construct("sun/nio/fs/UnixException", "(I)V", &[Local::int(errno as i32)])?;
        Err(thread.throw_object(thread.oop(exception)))
    })
}

/// Some calls give their error as a number, and the others throw it.
fn status<T>(arguments: Arguments, result: Result<T, Errno>) -> JavaResult<u64> {
    match result {
        Err(errno) if arguments.method.result.is_some() => Ok(errno as u64),
        result => done(checked(arguments.thread, result)?),
    }
}

fn inode(path: &str) -> u64 {
    FxBuildHasher.hash_one(path) >> 1
}

fn file_mode(target: &Target) -> u64 {
    match target {
        Target::Folder => FOLDER_MODE,
        _ if is_regular(target) => REGULAR_MODE,
        _ => DEVICE_MODE,
    }
}

/// Fills the `UnixFileAttributes` that is the second argument.
fn describe(arguments: Arguments, path: &str, target: &Target) {
    let (thread, Some(attributes)) = (arguments.thread, arguments.nullable(1)) else { return };
    let fields = [
        ("mode", file_mode(target)),
        ("ino", inode(path)),
        ("nlink", 1),
        ("uid", USER_ID),
        ("gid", USER_ID),
        ("size", thread.file_length(target)),
    ];
    fields.into_iter().for_each(|(name, value)| thread.set(attributes, &format!("st_{name}"), value));
    for time in ["atime", "mtime", "ctime"] {
        thread.set(attributes, &format!("st_{time}_sec"), thread.modified_millis(path) / 1000);
        thread.set(attributes, &format!("st_{time}_nsec"), thread.modified_millis(path) % 1000 * 1_000_000);
    }
}

fn next_name(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let name = thread.change_files(|files, mounts| files.next_name(mounts, arguments.int(0)));
    checked(thread, name)?.map_or(Ok(0), |name| bytes(thread, &name))
}

/// [`read`] or [`write`].
type Transfer = fn(Thread, i32, u64, u64, Option<u64>) -> Result<u64, Errno>;

fn read(thread: Thread, descriptor: i32, buffer: u64, length: u64, at: Option<u64>) -> Result<u64, Errno> {
    let bytes = thread.read_file(descriptor, at, length)?;
    thread.memory().write_bytes(thread.native_range(buffer, bytes.len() as u64).start, &bytes);
    Ok(bytes.len() as u64)
}

fn write(thread: Thread, descriptor: i32, buffer: u64, length: u64, at: Option<u64>) -> Result<u64, Errno> {
    thread.write_file(descriptor, at, thread.read_native(buffer, length).into())
}

/// For an array of `iovec`, each an address and a length.
fn each_buffer(arguments: Arguments, transfer: Transfer) -> JavaResult<u64> {
    let (thread, descriptor) = (arguments.thread, descriptor(arguments)?);
    let words = thread.read_native(arguments.bits(1), 16 * arguments.int(2) as u64);
    let words: Vec<u64> = words.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
    thread.or_throw(
        words.as_chunks().0.iter().map(|&[buffer, length]| transfer(thread, descriptor, buffer, length, None)).sum(),
    )
}

fn copy(thread: Thread, from: i32, to: i32) -> JavaResult<u64> {
    done(checked(thread, thread.file_content(from).and_then(|content| thread.write_file(to, None, content.into())))?)
}

/// A mapping is a copy, which would not pass writes on.
fn map(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    use crate::interpreter::InterpreterRuntime;
    if arguments.int(1) == READ_WRITE_MAPPING {
        thread.reject(&"the program maps a file for writing, which Hotglass does not support");
    }
    let holder = if arguments.method.is_static() { arguments.bits(0) } else { arguments.get(0, "fd")? };
    let descriptor = thread.get(thread.non_null(holder)?, "fd") as i32;
    let content = thread.or_throw(thread.read_file(descriptor, Some(arguments.bits(2)), arguments.bits(3)))?;
    let block = thread.allocate_native(arguments.bits(3).max(PAGE_SIZE))?;
    thread.memory().write_bytes(block, &content);
    Ok(block.0)
}
