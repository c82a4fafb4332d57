//! Java's primitive types, their awkward values, and the fields that a generated program has of each.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

use Primitive::*;

impl Primitive {
    pub const ALL: [Self; 8] = [Boolean, Byte, Char, Short, Int, Long, Float, Double];
    pub const NUMBERS: [Self; 7] = [Byte, Char, Short, Int, Long, Float, Double];

    pub fn is_floating(self) -> bool {
        matches!(self, Float | Double)
    }

    pub fn edge_values(self) -> Vec<String> {
        let values = match self {
            Boolean => "true false",
            Byte => "0 1 -1 7 127 -128",
            Char => "0 1 65 255 32768 65535",
            Short => "0 1 -1 256 32767 -32768",
            Int => "0 1 -1 2 3 -7 8 10 31 32 33 -64 255 65536 1000003 0x7fffffff 0x80000000 0x80000001",
            Long => {
                "0L 1L -1L 2L 5L -8L 63L 64L 0x7fffffffL 0x80000000L 0xffffffffL 0x100000000L -0x80000001L \
                 0x123456789abcdefL Long.MAX_VALUE Long.MIN_VALUE"
            }
            Float => {
                "0f -0f 1f -1f 0.1f 2f -2.5f 300.7f 16777216f 3e9f -1e19f Float.MIN_VALUE Float.MAX_VALUE Float.NaN \
                 Float.NEGATIVE_INFINITY"
            }
            Double => {
                "0d -0d 1d -1d 0.1 2d -2.5 70000.9 2147483647.5 -2147483649d 9.3e18 1e-300 Double.MIN_VALUE \
                 Double.MAX_VALUE Double.NaN Double.POSITIVE_INFINITY"
            }
        };
        values.split_whitespace().map(|value| format!("(({self}) {value})")).collect()
    }

    /// A `long` that tells all values apart, except one NaN from another.
    pub fn bits(self, value: &str) -> String {
        match self {
            Boolean => format!("({value} ? 1 : 0)"),
            Float => format!("Float.floatToIntBits({value})"),
            Double => format!("Double.doubleToLongBits({value})"),
            _ => value.to_owned(),
        }
    }

    /// An expression that gives edge values and ordinary ones by turns.
    pub fn sample(self) -> String {
        format!("{self}Sample()")
    }

    pub fn field(self) -> String {
        format!("{self} {self}Field;\n")
    }

    pub fn statics(self) -> String {
        let ordinary = match self {
            Boolean => "(draw() & 64) == 0".to_owned(),
            _ => format!("({self}) (draw() % 2000 / 7.0 - 100)"),
        };
        format!(
            "static {self} {self}Static;\nstatic {self}[] {self}Array = new {self}[8];\n\
             static final {self}[] {self}Edges = {{ {} }};\n\
             static {self} {} {{ return draw() % 3 == 0 ? {self}Edges[draw() % {self}Edges.length] : {ordinary}; }}\n",
            self.edge_values().join(", "),
            self.sample(),
        )
    }

    pub fn digest(self) -> String {
        let [of_class, element, of_object] =
            [format!("{self}Static"), "each".to_owned(), format!("each.{self}Field")].map(|value| self.bits(&value));
        format!(
            "mix({of_class});\nfor ({self} each : {self}Array) mix({element});\n\
             for (Base each : objects) mix({of_object});\n"
        )
    }

    pub fn refresh(self) -> String {
        let sample = self.sample();
        format!(
            "{self}Static = {sample};\n{self}Array[round & 7] = {sample};\nobjects[round & 3].{self}Field = {sample};\n"
        )
    }
}

impl fmt::Display for Primitive {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}
