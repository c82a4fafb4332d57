//! Random loops over arrays give what a real JDK gives: at every length, and however their arrays overlap.

use std::process::Command;

use fastrand::Rng;
use hotglass_trace::record::compile_log::Decision;

use crate::compilers::{AT_ONCE, nmethods};
use crate::support::{Finished, Folder, jdk_tool};

const TYPES: [&str; 7] = ["byte", "char", "short", "int", "long", "float", "double"];
const LOOPS: usize = 140;

#[test]
fn random_loops_give_what_the_real_jdk_gives() {
    let folder = Folder::with(&[]);
    folder.write("Loops.java", program(&mut Rng::with_seed(1)));
    folder.compile(&["Loops.java"]);
    let real =
        Finished::of(Command::new(jdk_tool("java")).args(["-Xint", "-cp"]).arg(folder.path("classes")).arg("Loops"));
    for options in ["--trace t.hgt --detail locks", "--profile jdk25-compact"] {
        folder.run(&format!("run classes --tier optimized {options}")).exits(0).prints(&real.stdout);
    }
    let trace = folder.trace("t.hgt");
    let is_vectorized = |number: &usize| lanes(&trace, &format!("loop{number}")).is_some();
    let count = (0..LOOPS).filter(is_vectorized).count();
    assert!((LOOPS / 2..LOOPS).contains(&count), "{count} of the loops were vectorized");
}

#[test]
fn only_a_loop_that_the_profile_shows_to_be_long_is_vectorized() {
    let folder = Folder::with(&[]);
    let sum = |name| format!("static int {name}(int[] a) {{ int s = 0; for (int v : a) s += v; return s; }}\n");
    let main = "for (int i = 0; i < 20_000; i++) { few(new int[3]); many(new int[100]); }";
    folder.write(
        "Sums.java",
        format!("class Sums {{ {}{} public static void main(String[] a) {{ {main} }} }}", sum("few"), sum("many")),
    );
    for (flag, expected) in [("+", [None, Some(4)]), ("-", [None, None])] {
        folder.run(&format!("run Sums.java {AT_ONCE} -XX:{flag}UseSuperWord --trace t.hgt")).exits(0);
        let trace = folder.trace("t.hgt");
        assert!(nmethods(&trace, "few").iter().any(|code| code.level == 4));
        assert_eq!(["few", "many"].map(|name| lanes(&trace, name)), expected);
    }
}

fn lanes(trace: &hotglass_trace::recording::Recording, method: &str) -> Option<u32> {
    nmethods(trace, method).iter().flat_map(|code| &code.log.decisions).find_map(|decision| match decision {
        Decision::Vectorized { lanes, .. } => Some(*lanes),
        _ => None,
    })
}

fn program(random: &mut Rng) -> String {
    let (mut methods, mut calls) = (String::new(), String::new());
    for (number, kind) in (0..LOOPS).zip(TYPES.into_iter().cycle()) {
        let wide = if ["byte", "char", "short"].contains(&kind) { "int" } else { kind };
        let body: String = (0..random.u32(1..3)).map(|_| statement(random, kind)).collect();
        let test = ["i < to", "i <= to - 1"][random.usize(..2)];
        methods += &format!(
            "static {wide} loop{number}({kind}[] a, {kind}[] b, int from, int to, int d, {wide} k) {{
                {wide} s = k; for (int i = from; {test}; i++) {{ {body} }} return s; }}
            static void try{number}() {{
                long hash = 0;
                for (int length = -1; length < 42; length++) {{
                    {kind}[] a = new {kind}[90], b = length % 3 == 0 ? new {kind}[90] : a;
                    for (int i = 0; i < 90; i++) {{ a[i] = ({kind}) (i * 0x9E3779B97F4A7C15L >> 9); b[89 - i] += i; }}
                    hash = hash * 31 + bits(loop{number}(a, b, 20, 20 + length, length * 7 % 37 - 18, length * 1001));
                    for (int i = 0; i < 90; i++) hash = hash * 31 + bits(a[i]) + 3 * bits(b[i]);
                }}
                System.out.println(\"loop{number} \" + hash);
            }}\n"
        );
        calls += &format!("try{number}();\n");
    }
    format!(
        "class Loops {{
            static long bits(long value) {{ return value; }}
            static long bits(double value) {{ return Double.doubleToLongBits(value); }}
            {methods} public static void main(String[] args) {{ {calls} }} }}"
    )
}

fn statement(random: &mut Rng, kind: &str) -> String {
    let value = expression(random, kind, 2);
    match random.u32(..8) {
        0 => format!("s += {value};"),
        1 if !["float", "double"].contains(&kind) => format!("s ^= {value};"),
        _ => format!("{} = ({kind}) ({value});", element(random)),
    }
}

fn expression(random: &mut Rng, kind: &str, depth: u32) -> String {
    let Some(depth) = depth.checked_sub(1).filter(|_| random.u32(..5) > 0) else {
        return ["k".to_owned(), format!("({kind}) -77"), element(random), element(random), element(random)]
            [random.usize(..5)]
        .clone();
    };
    let [left, right] = [(); 2].map(|()| expression(random, kind, depth));
    let operators: &[&str] =
        if ["float", "double"].contains(&kind) { &["+", "-", "*", "/"] } else { &["+", "-", "*", "&", "|", "^"] };
    match (random.u32(..10), kind) {
        (0, "double") => format!("Math.sqrt({left})"),
        (0, "float") | (2.., _) => format!("({left} {} {right})", operators[random.usize(..operators.len())]),
        (0, _) => format!("({left} {} {})", ["<<", ">>", ">>>"][random.usize(..3)], random.u32(..70)),
        _ => format!("({kind}) ({}) {left}", [kind, kind, "byte"][random.usize(..3)]),
    }
}

fn element(random: &mut Rng) -> String {
    format!("{}[{}]", ["a", "b"][random.usize(..2)], ["i", "i", "i + 1", "i - 1", "i + d", "i - d"][random.usize(..6)])
}
