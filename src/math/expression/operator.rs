//! The binary operators, on C's 32-bit integers.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    LessOrEqual,
    Equal,
    And,
    Or,
}

impl Operator {
    /// Defined for all operands, because a kernel evaluates both sides of every branch. Overflow
    /// and division by zero are found by other means.
    #[inline(always)]
    pub(crate) fn apply(self, a: i32, b: i32) -> i32 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide | Self::Remainder if b == 0 => 0,
            Self::Divide => a.wrapping_div(b),
            Self::Remainder => a.wrapping_rem(b),
            Self::Less => (a < b).into(),
            Self::LessOrEqual => (a <= b).into(),
            Self::Equal => (a == b).into(),
            Self::And => ((a != 0) & (b != 0)).into(),
            Self::Or => ((a != 0) | (b != 0)).into(),
        }
    }
}
