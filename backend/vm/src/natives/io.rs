//! The natives of `java.io`, and reading and writing by descriptor.

use bytes::Bytes;
use hotglass_trace::event::Stream;

use super::file_system::{CAPACITY, Errno, Files, Mode, Mounts, OpenFile, Target, normalize};
use super::system::START_MILLIS;
use super::{Arguments, Native, done, nothing, string, strings};
use crate::interpreter::InterpreterRuntime;
use crate::runtime::Thread;
use crate::threads::JavaResult;
use crate::universe::NANOS_PER_MILLI;

const END_OF_FILE: u64 = u64::MAX;
const WRITING: Mode = Mode { writes: true, appends: false, creates: true, must_create: false, truncates: false };
/// The bits of `getBooleanAttributes`.
const EXISTS: u64 = 1;
const REGULAR: u64 = 2;
const FOLDER: u64 = 4;

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    match class {
        "FileInputStream" | "FileOutputStream" | "RandomAccessFile" => find_for_stream(class, name),
        "UnixFileSystem" => find_for_path(name),
        _ => Some(match (class, name) {
            ("FileDescriptor", "getHandle") => |_, _| Ok(u64::MAX),
            ("FileDescriptor", "getAppend" | "sync") => nothing,
            ("FileDescriptor", "close") => |thread, arguments| close(thread, arguments.bits(0)),
            ("FileCleanable", "cleanupClose") => {
                |thread, arguments| done(thread.change_files(|files, _| files.close(arguments.int(0))))
            }
            _ => return None,
        }),
    }
}

fn find_for_stream(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("FileInputStream", "open") => |_, arguments| open(arguments, Mode::default()),
        ("FileOutputStream", "open") => |_, arguments| {
            open(arguments, Mode { appends: arguments.flag(2), truncates: !arguments.flag(2), ..WRITING })
        },
        ("RandomAccessFile", "open") => {
            |_, arguments| open(arguments, if arguments.int(2) & 2 != 0 { WRITING } else { Mode::default() })
        }
        (_, "close") => |thread, arguments| close(thread, arguments.get(0, "fd")?),
        (_, "read") => |thread, arguments| {
            Ok(thread
                .or_throw(thread.read_file(descriptor(arguments)?, None, 1))?
                .first()
                .map_or(END_OF_FILE, |&byte| byte.into()))
        },
        (_, "readBytes") => |thread, arguments| {
            let wanted = arguments.byte_range(1).map(|range| range.end - range.start)?;
            let bytes = if wanted == 0 {
                return Ok(0);
            } else {
                thread.or_throw(thread.read_file(descriptor(arguments)?, None, wanted))?
            };
            thread.memory().write_bytes(arguments.byte_range(1)?.start, &bytes);
            Ok(if bytes.is_empty() { END_OF_FILE } else { bytes.len() as u64 })
        },
        (_, "write") => |thread, arguments| {
            thread.or_throw(thread.write_file(descriptor(arguments)?, None, vec![arguments.int(1) as u8]))
        },
        (_, "writeBytes") => {
            |thread, arguments| thread.or_throw(thread.write_file(descriptor(arguments)?, None, arguments.bytes(1)?))
        }
        (_, "available") => |thread, arguments| thread.or_throw(thread.available(descriptor(arguments)?)),
        (_, "position" | "getFilePointer") => |_, arguments| Ok(opened(arguments)?.position),
        (_, "length") => |thread, arguments| Ok(thread.file_length(&opened(arguments)?.target)),
        (_, "isRegularFile") => |_, arguments| Ok(is_regular(&opened(arguments)?.target).into()),
        (_, "seek") => |_, arguments| seek(arguments, arguments.bits(1)),
        (_, "skip") => |_, arguments| {
            seek(arguments, opened(arguments)?.position.saturating_add_signed(arguments.long(1)))
                .and(Ok(arguments.bits(1)))
        },
        (_, "setLength") => |thread, arguments| {
            let descriptor = descriptor(arguments)?;
            thread.or_throw(thread.change_files(|files, _| files.resize(descriptor, arguments.bits(1))))?;
            seek(arguments, opened(arguments)?.position.min(arguments.bits(1)))
        },
        _ => return None,
    })
}

