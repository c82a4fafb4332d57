//! What JVMs write, as far as a trace keeps it. The first pattern that fits a line's start counts.

use std::sync::LazyLock;

use super::Shapes;

macro_rules! shapes {
    ($($(#[$comment:meta])* $name:ident = [$($pattern:expr),+ $(,)?];)+) => {
        $($(#[$comment])* pub static $name: LazyLock<Shapes> = LazyLock::new(|| Shapes::new(&[$($pattern),+]));)+
    };
}

/// A Java frame of a thread dump: as `jstack` prints it, with the spaces that Kotlin and Groovy allow, and as `jhsdb` does.
macro_rules! frame {
    () => {
        concat!(
            r"at [^ ()]+\.(?:[^ ()]+\((?:[^ ()/]*/)*(?:Native Method|Unknown Source|SourceFile|NO_SOURCE_FILE|<[a-z]+>",
            r"|[^ ()/]+\.[a-z]+)?(?::-?<n>)?|[^()]+\([^ ()]+\.(?:kt|groovy):<n>)\)",
            r"|- [^ ()]+\.[^ ()]+\([^()]*\) @bci=<n>(?:, line=<n>)?(?: \((?:Interpreted|Compiled) frame\))?",
        )
    };
}

/// A crash file's row of registers, on any CPU.
macro_rules! registers {
    () => {
        r"(?:(?:[A-Za-z]{1,3}[0-9]{0,2}|EFLAGS|CSGSFS|TRAPNO|MXCSR|cpsr) *= *<x>,? *)+"
    };
}

/// Why a compiler gave up. Any text that the JVM's own bracket closes was printed with it.
macro_rules! compiler_excuse {
    () => {
        concat!(
            r"[^()]*\((?:retry at different tier|not retryable)\)|[Cc]ode ?[Cc]ache is full|concurrent class loading",
            r"|out of nodes|stale task|invalid non-klass dependency|Jvmti state change invalidated dependencies",
        )
    };
}

/// From JDK 25 on. The line's end is printed apart from the reason, so the program's output may follow it directly.
macro_rules! not_entrant_reason {
    () => {
        concat!(
            r"not used|uncommon trap|(?:marked for|whitebox) deoptimization|missing exception handler|set native function",
            r"|OSR invalidation (?:of lower level|back branch|for compiling with C1)",
            r"|C1 (?:deoptimize(?: for patching|d)?|code patch|predicate failed trap)",
            r"|JVMCI (?:replaced with new code|reprofile|invalidate nmethod)",
        )
    };
}

/// Why a class is not in an AOT cache.
macro_rules! skip_reason {
    () => {
        concat!(
            r"From ClassFileLoadHook|In error state|A scratch class|Not in loaded state|Has been redefined|Signed JAR",
            r"|Unsupported location|Failed verification|Old class has been linked|JFR event class|Not linked",
            r"|(?:Hidden|Unregistered|Unlinked|Unreferenced hidden) class|used only when dumping CDS archive",
            r"|(?:super class|interface) <name> is excluded|Pre JDK 6 class not supported by CDS",
        )
    };
}

shapes! {
    /// Without its closing bracket.
    DECORATOR = [
        r"\[[0-9]{4}-[0-9]{2}-[0-9T:.,+-]+Z? *",
        r"\[(?:trace|debug|info|warning|error) *$",
        concat!(
            r"\[(?:gc|jit|monitorinflation|biasedlocking|deoptimization|aot|scc)",
            r"(?:,(?:age|heap|start|init|promotion|compilation|codecache|nmethod|stubs|exit|metaspace|phases|task|cpu))* *",
        ),
        r"\[(?:<real>(?:s|ms|ns)?)? *",
    ];

    MONITORS = [
        r"(?:In|De)flating object <x> ?, mark <x> ?, type <name>(?: |$)",
        concat!(
            r"(?:inflate(?:\([a-z_]+\))?|deflate_monitor): object=<x>, mark=<x>, type='<name>'",
            r"(?: cause=(?:VM Internal|(?:JNI )?Monitor (?:Enter|Exit|Wait|Notify|Hash Code)))?",
        ),
        r"deflated(?: |_count=)<n>(?:, \{unlinked,deleted\}_count=<n>)? monitors in <real> secs",
        r"(?:begin|end) deflating: in_use_list stats: ceiling=<n>, count=<n>, max=<n>",
    ];

    BIAS = [
        r"Aligned thread <x> to <x>",
        r"Biased locking enabled|\* Ending bulk revocation",
        r"Revoking bias (?:with potentially per-thread safepoint|by walking my own stack):",
        r"Revoked bias of (?:currently-(?:un)?locked|anonymously-biased) object",
        r"Revoked bias of object biased toward (?:live|dead) thread(?: \(<x>\))?",
        r"Rebiased object toward thread <x>",
        r"\* Disabling biased locking for type <name>(?: |$)",
        concat!(
            r"(?:Revoking bias of|\(Skipping revocation of|JavaThread\(<x>\) [a-z ]+",
            r"|\* Beginning bulk revocation \(kind == (?:revoke|rebias)\) because of) object <x> ?, mark <x> ?, type ",
            r"<name>(?: ?, (?:(?:prototype header|requesting thread|biaser) <x>|allow rebias <n>))*",
            r"(?: because it's no longer biased\)|[ ,]|$)",
        ),
    ];

    COMPILATION = [
        r"cid= *<n> +(?:osr +)?level=<n> <method> trap_bci=-?<n>(?: osr_bci=<n>)? [a-z_0-9]+ [a-z_]+(?: [a-z_]*pc=<x>)*",
        concat!(
            r"(?:[0-9]+[%s!bnAPR-]* +)(?:(?:[0-9]{1,9}|[%s!bnAPR-]+) +){0,7}(?:made (?:not entrant|zombie) +(?:\(<n>\) +)?)?",
            r"(?:\(method\)|<name>::(?:(?:<(?:cl)?init>|<name>(?:-impl[0-9]*|-[[:word:]-]{7}|\([LIJFD]*\)[LIJFDV])?)",
            r"(?: @ -?<n>)? \((?:<n> bytes|native)\))?)(?: +\(static\))?(?: +made zombie| +COMPILE SKIPPED(?:: (?:",
            compiler_excuse!(),
            r"))?| +made not entrant(?:: (?:",
            not_entrant_reason!(),
            r"))?)?",
        ),
    ];

    NOT_ENTRANT_REASON = [not_entrant_reason!()];

    COMPILER_EXCUSE = [compiler_excuse!()];

    GC = [
        r"Using (?:Serial|Parallel|Concurrent Mark Sweep|G1|The Z Garbage Collector|Shenandoah|Epsilon)",
        r"Heap [Rr]egion [Ss]ize: <size>",
        r"(?:GC\(<n>\) +)?Desired survivor size <n> bytes, new threshold <n> \(max(?: threshold)? <n>\)",
        r"(?:GC\(<n>\) +)?- age +<n>: +<n> bytes(?:, +<n> total)?",
        // A record is these pieces in almost any order. A number counts only with its unit, which a program's lacks.
        concat!(
            r"(?:[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.,]+[+-][0-9]{4}: |<n>[.,][0-9]{3}: |<size>|<n> K|<real> ?(?:secs|ms)",
            r"|<n>-><n>|(?:user|sys|real)=<real>|<n> refs|<n>%|GC\(<n>\)|#<n>: |icms_dc=<n>|1 CMS-(?:initial-mark|remark)",
            r"|->|--|[\[\](),:/ ]|Pause (?:Young|Full|Mixed|Initial Mark)|Promotion failed|To-space exhausted|Old regions",
            r"|ParNew|DefNew|PSYoungGen|ParOldGen|PSOldGen|Tenured|Metaspace|(?:PS|CMS )?Perm(?:Gen)?|Eden|From|Times",
            r"|CMS-concurrent-[a-z-]+: <real>/<real> secs|CMS(?: Initial Mark| Final Remark| Concurrent Mark)?|YG occupancy",
            r"|Rescan|parallel|weak refs processing|class unloading|scrub (?:symbol|string) table",
            r"|(?:Soft|Weak|Final|Phantom|JNI Weak )Reference|promotion failed|concurrent mode (?:failure|interrupted)",
            r"|young|mixed|initial-mark|to-space (?:exhausted|overflow)|Normal|Mixed|Prepare Mixed|Concurrent (?:Start|End)",
            r"|G1 (?:Evacuation Pause|Humongous Allocation|Compaction Pause|Preventive Collection|Periodic Collection)",
            r"|(?:Allocation|Evacuation) Failure|Allocation|Pinned|Ergonomics|System(?:\.gc\(\))?|Last ditch collection",
            r"|(?:GCLocker|Heap Inspection|Heap Dump) Initiated GC|(?:Metadata|CodeCache) GC (?:Threshold|Aggressive)",
            r"|Metadata GC Clear Soft References|Diagnostic Command|JvmtiEnv ForceGarbageCollection",
            r"|(?:Before|After) GC|GC pause|Full GC|GC)+",
        ),
    ];

    AOT = [
        r"(?:trying to map(?: AOTConfiguration file)?|Opened AOT (?:cache|configuration file)) <path>$",
        r"(?:Writing (?:binary AOTConfiguration|AOTCache) file|(?:Temporary )?AOTConfiguration recorded): <path>$",
        r"Reading AOTConfiguration <path> and writing AOTCache <path>$",
        r"AOTCache creation is complete: <path> <n> bytes",
        r"Specified AOT cache not found(?: \(|: )<path>$",
        r"Required classpath entry does not exist: <path>$",
        r"This file is not the one used while building the [A-Za-z ]+: '<path>'(?:, [a-z ]+)*$",
        r"The name of app classpath \[<n>\] does not match: expected '<path>', got '<path>'$",
        r"Using AOT-linked classes(?:: (?:true|false)(?: \(static archive: (?:has|no) aot-linked classes\))?)?",
        r"Unable to use AOT (?:Code Cache|cache)\.?|Loading static archive failed\.|Unable to map shared spaces",
        r"An error has occurred while processing the AOT cache\.(?: Run with -Xlog:aot for details\.)?",
        r"(?:AOT Code Cache disabled|Disable Startup Code Cache)(?:: [[:word:] ,:=<'()]+$)?",
        r"The AOT cache's [[:word:]]+ setting \([[:word:]]+\) does not equal the current [[:word:]]+ setting \([[:word:]]+\)\.",
        r"The AOT cache (?:has|was created)(?: [[:word:] ,:=]+\.?$)?",
        r"Mismatched values for property [a-z.]+|Specified AOT cache not found|The name of app classpath",
        r"Loaded <n> AOT code entries(?: from AOT Code Cache)?",
        r"(?:Wrote code|Read) blob '[[:word:] ]*' \(id=<n>, kind=[[:word:]]+\)(?: (?:to|from) AOT Code Cache)?",
        concat!(r"Skipping <name>(?: because it is dynamically generated|: (?:", skip_reason!(), ")?)"),
        concat!(
            r"(?:(?:<n> )?\(L<n>\): [A-Za-z]+ nmethod|Missing entry for) '<method>'(?: \((?:(?:comp level:|comp_level|decomp:) <n>",
            r"|hash: <x>|has clinit barriers|ignore_decomp|for preload|, )*\))?(?: (?:to|from) (?:AOT|Startup) Code Cache)?",
        ),
    ];

    SKIP_REASON = [skip_reason!()];

    CRASH = [
        r"(?:# +)?[VC] +\[<path>\+<x>\](?: +[[:word:]~][^\n]*?\+<x>)?(?: +\([[:word:].]+:<n>\))?",
        r"# +(?:Internal|Out of Memory) Error \(<path>:<n>\)(?:, [pt]id=(?:<x>|<n>))*",
        r"(?:# +)?[VC] +<x>",
        r"(?:# +)?[JA] +(?:<n>%? +)?(?:[[:word:]]+ +)?<method>(?: [[:word:].]+@<version>)?(?: \(<n> bytes\))?(?: @ <x> \[<x>\+<x>\])?",
        r"(?:# +)?j +<method>\+<n>(?: [[:word:].]+@<version>)?",
        r"(?:# +)?v +(?:~[[:word:]]+(?:::[[:word:]]+)?(?: <x>)?|blob <x>)",
        r"(?:# +)?[VCJAjv] ",
        r"# +A fatal error has been detected(?: by the Java Runtime Environment:)?",
        r"# +There is insufficient memory for the Java Runtime Environment to continue\.",
        concat!(
            r"# +Native memory allocation \([a-z]+\) failed to [a-z]+ <n> bytes",
            r"(?:(?: for|\. Error detail:) (?:committing reserved memory\.|[[:word:]]+::[[:word:]]+|[[:word:] ]+$))?",
        ),
        r"# +(?:[A-Z_0-9]+|Internal Error) \(<x>\)(?: at pc=<x>)?(?: \(sent by kill\))?(?:, [pt]id=(?:<x>|<n>))*",
        // The banner's reader takes such a line only straight after the one that names the error's place.
        // After a colon or a quote, the VM may pass on the program's text, such as an exception's message.
        concat!(
            r"# +(?:fatal error: (?:OutOfMemory encountered: |DEBUG MESSAGE: )?|Error: ",
            r#"|(?:guarantee|assert)\(.*?\) failed(?:: )?)(?:[^:'"]|::|[a-z]'[st] )*"#,
        ),
        r"# +Problematic frame:",
        r"# +JRE version: [A-Za-z() ]*?(?:Runtime Environment[[:word:].+ -]*)? ?\(<version>\)(?: \(build (?:<version>)?\))?",
        concat!(
            r"# +Java VM: [[:word:]().+ -]*? VM [[:word:].+ -]*\(<version>(?:[ ,]+(?:(?:mixed|interpreted|compiled) mode|sharing",
            r"|tiered|emulated-client|jvmci(?: compiler)?|compressed (?:oops|class ptrs)|compact obj headers",
            r"|(?:concurrent mark sweep|[a-z0-9]+) gc|(?:linux|windows|bsd|aix|solaris)-[a-z0-9]+))* ?\)?",
        ),
        r"-+ +(?:T H R E A D|S U M M A R Y|P R O C E S S|S Y S T E M) +-+",
        r"(?:Native|Java) frames:(?: \((?:(?:J|A|j|Vv|C)=[A-Za-z ]+(?:, )?)+\))?",
        r"Registers:|Instructions: \(pc=<x>\)",
        concat!(
            r"siginfo:(?:[ ,]*(?:si_(?:signo|code|errno)[:=] ?(?:-?<n> )?\(?[A-Z_0-9]+\)?|si_addr[:=] ?<x>|si_pid: <n>",
            r"|sent from pid: <n>|EXCEPTION_[A-Z_]+ \(<x>\)|ExceptionCode=<x>|(?:reading|writing) address <x>))*",
        ),
        concat!(
            r#"Current thread \(<x>\):(?: +[A-Za-z]*Thread(?: +"[^"]*")?(?: +daemon)?"#,
            r"(?: +\[(?:_thread_[A-Za-z_]+, )?id=<n>, stack\(<x>,<x>\)(?: \(<size>\))?\])?)?",
        ),
        r"<x>: +(?:[0-9a-f]{8}(?: +|$)|[0-9a-f]{2}(?: +|$))*",
        registers!(),
    ];

    REGISTERS = [registers!()];

    /// What follows a register's value in the map of memory, without the contents that the JVM goes on to print.
    REGISTER_MEANING = [
        r"(?:<offset <x>>|[[:word:]:~]+\+<x>) in <path> at <x>",
        r"<path>\.(?:dll|DLL|exe)$",
        r"(?:an oop|a compressed pointer to object|pointing into object)(?:: <name>$)?",
        r"pointing into (?:the stack for thread: <x>|metadata)",
        r"at (?:entry_point|code_begin|begin)\+<n> in(?: \((?:nmethod|CodeBlob)\*\)<x>| an Interpreter codelet| a stub)?",
        r"a (?:thread|(?:weak )?global jni handle|local jni handle|pointer to class)|NULL|null",
    ];

    THREAD_DUMP = [
        frame!(),
        concat!(
            r#"".*?"(?::|(?: +(?:#<n>|\[<n>\]|daemon|(?:os_)?prio=-?<n>|(?:cpu|elapsed)=<real>m?s|allocated=<size>"#,
            r"|defined_classes=<n>|[tn]id=(?:<x>|<n>)|runnable|sleeping|waiting on condition|waiting for monitor entry",
            r#"|in Object\.wait\(\)|\[<x>(?:\.\.<x>)?\]|Id=<n>|on <name>@[0-9a-f]+|owned by "[^"]*"|- Thread t@<n>"#,
            r"|NEW|RUNNABLE|BLOCKED|(?:TIMED_)?WAITING|TERMINATED|\((?:in native|suspended)\)))+|$)",
        ),
        r"java\.lang\.Thread\.State: (?:NEW|RUNNABLE|BLOCKED|(?:TIMED_)?WAITING|TERMINATED)(?: \((?:sleeping|parking|on object monitor)\))?",
        r"- waiting on the Class initialization monitor for <name>(?: |$)",
        concat!(
            r"- +(?:(?:locked|eliminated|blocked on|waiting on|waiting to lock|waiting to re-lock in wait\(\)|parking to wait for) +)?",
            r"(?:<(?:<x>|[0-9a-f]+|no object reference available|owner is scalar replaced)>(?: \(a <name>(?: for <name>)?\))?",
            r#"(?: owned by "[^"]*" t@<n>)?|<name>@[0-9a-f]+)"#,
        ),
        r"waiting to lock (?:monitor |Monitor@)<x> \((?:object |Object@)<x>, a <name>\),?",
        r"waiting for ownable synchronizer <x>, \(a <name>\),?",
        r#"(?:in JNI, )?which is held by "[^"]*""#,
        r"Found one Java-level deadlock:?",
        concat!(
            r"Full thread dump(?: [[:word:]() -]*? VM \(<version>",
            r"(?:[ ,]+(?:(?:mixed|interpreted|compiled) mode|sharing|emulated-client))*(?:\):)?)?",
        ),
    ];

    FRAME = [frame!()];

    HEADERS = [
        r"<name> object internals:",
        concat!(
            r"<n> +<n> +\(object header(?:: [a-z ]+)?\) +(?:<x>|(?:[0-9a-f]{2} ){4}\([01 ]+\) \(-?<n>\))",
            r"(?: \((?:(?:non-)?biasable|(?:biased|thin lock|fat lock|hash|marked): <x>|(?:epoch|age): <n>|; )+\))?",
        ),
        r"<x>$",
    ];

    /// The reader has checked that all up to any elision is hexadecimal.
    CODE = [r"(?:=> *)?(?:<x>(?: <[^>]*>)?:)?[0-9a-fA-Fx\\,| \t]*"];

    /// Other comments on machine code can quote the program's strings.
    RUNTIME_CALL = [r"runtime_call(?: [[:word:]: ]+$)?"];
}
