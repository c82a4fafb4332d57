//! The outputs that a search of the VM reaches, against those of a search with no shortcut on a model of the program.

#[path = "../../backend/search/src/tests/machine.rs"]
#[expect(dead_code, reason = "the search's own tests use the rest")]
mod machine;

use std::collections::BTreeSet;
use std::fmt::Write;

use hotglass_trace::exploration::MemoryModel;

use self::machine::{End, Machine, Op, generated};
use crate::exploration::search;
use crate::support::{Folder, PROFILES};

/// The generator nests this lock with the others in any way, so it cannot be a block.
const EXPLICIT_LOCK: usize = 2;

#[test]
fn a_complete_search_of_generated_programs_reaches_exactly_the_outputs_that_they_have() {
    let count = std::env::var("HOTGLASS_TOYS").map_or(15, |count| count.parse().unwrap());
    let folder = Folder::with(&[]);
    let sources = (0..count).map(|seed| format!("Toy{seed}.java"));
    for (seed, name) in (0..).zip(sources.clone()) {
        folder.write(&name, in_java(seed));
    }
    folder.compile(&sources.map(|name| folder.path(&name)).collect::<Vec<_>>());
    let mut complete = 0;
    for (seed, memory) in (0..count).flat_map(|seed| [(seed, MemoryModel::Sc), (seed, MemoryModel::Tso)]) {
        let ends = Machine::new(&generated(seed)).all_ends(memory, None);
        // The optimizing compiler would merge loads, which the model does not.
        let (tier, profile) =
            (["interpreter", "baseline"][seed as usize % 2], PROFILES[seed as usize % PROFILES.len()]);
        let options = format!("--main Toy{seed} --memory {memory} --tier {tier} --profile {profile} --schedules 4000");
        if ends.iter().any(|end| end.is_stuck) {
            search(&folder, &options, 1);
            continue;
        }
        let report = search(&folder, &options, 0);
        let all: BTreeSet<String> = ends.iter().map(printed).collect();
        let reached: BTreeSet<String> = report.outcomes.into_iter().map(|outcome| outcome.output).collect();
        let is_whole = report.complete && report.notes.is_empty();
        complete += u64::from(is_whole);
        assert!(
            reached == all || !is_whole && reached.is_subset(&all),
            "{options}: {reached:?} of {all:?}\n{}",
            in_java(seed)
        );
    }
    assert!(complete > count, "only {complete} searches were complete");
}

fn printed(end: &End) -> String {
    let seen = end.seen.iter().map(|values| values.iter().fold(1, |all, &value| all * 64 + u64::from(value)));
    end.words.iter().map(|&word| u64::from(word)).chain(seen).map(|number| format!("{number}\n")).collect()
}

fn in_java(seed: u64) -> String {
    let threads = generated(seed);
    let mut source = format!(
        "import java.util.concurrent.atomic.*; import java.util.concurrent.locks.*;
        public class Toy{seed} {{
        static int word0; int word1; static final int[] word2 = new int[2]; static final Toy{seed} it = new Toy{seed}();
        static final AtomicInteger flag = new AtomicInteger(); static final long[] seen = new long[3];
        static final Object lock0 = new Object(), lock1 = new int[0]; static final Lock lock2 = new ReentrantLock();\n"
    );
    let word = |number: usize| ["word0", "it.word1", "word2[1]"][number];
    for (number, ops) in threads.iter().enumerate() {
        // A value that passes through the heap is not followed, so no lost update ends the search.
        write!(source, "static void run{number}() {{ int[] last = {{0}}; long all = 1;").unwrap();
        let mut is_skipping = false;
        for &op in ops {
            let statement = match op {
                Op::Load(from) => format!("all = all * 64 + (last[0] = {});", word(from)),
                Op::Acquire => "all = all * 64 + (last[0] = flag.get());".to_owned(),
                Op::Store(to, amount) => format!("{} = last[0] + {amount};", word(to)),
                Op::Publish(amount) => format!("flag.addAndGet({amount});"),
                Op::Fence => "java.lang.invoke.VarHandle.fullFence();".to_owned(),
                Op::Lock(EXPLICIT_LOCK) => "lock2.lock();".to_owned(),
                Op::Unlock(EXPLICIT_LOCK) => "lock2.unlock();".to_owned(),
                Op::Lock(lock) => format!("synchronized (lock{lock}) {{"),
                Op::Unlock(_) => "}".to_owned(),
                Op::SkipIfZero | Op::Shortcut => String::new(),
            };
            let condition =
                if std::mem::replace(&mut is_skipping, op == Op::SkipIfZero) { "if (last[0] != 0)" } else { "" };
            write!(source, " {condition} {statement}").unwrap();
        }
        writeln!(source, " seen[{number}] = all; }}").unwrap();
    }
    let bodies: String = (0..threads.len()).map(|number| format!("new Thread(Toy{seed}::run{number}),")).collect();
    source
        + &format!(
            "public static void main(String[] args) throws Exception {{
            Thread[] threads = {{{bodies}}};
            for (Thread thread : threads) thread.start();
            for (Thread thread : threads) thread.join();
            for (int word : new int[] {{word0, it.word1, word2[1], flag.get()}}) System.out.println(word);
            for (int i = 0; i < threads.length; i++) System.out.println(seen[i]);
            }} }}"
        )
}