fn find_for_path(name: &str) -> Option<Native> {
    Some(match name {
        "canonicalize" => |thread, arguments| string(thread, &normalize(&arguments.text(1)?)),
        "getBooleanAttributes" => |thread, arguments| {
            Ok(thread.find_file(&path(arguments, 1)?).map_or(0, |it| {
                EXISTS | if it == Target::Folder { FOLDER } else { REGULAR * u64::from(is_regular(&it)) }
            }))
        },
        "checkAccess" | "setPermission" | "setReadOnly" => {
            |thread, arguments| Ok(thread.find_file(&path(arguments, 1)?).is_ok().into())
        }
        "getLength" => {
            |thread, arguments| Ok(thread.find_file(&path(arguments, 1)?).map_or(0, |it| thread.file_length(&it)))
        }
        "getLastModifiedTime" => |thread, arguments| {
            let path = path(arguments, 1)?;
            Ok(thread.find_file(&path).map_or(0, |_| thread.modified_millis(&path)))
        },
        "setLastModifiedTime" => {
            |thread, arguments| Ok(thread.set_modified(path(arguments, 1)?, arguments.bits(2)).is_ok().into())
        }
        "list" => |thread, arguments| {
            let names = thread.vm.natives.files.get().list(&thread.vm.natives.mounts, &path(arguments, 1)?);
            names.map_or(Ok(0), |names| strings(thread, names))
        },
        "createFileExclusively" => |thread, arguments| match thread
            .open_file(&normalize(&arguments.text(1)?), Mode { must_create: true, ..WRITING })
        {
            Err(Errno::Exists) => Ok(0),
            opened => thread
                .or_throw(opened.and_then(|descriptor| thread.change_files(|files, _| files.close(descriptor))))
                .and(Ok(1)),
        },
        "createDirectory" => |_, arguments| succeeds(arguments, Files::make_folder),
        "delete" => |_, arguments| succeeds(arguments, Files::remove),
        "rename" => |_, arguments| {
            let to = path(arguments, 2)?;
            succeeds(arguments, |files, mounts, from| files.rename(mounts, from, &to))
        },
        "getSpace" => |_, _| Ok(CAPACITY),
        "getNameMax" => |_, _| Ok(255),
        _ => return None,
    })
}

pub(super) fn is_regular(target: &Target) -> bool {
    matches!(target, Target::Mounted(_) | Target::Written(_))
}

/// Of a `java.io.File`.
fn path(arguments: Arguments, number: usize) -> JavaResult<String> {
    Ok(normalize(&arguments.thread.vm.string_text(arguments.thread.non_null(arguments.get(number, "path")?)?)))
}

fn succeeds(
    arguments: Arguments,
    change: impl FnOnce(&mut Files, &Mounts, &str) -> Result<(), Errno>,
) -> JavaResult<u64> {
    let path = path(arguments, 1)?;
    Ok(arguments.thread.change_files(|files, mounts| change(files, mounts, &path)).is_ok().into())
}

/// Of the stream that is the receiver.
fn descriptor(arguments: Arguments) -> JavaResult<i32> {
    let thread = arguments.thread;
    let descriptor = thread.get(thread.non_null(arguments.get(0, "fd")?)?, "fd") as i32;
    if descriptor < 0 { Err(thread.throw("java/io/IOException", "Stream Closed")) } else { Ok(descriptor) }
}

fn opened(arguments: Arguments) -> JavaResult<OpenFile> {
    arguments.thread.or_throw(arguments.thread.opened(descriptor(arguments)?))
}

fn seek(arguments: Arguments, position: u64) -> JavaResult<u64> {
    let (thread, descriptor) = (arguments.thread, descriptor(arguments)?);
    done(thread.or_throw(thread.change_files(|files, _| files.seek(descriptor, position)))?)
}

fn open(arguments: Arguments, mode: Mode) -> JavaResult<u64> {
    let (thread, name) = (arguments.thread, arguments.text(1)?);
    let opened = match thread.find_file(&normalize(&name)) {
        _ if name.is_empty() => Err(Errno::NotFound),
        Ok(Target::Folder) => Err(Errno::IsFolder),
        _ => thread.open_file(&normalize(&name), mode),
    };
    let descriptor =
        opened.map_err(|errno| thread.throw("java/io/FileNotFoundException", &format!("{name} ({errno})")))?;
    let holder = thread.non_null(arguments.get(0, "fd")?)?;
    thread.set(holder, "append", mode.appends.into());
    thread.set(holder, "fd", descriptor as u64);
    Ok(0)
}

