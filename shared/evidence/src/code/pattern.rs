//! Matches an instruction against a pattern such as `lock cmpxchg [O],L`.
//!
//! | Pattern | Matches |
//! |---|---|
//! | `A` | a register of any width, the same one throughout a sequence |
//! | `rax`, `rsp`, `r15`, `rip`, `7`, `_` | that register, that number, anything |
//! | `[A]`, `[A+_]`, `[A+B]` | memory at a register: exactly, with any displacement, with an index |
//! | `[A-2]` | a field of a monitor, reached through a header that still has its tag |
//! | `[A-_]` | memory a page or more below a register |
//! | `jcc`, `ja` | `je` or `jne`; any jump if greater |
//! | `x / y` | either pattern |

use iced_x86::{Instruction, Mnemonic, OpKind, Register};

/// What each capital letter stands for.
#[derive(Clone, Copy, Default)]
pub struct Bindings([Register; 26]);

impl Bindings {
    pub fn matching(self, pattern: &str, instruction: &Instruction) -> Option<Self> {
        pattern.split(" / ").find_map(|pattern| {
            let mut bindings = self;
            bindings.instruction(pattern, instruction).then_some(bindings)
        })
    }

    fn instruction(&mut self, pattern: &str, instruction: &Instruction) -> bool {
        let unlocked = pattern.strip_prefix("lock ");
        let (name, operands) = unlocked.unwrap_or(pattern).split_once(' ').unwrap_or((pattern, ""));
        unlocked.is_some() == instruction.has_lock_prefix()
            && is_named(name, instruction.mnemonic())
            && (operands.is_empty()
                || (0..).zip(operands.split(',')).all(|(index, it)| self.operand(it, instruction, index)))
    }

    fn operand(&mut self, pattern: &str, instruction: &Instruction, index: u32) -> bool {
        let kind = instruction.op_kind(index);
        if let Some(address) = pattern.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            kind == OpKind::Memory && self.address(address, instruction)
        } else if let Ok(number) = pattern.parse::<i64>() {
            instruction.try_immediate(index).is_ok_and(|found| found as i32 == number as i32)
        } else {
            pattern == "_" || kind == OpKind::Register && self.register(pattern, instruction.op_register(index))
        }
    }

    fn address(&mut self, pattern: &str, instruction: &Instruction) -> bool {
        let (base, rest) = pattern.split_at(pattern.find(['+', '-']).unwrap_or(pattern.len()));
        let (index, displacement) = (instruction.memory_index(), instruction.memory_displacement64());
        self.register(base, instruction.memory_base())
            && match rest {
                "" => index == Register::None && displacement == 0,
                "+_" => index == Register::None,
                "-2" => index == Register::None && displacement % 8 == 6,
                "-_" => index == Register::None && (displacement as i64) <= -0x1000,
                _ => self.register(&rest[1..], index),
            }
    }

    fn register(&mut self, pattern: &str, register: Register) -> bool {
        let register = register.full_register();
        match pattern.as_bytes() {
            _ if register == Register::None => false,
            [letter @ b'A'..=b'Z'] => {
                let bound = &mut self.0[usize::from(letter - b'A')];
                [Register::None, register].contains(&std::mem::replace(bound, register))
            }
            b"rax" => register == Register::RAX,
            b"rsp" => register == Register::RSP,
            b"r15" => register == Register::R15,
            b"rip" => register == Register::RIP,
            _ => pattern == "_",
        }
    }
}

fn is_named(name: &str, mnemonic: Mnemonic) -> bool {
    use Mnemonic::*;
    name == match mnemonic {
        Je | Jne => "jcc",
        Jg | Jge | Ja | Jae => "ja",
        Jmp => "jmp",
        Mov => "mov",
        Lea => "lea",
        Add => "add",
        Sub => "sub",
        Inc => "inc",
        Dec => "dec",
        And => "and",
        Or => "or",
        Xor => "xor",
        Cmp => "cmp",
        Test => "test",
        Cmpxchg => "cmpxchg",
        Hlt => "hlt",
        _ => return false,
    }
}
