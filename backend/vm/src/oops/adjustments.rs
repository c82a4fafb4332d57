//! What the VM changes in a class of the JDK as it loads it. Reflection shows none of it.

use hotglass_classfile::{
    ClassFile, Code, FieldAccessFlags, FieldDefinition, Marks, MethodAccessFlags, MethodDefinition, Op,
};

/// Fields that the VM keeps, added unless the class has one of that name.
const INJECTED: &[(&str, &[(&str, &str)])] = &[
    ("java/lang/Class", &[("klass", "I"), ("protectionDomain", OBJECT), ("signers", OBJECT), ("classData", OBJECT)]),
    ("java/lang/ClassLoader", &[("loaderData", "I")]),
    ("java/lang/Thread", &[("vmThread", "I"), ("interrupted", "Z"), ("vmScopedValueCache", OBJECT)]),
    ("java/lang/invoke/MemberName", &[("vmtarget", "I"), ("vmindex", "J")]),
    ("java/lang/invoke/ResolvedMethodName", &[("vmtarget", "I")]),
    ("jdk/internal/vm/StackChunk", &[("vmWords", OBJECT), ("vmReferences", OBJECT)]),
];
const OBJECT: &str = "Ljava/lang/Object;";

/// Methods that a native stands in for: HotSpot's intrinsics, and what would reach out of the closed world.
const REPLACED: &[(&str, &[&str])] = &[
    ("java/lang/Math", &["sqrt", "sin", "cos", "tan", "exp", "log", "log10", "pow", "fma"]),
    ("java/lang/StrictMath", &["sqrt"]),
    ("java/lang/Runtime", &["load", "loadLibrary"]),
    ("java/lang/System", &["load", "loadLibrary"]),
    ("java/lang/ProcessBuilder", &["start"]),
    ("java/awt/Toolkit", &["getDefaultToolkit"]),
    ("java/awt/GraphicsEnvironment", &["checkHeadless", "getLocalGraphicsEnvironment"]),
    ("jdk/internal/loader/BootLoader", &["loadLibrary"]),
    ("jdk/internal/misc/Unsafe", ATOMIC_UPDATES),
    ("sun/misc/Unsafe", ATOMIC_UPDATES),
];
const ATOMIC_UPDATES: &[&str] = &[
    "getAndAddInt",
    "getAndAddLong",
    "getAndSetInt",
    "getAndSetLong",
    "getAndSetObject",
    "getAndSetReference",
    "compareAndExchangeByte",
    "compareAndExchangeShort",
];

/// Methods that the VM has something to do before or after. A native takes the method's place, and calls it.
const WRAPPED: &[(&str, &[&str])] = &[
    ("java/io/PrintStream", &["write", "writeln", "newLine", "flush"]),
    ("java/lang/Class", &["getPackage", "getProtectionDomain"]),
    ("java/lang/Thread", &["start", "join", "dispatchUncaughtException"]),
    ("java/lang/VirtualThread", SUBMISSIONS),
    ("java/lang/ThreadGroup", &["uncaughtException", "addUnstarted"]),
    ("java/lang/invoke/VarForm", &["resolveMemberName"]),
    ("java/lang/ref/Reference", &["tryHandlePending"]),
];

const SUBMISSIONS: &[&str] =
    &["start", "submitRunContinuation", "lazySubmitRunContinuation", "externalSubmitRunContinuation"];

pub fn apply(class: &mut ClassFile) {
    fn entry<T>(table: &[(&str, &'static [T])], class: &str) -> &'static [T] {
        table.iter().find(|(name, _)| *name == class).map_or(&[], |(_, entry)| entry)
    }
    for &(name, descriptor) in entry(INJECTED, &class.name) {
        if class.fields.iter().all(|field| field.name != name) {
            let (name, descriptor) = (name.to_owned(), descriptor.to_owned());
            class.fields.push(FieldDefinition { name, descriptor, flags: FieldAccessFlags::PRIVATE, constant: None });
        }
    }
    // From JDK 9 on, `sun.misc.Unsafe` only passes each call on.
    let passes_on = class.name == "sun/misc/Unsafe" && class.fields.iter().any(|it| it.name == "theInternalUnsafe");
    let (replaced, wrapped) = (if passes_on { &[] } else { entry(REPLACED, &class.name) }, entry(WRAPPED, &class.name));
    let mut originals = Vec::new();
    for method in &mut class.methods {
        let flags = (method.flags | MethodAccessFlags::NATIVE) - MethodAccessFlags::SYNCHRONIZED;
        if replaced.contains(&method.name.as_str()) || is_unfenced_store(&class.name, &method.name) {
            (method.flags, method.code) = (flags, None);
        } else if class.name == super::VIRTUAL_THREAD && is_for_tools(&method.name) {
            // With no native left, the compilers can drop the call, as HotSpot's do.
            let nothing = Code { max_locals: 2, ops: vec![Op::Return(None)], ..Code::default() };
            (method.flags, method.code) = (method.flags - MethodAccessFlags::NATIVE, Some(nothing.into_lazy()));
            method.marks.is_hidden = true;
        } else if wrapped.contains(&method.name.as_str()) {
            let marks = Marks { is_hidden: true, is_lambda_form: true, ..method.marks };
            let (name, descriptor) = (method.name.clone(), method.descriptor.clone());
            originals.push(std::mem::replace(method, MethodDefinition { name, descriptor, flags, code: None, marks }));
        }
    }
    // A search by name finds the first, so only the wrapper leads to these.
    class.methods.extend(originals);
}

/// These tell JVMTI and Flight Recorder of each mount and each pin. None takes more than one argument.
fn is_for_tools(method: &str) -> bool {
    method.starts_with("notifyJvmti") || method == "postPinnedEvent"
}

/// The library makes these volatile stores, and HotSpot's compilers leave the fence out.
fn is_unfenced_store(class: &str, method: &str) -> bool {
    class == "jdk/internal/misc/Unsafe"
        && method.starts_with("put")
        && (method.ends_with("Release") || method.ends_with("Opaque"))
}

/// A final field that natives write, so no compiler may take it for a constant.
pub fn is_set_by_vm(class: &str, field: &str) -> bool {
    class == "java/lang/System" && matches!(field, "in" | "out" | "err")
}

/// The collector clears it, so optimized code must read it anew each time.
pub fn is_referent(class: &str, field: &str) -> bool {
    field == "referent" && class == "java/lang/ref/Reference"
}