/// `holder` is a `FileDescriptor`.
pub(super) fn close(thread: Thread, holder: u64) -> JavaResult<u64> {
    let holder = thread.non_null(holder)?;
    _ = thread.change_files(|files, _| files.close(thread.get(holder, "fd") as i32));
    thread.set(holder, "fd", u64::MAX);
    Ok(0)
}

impl Thread<'_> {
    pub(super) fn or_throw<T>(self, result: Result<T, Errno>) -> JavaResult<T> {
        result.map_err(|errno| self.throw("java/io/IOException", &errno.to_string()))
    }

    pub(super) fn change_files<T>(self, change: impl FnOnce(&mut Files, &Mounts) -> T) -> T {
        change(&mut self.vm.natives.files.edit(), &self.vm.natives.mounts)
    }

    pub(super) fn find_file(self, path: &str) -> Result<Target, Errno> {
        self.vm.natives.files.get().find(&self.vm.natives.mounts, path)
    }

    pub(super) fn opened(self, descriptor: i32) -> Result<OpenFile, Errno> {
        self.vm.natives.files.get().opened(descriptor).cloned()
    }

    pub(super) fn file_length(self, target: &Target) -> u64 {
        self.vm.natives.files.get().length(&self.vm.natives.mounts, target)
    }

    pub(super) fn file_content(self, descriptor: i32) -> Result<Bytes, Errno> {
        self.vm.natives.files.get().content(&self.vm.natives.mounts, &self.opened(descriptor)?.target)
    }

    pub(super) fn modified_millis(self, path: &str) -> u64 {
        self.vm.natives.files.get().modified.get(path).copied().unwrap_or(START_MILLIS)
    }

    pub(super) fn set_modified(self, path: String, millis: u64) -> Result<(), Errno> {
        self.find_file(&path).map(|_| _ = self.vm.natives.files.edit().modified.insert(path, millis))
    }

    pub(super) fn open_file(self, path: &str, mode: Mode) -> Result<i32, Errno> {
        let opened = self.change_files(|files, mounts| files.open(mounts, path, mode));
        if opened == Err(Errno::NotFound) && self.vm.natives.mounts.is_out_of_sight(path) && !self.vm.is_booting() {
            let note =
                format!("the program cannot open {path}: it sees only its working folder, its class path and the JDK");
            self.vm.recorder().note(self.id, note);
        }
        opened
    }

    pub(super) fn available(self, descriptor: i32) -> Result<u64, Errno> {
        let OpenFile { target, position, .. } = self.opened(descriptor)?;
        let input = || self.peek_input(position).map_or(0, |line| line.len() as u64);
        Ok(if target == Target::Input { input() } else { self.file_length(&target).saturating_sub(position) }
            .min(i32::MAX as u64))
    }

    /// Nothing at the end. Without `at`, it reads from the descriptor's position and moves that on. A safepoint.
    pub(super) fn read_file(self, descriptor: i32, at: Option<u64>, wanted: u64) -> Result<Bytes, Errno> {
        let file = self.opened(descriptor)?;
        let position = at.unwrap_or(file.position);
        let mut bytes = match file.target {
            Target::Input => self.await_input(position),
            Target::Random => {
                std::iter::repeat_with(|| self.next_random().to_le_bytes()).flatten().take(wanted as usize).collect()
            }
            _ => self.file_content(descriptor).map(|content| content.slice(content.len().min(position as usize)..))?,
        };
        bytes.truncate(wanted as usize);
        self.spend_on_bytes(bytes.len() as u64);
        if at.is_none() {
            self.change_files(|files, _| files.seek(descriptor, position + bytes.len() as u64))?;
        }
        Ok(bytes)
    }

    /// Gives the number of bytes. A safepoint.
    pub(super) fn write_file(self, descriptor: i32, at: Option<u64>, bytes: Vec<u8>) -> Result<u64, Errno> {
        let (file, length) = (self.opened(descriptor)?, bytes.len() as u64);
        self.spend_on_bytes(length);
        match file.target {
            _ if length == 0 => {}
            Target::Output => self.print(Stream::Stdout, bytes),
            Target::Error => self.print(Stream::Stderr, bytes),
            _ => {
                let position = at
                    .unwrap_or_else(|| if file.mode.appends { self.file_length(&file.target) } else { file.position });
                self.change_files(|files, _| {
                    files.write(descriptor, position, &bytes)?;
                    files.seek(descriptor, if at.is_some() { file.position } else { position + length })
                })?;
                _ = self.set_modified(file.path, START_MILLIS + self.vm.now() / NANOS_PER_MILLI);
            }
        }
        Ok(length)
    }
}
