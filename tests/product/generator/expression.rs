//! Random expressions. `depth` bounds their nesting, and each is safe to use as an operand.

use super::primitive::Primitive::{self, *};
use super::{Dispatch, Generator, MAX_COST, Method};

impl Generator {
    pub(super) fn expression(&mut self, kind: Primitive, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.operand(kind) };
        match self.rng.u32(..20) {
            0..2 => self.operand(kind),
            2..5 => self.place(kind, depth),
            5..8 => self.call(kind, depth).unwrap_or_else(|| self.place(kind, depth)),
            8 => {
                let condition = self.condition(depth);
                format!("({condition} ? {} : {})", self.expression(kind, depth), self.expression(kind, depth))
            }
            9 => format!("({})", self.assignment(kind, depth)),
            _ if kind == Boolean => self.comparison(depth),
            10..13 => {
                let from = self.pick(&Primitive::NUMBERS);
                format!("(({kind}) {})", self.expression(from, depth))
            }
            13 => format!("(({kind}) {})", self.oddity(depth)),
            14 => {
                let operator = if kind.is_floating() { "-" } else { self.pick(&["-", "~"]) };
                format!("(({kind}) {operator}{})", self.expression(kind, depth))
            }
            _ => {
                let left = self.expression(kind, depth);
                let (operator, right) = self.operation(kind, depth);
                format!("(({kind}) ({left} {operator} {right}))")
            }
        }
    }

    fn operand(&mut self, kind: Primitive) -> String {
        match self.rng.u32(..8) {
            0..2 => self.pick(&kind.edge_values()),
            2 if kind != Boolean => format!("(({kind}) {})", self.counter()),
            _ => self.variable(kind),
        }
    }

    fn variable(&mut self, kind: Primitive) -> String {
        let of_kind = self.scope.variables.iter().filter(|(_, other)| *other == kind).map(|(name, _)| name);
        self.rng.choice(of_kind.collect::<Vec<_>>()).cloned().unwrap_or_else(|| format!("{kind}Static"))
    }

    pub(super) fn counter(&mut self) -> String {
        self.rng.choice(&self.scope.counters).cloned().unwrap_or_else(|| "round".to_owned())
    }

    /// Something that can be assigned.
    fn place(&mut self, kind: Primitive, depth: u32) -> String {
        match self.rng.u32(..15) {
            12.. => self.cell_place(kind).unwrap_or_else(|| self.variable(kind)),
            0..2 => format!("{kind}Static"),
            2..4 => format!("{}.{kind}Field", self.object(depth)),
            4..6 => format!("{kind}Array[{}]", self.index(depth)),
            6 if kind == Int => format!("grid[{}][{}]", self.index(depth), self.index(0)),
            7 if kind == Int && self.one_in(3) => "signal".to_owned(),
            _ => self.variable(kind),
        }
    }

    pub(super) fn assignment(&mut self, kind: Primitive, depth: u32) -> String {
        let place = self.place(kind, depth);
        match self.rng.u32(..8) {
            0..3 => format!("{place} = {}", self.expression(kind, depth)),
            3 if kind != Boolean => self.pick(&[format!("{place}++"), format!("--{place}")]),
            _ => {
                let (operator, right) = self.operation(kind, depth);
                format!("{place} {operator}= {right}")
            }
        }
    }

    /// A binary operator and its right operand.
    fn operation(&mut self, kind: Primitive, depth: u32) -> (&'static str, String) {
        let operator = match kind {
            Boolean => self.pick(&["&", "|", "^"]),
            Float | Double => self.pick(&["+", "+", "-", "-", "*", "*", "/", "/", "%"]),
            _ => self.pick(&["+", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"]),
        };
        let right = match operator {
            "<<" | ">>" | ">>>" => {
                let distance = self.pick(&[Int, Int, Long]);
                self.expression(distance, depth)
            }
            "/" | "%" if !kind.is_floating() => match self.rng.u32(..12) {
                0 => self.expression(kind, depth),
                1..3 => format!("(round - {})", self.late_round()),
                3..7 => self.pick(&["2", "3", "7", "8", "10", "-1", "-4", "-5", "1", "1024", "0x80000000"]).to_owned(),
                7 => format!("({})", self.rng.i32(..) >> self.rng.u32(..30) | 1),
                8 if kind == Long => format!("({}L)", self.rng.i64(..) >> self.rng.u32(..40) | 2),
                _ => format!("({} | 1)", self.expression(kind, depth)),
            },
            _ => self.expression(kind, depth),
        };
        (operator, right)
    }

    pub(super) fn condition(&mut self, depth: u32) -> String {
        if self.one_in(3) { self.late() } else { self.comparison(depth) }
    }

    /// False until a late round.
    pub(super) fn late(&mut self) -> String {
        let round = self.late_round();
        match self.rng.u32(..3) {
            0 => format!("(round > {round})"),
            1 => format!("(round >= {round} && {} % 4 == 3)", self.counter()),
            _ => self.once(),
        }
    }

    /// True in one late round.
    pub(super) fn once(&mut self) -> String {
        format!("(round == {})", self.late_round())
    }

    fn comparison(&mut self, depth: u32) -> String {
        match self.rng.u32(..10) {
            0 => format!("((Object) {} instanceof {})", self.object(depth), self.pick(&["Early", "Late", "Op"])),
            1 => format!("((Base) {} {} {})", self.object(depth), self.pick(&["==", "!="]), self.object(0)),
            2 => format!("(!{})", self.expression(Boolean, depth)),
            3..5 => {
                let operator = self.pick(&["&&", "||", "^", "=="]);
                format!("({} {operator} {})", self.expression(Boolean, depth), self.expression(Boolean, depth))
            }
            _ => {
                let (kind, operator) = (self.pick(&Primitive::NUMBERS), self.pick(&["<", "<=", ">", ">=", "==", "!="]));
                format!("({} {operator} {})", self.expression(kind, depth), self.expression(kind, depth))
            }
        }
    }

    /// For an array of eight.
    pub(super) fn index(&mut self, depth: u32) -> String {
        match self.rng.u32(..12) {
            0 => format!("({} ? {} : 2)", self.once(), self.pick(&["-1", "8", "0x7fffffff", "0x80000000"])),
            1..3 => self.rng.u32(..8).to_string(),
            3 if !self.scope.counters.is_empty() && self.one_in(2) => {
                format!("({} {} ({} ? 1 : 0))", self.counter(), self.pick(&["+", "-"]), self.once())
            }
            3..8 if !self.scope.counters.is_empty() => self.counter(),
            _ => format!("({} & 7)", self.expression(Int, depth)),
        }
    }

    /// Of class `Base`.
    pub(super) fn object(&mut self, depth: u32) -> String {
        let near = self.rng.choice(&self.scope.objects).unwrap().clone();
        match self.rng.u32(..24) {
            0 => format!("({} ? null : {near})", self.once()),
            1 => format!("((Base) ({} ? lock : {near}))", self.once()),
            2 => format!("({} ? (Early) (Base) {near} : {near})", self.once()),
            3 => format!("({} ? new {}() : {near})", self.late(), self.pick(&["Late", "Later"])),
            4 if !self.scope.leaf => format!("new {}()", self.pick(&["Base", "Early"])),
            5..8 => format!("{near}.next"),
            8..10 => format!("objects[{} & 3]", self.expression(Int, depth)),
            10..15 => "shared".to_owned(),
            _ => near,
        }
    }

    fn call(&mut self, kind: Primitive, depth: u32) -> Option<String> {
        let scope = &self.scope;
        let fits = |method: &&Method| {
            (method.result == Boolean) == (kind == Boolean) && scope.cost + method.cost * scope.repeats < MAX_COST
        };
        let method =
            self.rng.choice(self.methods.iter().filter(fits).collect::<Vec<_>>()).filter(|_| !scope.leaf)?.clone();
        self.scope.cost += method.cost * self.scope.repeats;
        let receiver = match method.dispatch {
            Dispatch::Static => String::new(),
            Dispatch::Interface if self.one_in(2) => "op.".to_owned(),
            Dispatch::Interface => format!("((Op) {}).", self.object(depth)),
            Dispatch::Virtual => format!("{}.", self.object(depth)),
        };
        let mut arguments = vec![self.object(0)];
        arguments.extend(method.parameters.iter().map(|kind| self.expression(*kind, depth.min(1))));
        Some(format!("(({kind}) {receiver}{}({}))", method.name, arguments.join(", ")))
    }

    /// A number from the library, from a class that is not initialised yet, or from a new array.
    fn oddity(&mut self, depth: u32) -> String {
        let kind = self.pick(&[Int, Long, Float, Double]);
        let value = self.expression(kind, depth);
        match self.rng.u32(..16) {
            13 => format!("Math.fma({value}, {}, {})", self.operand(kind), self.operand(kind)),
            // Not those whose last bit can differ from the JDK's, which fidelity.md lists.
            14 => format!("StrictMath.{}({value})", self.pick(&["tan", "atan", "tanh", "expm1"])),
            15 => format!("StrictMath.atan2({value}, {})", self.operand(kind)),
            10 => format!("Integer.numberOf{}Zeros((int) {value})", self.pick(&["Leading", "Trailing"])),
            11 => format!("Long.numberOf{}Zeros((long) {value})", self.pick(&["Leading", "Trailing"])),
            12 => format!("Math.multiplyHigh((long) {value}, {})", self.operand(Long)),
            0 => format!("({} ? Lazy.value++ : {value})", self.late()),
            1 => format!("({} ? Broken.value : {value})", self.once()),
            2 => format!("(new {kind}[{} % 9]).length", self.index(0)),
            3 => format!("(new {kind}[] {{ {value}, 1, {} }})[{} & 1]", self.operand(kind), self.counter()),
            4 => format!("Math.abs({value})"),
            5 => format!("Math.sqrt({value})"),
            6 => format!("recurse({} & 3, (long) {value})", self.counter()),
            // The loop runs with operands of the enclosing expression on the stack.
            7 => {
                let (total, turn) = (self.fresh_name("t"), self.fresh_name("k"));
                let sum = format!("for (int {turn} = 0; {turn} < 3; {turn}++) {total} += {};", self.operand(kind));
                format!(
                    "(switch (round & 1) {{ case 0 -> {value}; default -> {{ {kind} {total} = 0; {sum} yield {total}; }} }})"
                )
            }
            _ => format!("Math.{}({value}, {})", self.pick(&["min", "max"]), self.expression(kind, depth)),
        }
    }
}
