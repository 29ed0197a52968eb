//! The operators of bitboards.

/// Gives a bitboard `&`, `|` and `^`, and their assignments, from one rule for all three. They are
/// always inlined, so a kernel that uses them keeps its vector path.
///
/// ```
/// #[derive(Clone, Copy)]
/// struct Cells([u64; 2]);
///
/// tilewright_simd::bit_operators!(Cells, |a, b, op| Cells([0, 1].map(|i| op(a.0[i], b.0[i]))));
///
/// let mut cells = Cells([0b110, 1]);
/// cells ^= Cells([0b011, 1]);
/// assert_eq!(cells.0, [0b101, 0]);
/// ```
#[macro_export]
macro_rules! bit_operators {
    (@one $Operator:ident $operate:ident $Assign:ident $assign:ident,
     $set:ty $(where $($generic:ident: $bound:path);+)?, |$a:ident, $b:ident, $op:ident| $rule:expr) => {
        impl$(<$($generic: $bound),+>)? ::std::ops::$Operator for $set {
            type Output = Self;

            #[inline(always)]
            fn $operate(self, other: Self) -> Self {
                let ($a, $b, $op) = (self, other, ::std::ops::$Operator::$operate);
                $rule
            }
        }

        impl$(<$($generic: $bound),+>)? ::std::ops::$Assign for $set {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = ::std::ops::$Operator::$operate(*self, other);
            }
        }
    };
    ($($set_and_rule:tt)+) => {
        $crate::bit_operators!(@one BitAnd bitand BitAndAssign bitand_assign, $($set_and_rule)+);
        $crate::bit_operators!(@one BitOr bitor BitOrAssign bitor_assign, $($set_and_rule)+);
        $crate::bit_operators!(@one BitXor bitxor BitXorAssign bitxor_assign, $($set_and_rule)+);
    };
}
