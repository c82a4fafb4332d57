//! Writes the body of a method that no class file holds.

use hotglass_classfile::{
    BasicType, Code, InvokeKind, Kind, Marks, Member, MethodAccessFlags, MethodDefinition, Op, Signature, Symbol,
    class_of,
};

pub struct CodeWriter {
    method: MethodDefinition,
    code: Code,
    /// The kind and slot of the receiver, if there is one, and of each parameter.
    arguments: Vec<(Kind, u16)>,
}

/// A forward branch whose target is not yet known.
pub struct Branch(usize);

impl CodeWriter {
    pub fn new(name: &str, descriptor: &str, flags: MethodAccessFlags) -> Self {
        let receiver = (!flags.contains(MethodAccessFlags::STATIC)).then_some(Kind::Reference);
        let parameters = Signature::parse(descriptor).map(|signature| signature.parameters).unwrap_or_default();
        let mut code = Code::default();
        let mut arguments = Vec::new();
        for kind in receiver.into_iter().chain(parameters.into_iter().map(Kind::of)) {
            arguments.push((kind, code.max_locals));
            code.max_locals = code.max_locals.saturating_add(kind.slots());
        }
        code.max_stack = 4;
        let (name, descriptor) = (name.to_owned(), descriptor.to_owned());
        let method = MethodDefinition { name, descriptor, flags, code: None, marks: Marks::default() };
        Self { method, code, arguments }
    }

    pub fn finish(self) -> MethodDefinition {
        MethodDefinition { code: Some(self.code.into_lazy()), ..self.method }
    }

    pub fn op(&mut self, op: Op) {
        self.code.ops.push(op);
    }

    pub fn with_symbol(&mut self, op: fn(u32) -> Op, symbol: Symbol) {
        let index = self.code.add_symbol(symbol);
        self.op(op(index));
    }

    pub fn with_class(&mut self, op: fn(u32) -> Op, class: &str) {
        self.with_symbol(op, Symbol::Class(class.to_owned()));
    }

    pub fn load_argument(&mut self, number: usize) -> Option<()> {
        let (kind, slot) = *self.arguments.get(number)?;
        self.op(Op::Load(kind, slot));
        Some(())
    }

    pub fn invoke(&mut self, kind: InvokeKind, class: &str, name: &str, descriptor: &str) {
        let slots = Signature::parse(descriptor).map_or(0, |signature| signature.parameter_slots());
        self.code.max_stack = self.code.max_stack.max((slots as u16).saturating_add(4));
        let index = self.code.add_symbol(Symbol::Method(Member::new(class, name, descriptor)));
        self.op(Op::Invoke(kind, index));
    }

    /// Leaves a new, constructed instance on the stack.
    pub fn construct(&mut self, class: &str, constructor_holder: &str) {
        self.with_class(Op::New, class);
        self.dup();
        self.invoke(InvokeKind::Special, constructor_holder, "<init>", "()V");
    }

    pub fn dup(&mut self) {
        self.op(Op::Shuffle(hotglass_classfile::Shuffle::Dup { count: 1, under: 0 }));
    }

    pub fn return_int(&mut self, value: i32) {
        self.op(Op::int(value));
        self.op(Op::Return(Some(Kind::Int)));
    }

    /// `op`'s target is set by [`Self::land`].
    pub fn branch(&mut self, op: Op) -> Branch {
        self.op(op);
        Branch(self.code.ops.len() - 1)
    }

    pub fn land(&mut self, branch: Branch) {
        let here = self.code.ops.len() as u32;
        if let Op::If(.., target) | Op::IfCompare(.., target) = &mut self.code.ops[branch.0] {
            *target = here;
        }
    }

    /// Casts, boxes, unboxes or widens the top of the stack from one descriptor's type to the other's.
    pub fn adapt(&mut self, from: &str, to: &str) {
        match (BasicType::of(from), BasicType::of(to)) {
            _ if from == to => {}
            (BasicType::Reference, BasicType::Reference) => self.with_class(Op::CheckCast, class_of(to)),
            (BasicType::Reference, wanted) => {
                let boxed = BasicType::boxed_by(class_of(from)).unwrap_or(wanted);
                let getter = format!("{}Value", boxed.keyword());
                self.with_class(Op::CheckCast, boxed.box_class());
                self.invoke(InvokeKind::Virtual, boxed.box_class(), &getter, &format!("(){}", boxed.descriptor()));
                self.adapt(boxed.descriptor(), to);
            }
            (primitive, BasicType::Reference) => {
                let boxed = BasicType::boxed_by(class_of(to)).unwrap_or(primitive);
                self.adapt(from, boxed.descriptor());
                let descriptor = format!("({})L{};", boxed.descriptor(), boxed.box_class());
                self.invoke(InvokeKind::Static, boxed.box_class(), "valueOf", &descriptor);
            }
            (narrow, wide) if narrow.kind() != wide.kind() => self.op(Op::Convert(narrow.kind(), wide)),
            _ => {}
        }
    }
}
