//! The system properties that the VM gives the library as it boots. They are the same on every machine.

use std::collections::BTreeMap;

use hotglass_classfile::{Constant, Jdk, Program};

use super::{Arguments, Native, given, strings};
use crate::library;
use crate::runtime::Thread;
use crate::threads::JavaResult;

pub(super) const USER_ID: u64 = 1000;
pub(super) const USER_NAME: &str = "user";
pub(super) const HOME_FOLDER: &str = "/home/user";
pub(super) const TEMPORARY_FOLDER: &str = "/tmp";

const FIXED: &[(&str, &str)] = &[
    ("file.encoding", "UTF-8"),
    ("file.separator", "/"),
    ("java.awt.headless", "true"),
    ("java.class.path", Program::LOOSE_CLASSES),
    ("java.home", Jdk::JAVA_HOME),
    ("java.io.tmpdir", TEMPORARY_FOLDER),
    ("java.library.path", ""),
    ("java.vm.info", "mixed mode"),
    ("java.vm.name", "Hotglass 64-Bit VM"),
    ("java.vm.specification.name", "Java Virtual Machine Specification"),
    ("java.vm.specification.vendor", "Oracle Corporation"),
    ("java.vm.vendor", "Hotglass"),
    ("java.vm.version", env!("CARGO_PKG_VERSION")),
    ("jdk.debug", "release"),
    ("line.separator", "\n"),
    ("native.encoding", "UTF-8"),
    ("os.arch", "amd64"),
    ("os.name", "Linux"),
    ("os.version", "6.1.0"),
    ("path.separator", ":"),
    ("sun.arch.data.model", "64"),
    ("sun.boot.library.path", "/jdk/lib"),
    ("sun.cpu.endian", "little"),
    ("sun.io.unicode.encoding", "UnicodeLittle"),
    ("sun.jnu.encoding", "UTF-8"),
    ("user.country", "US"),
    ("user.dir", Program::WORKING_FOLDER),
    ("user.home", HOME_FOLDER),
    ("user.language", "en"),
    ("user.name", USER_NAME),
];
/// Later libraries know these by themselves.
const UP_TO_JDK_11: &[(&str, &str)] = &[
    ("awt.toolkit", "sun.awt.X11.XToolkit"),
    ("java.specification.name", "Java Platform API Specification"),
    ("java.specification.vendor", "Oracle Corporation"),
    ("java.vendor", "OpenJDK"),
    ("user.timezone", ""),
];

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("System", "initProperties") => |thread, arguments| {
            let descriptor = "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";
            for (name, value) in all(thread) {
                let entry = [thread.local_string(&name)?, thread.local_string(&value)?];
                thread.upcall("java/util/Properties", "put", descriptor, &[arguments.local(0), entry[0], entry[1]])?;
            }
            Ok(arguments.bits(0))
        },
        ("SystemProps$Raw", "vmProperties") => {
            |thread, _| strings(thread, all(thread).into_iter().flat_map(<[String; 2]>::from))
        }
        ("SystemProps$Raw", "platformProperties") => platform_properties,
        _ => return None,
    })
}

fn all(thread: Thread) -> BTreeMap<String, String> {
    let release = thread.vm.jdk_release().unwrap_or_default();
    let version = if release == 8 { "1.8".to_owned() } else { release.to_string() };
    let (class_version, boot_path) =
        (format!("{}.0", release + 44), Jdk::BOOT_JARS.map(|jar| format!("/jdk/lib/{jar}")).join(":"));
    let mut properties = [FIXED, &[("java.vm.specification.version", &version)]].concat();
    if release <= 11 {
        properties.extend(
            UP_TO_JDK_11
                .iter()
                .chain(&[("java.specification.version", version.as_str()), ("java.class.version", &class_version)]),
        );
    }
    if release == 8 {
        properties.extend([("sun.boot.class.path", boot_path.as_str()), ("java.ext.dirs", "/jdk/lib/ext")]);
    }
    let chosen = library::properties(&thread.vm.settings).filter(|(name, _)| library::is_boot_property(name));
    properties.into_iter().chain(chosen).map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// The class has a constant such as `_user_dir_NDX` for each place in the array.
fn platform_properties(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (properties, fields) = (all(thread), &thread.metaspace().klass(arguments.method.holder).fields);
    let places =
        fields.iter().filter_map(|field| match (&field.constant, field.name.strip_prefix('_')?.strip_suffix("_NDX")) {
            (Some(Constant::Number(_, place)), Some(name)) => {
                Some((*place, name.replace("display_", "user_").replace("format_", "user_").replace('_', ".")))
            }
            _ => None,
        });
    let names: BTreeMap<u64, String> = places.collect();
    let values = names.values().map(|name| properties.get(name).map(String::as_str));
    given(thread, thread.local_array("java/lang/String", values, |value| thread.optional_string(value)))
}
