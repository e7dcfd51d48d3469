//! Puts together the WGSL of a kernel. All that it adds to the files is numbers and fixed words.

use itertools::Itertools;

use super::schedule::{LANES, Shape};
use crate::engine::batch::Kernel;
use crate::expression::{Field, Op, Operator, Program};

/// The wide arithmetic and the workgroup's slots, which need the constant `SLOTS`.
pub(super) fn arithmetic(int64: bool) -> String {
    let wide = if int64 {
        include_str!("../../../shaders/wide_native.wgsl")
    } else {
        include_str!("../../../shaders/wide_pairs.wgsl")
    };
    [wide, include_str!("../../../shaders/sums.wgsl")].concat()
}

pub(super) fn source(kernel: &Kernel, int64: bool) -> String {
    let Shape { tile, slots, .. } = Shape::of(kernel);
    let (held_stride, streamed_stride) = kernel.strides();
    let constants = format!(
        "const LANES = {LANES}u;\nconst TILE = {tile}u;\nconst SLOTS = {slots}u;\n\
         const HELD_STRIDE = {held_stride}u;\nconst STREAMED_STRIDE = {streamed_stride}u;\n"
    );
    let (file, written) = match kernel {
        Kernel::Product => (include_str!("../../../shaders/product.wgsl"), String::new()),
        Kernel::Cover { words, need } => (
            include_str!("../../../shaders/cover.wgsl"),
            format!("const WORDS = {words}u;\nconst NEED = {need}u;\n"),
        ),
        Kernel::Question(program) => {
            (include_str!("../../../shaders/question.wgsl"), question(program))
        }
    };
    [&constants, &arithmetic(int64), include_str!("../../../shaders/join.wgsl"), file, &written]
        .concat()
}

fn question(program: &Program) -> String {
    // A struct needs a member, and an entry always has room for one word.
    let words = 0..program.words().max(1);
    let members = words.clone().map(|w| format!("w{w}: vec4<u32>")).join(", ");
    let loads = words.clone().map(|w| format!("gather(at, {}u)", 6 + w)).join(", ");
    let vectors = (1..(2 + words.end).div_ceil(4))
        .map(|v| format!("    let v{v} = words[streamed + {v}u];\n"))
        .join("");
    let sums = words
        .map(|w| format!("    let w{w} = held.w{w} + v{}[{}];\n", (2 + w) / 4, (2 + w) % 4))
        .join("");
    let registers = (program.ops.iter().enumerate())
        .map(|(register, &op)| {
            format!("    let r{register} = {};\n", expression(op, &program.fields))
        })
        .join("");
    format!(
        "const ONE_BIN = {};\n\
         struct Held {{ {members} }}\n\
         fn load_held(at: vec4<u32>) -> Held {{ return Held({loads}); }}\n\
         fn ask(held: Held, v0: vec4<u32>, streamed: u32) -> Answer {{\n\
         {vectors}{sums}{registers}    return Answer(truth(r{}), vec4<u32>(r{}));\n}}\n",
        program.bins == 1,
        program.condition,
        program.outcome,
    )
}

fn expression(op: Op, fields: &[Field]) -> String {
    let int = |value: i64| format!("vec4<i32>({value})");
    let test = |test: String| format!("vec4<i32>({test})");
    match op {
        Op::Constant(value) => int(value.into()),
        Op::Input(index) => {
            let Field { word, shift, mask, base } = fields[index];
            format!("vec4<i32>((w{word} >> vec4({shift}u)) & vec4({mask}u)) + {}", int(base.into()))
        }
        Op::Within(value, range) => {
            test(format!("(r{value} >= {}) & (r{value} <= {})", int(range.low), int(range.high)))
        }
        Op::Bit { mask, index } => format!("(r{mask} >> vec4<u32>(r{index})) & vec4(1i)"),
        Op::Choose(test, then, otherwise) => {
            format!("select(r{otherwise}, r{then}, truth(r{test}))")
        }
        Op::Binary(operator, a, b) => match operator {
            Operator::Add => format!("r{a} + r{b}"),
            Operator::Subtract => format!("r{a} - r{b}"),
            Operator::Multiply => format!("r{a} * r{b}"),
            Operator::Divide => format!("quotient(r{a}, r{b})"),
            Operator::Remainder => format!("remainder(r{a}, r{b})"),
            Operator::Less => test(format!("r{a} < r{b}")),
            Operator::LessOrEqual => test(format!("r{a} <= r{b}")),
            Operator::Equal => test(format!("r{a} == r{b}")),
            Operator::And => test(format!("truth(r{a}) & truth(r{b})")),
            Operator::Or => test(format!("truth(r{a}) | truth(r{b})")),
        },
    }
}
