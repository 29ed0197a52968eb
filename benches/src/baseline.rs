//! A fair scalar baseline: shift-and-AND on `u128`, with the shapes sharing their terms, no key
//! to keep up, and the processor's own popcount.

use tilewright::Game;
use tilewright::tetress::{Bitboard, Position};

const ALL: u128 = Bitboard::FULL.bits();
const LEFT: u128 = Bitboard::LINES[11].bits();
const RIGHT: u128 = Bitboard::LINES[21].bits();

/// The tokens of a position that is past the free first moves and well short of the limit.
#[derive(Clone, Copy)]
struct Tokens {
    mover: u128,
    opponent: u128,
}

#[inline(always)]
fn east(cells: u128) -> u128 {
    (cells >> 1 & !RIGHT) | (cells << 10 & RIGHT)
}

#[inline(always)]
fn west(cells: u128) -> u128 {
    (cells << 1 & (ALL & !LEFT)) | (cells >> 10 & LEFT)
}

#[inline(always)]
fn south(cells: u128) -> u128 {
    (cells >> 11 | cells << 110) & ALL
}

#[inline(always)]
fn north(cells: u128) -> u128 {
    (cells << 11 | cells >> 110) & ALL
}

#[inline(always)]
fn count_fits(cells: u128) -> u32 {
    let (n, s, w, e) = (north(cells), south(cells), west(cells), east(cells));
    let (nw, ne, sw, se) = (west(n), east(n), west(s), east(s));
    let (row, column) = (cells & w & e, cells & n & s);
    let (right_bend, left_bend) = (cells & s & e, cells & s & w);
    let mut fits = 0;
    for fourth in [east(e), n, s, nw, ne, sw, se] {
        fits += (row & fourth).count_ones();
    }
    for fourth in [south(s), w, e, nw, ne, sw, se] {
        fits += (column & fourth).count_ones();
    }
    for fourth in [se, sw, ne] {
        fits += (right_bend & fourth).count_ones();
    }
    fits + (left_bend & se).count_ones() + (left_bend & nw).count_ones()
}

#[inline(always)]
fn out_of_touch(empty: u128, tokens: u128) -> u128 {
    empty & !(north(tokens) | south(tokens) | west(tokens) | east(tokens))
}

/// Calls `visit` with each child's tokens and empty cells.
#[inline(always)]
fn for_each_child(position: &Position, mut visit: impl FnMut(Tokens, u128)) {
    let [mover, opponent] = [position.to_move(), !position.to_move()].map(|c| position.tokens(c));
    for mv in position.legal_moves() {
        let kept = !position.cleared_by(mv);
        let (mover, opponent) = ((opponent & kept).bits(), ((mover | mv.mask()) & kept).bits());
        visit(Tokens { mover, opponent }, ALL & !(mover | opponent));
    }
}

/// Runs `code` compiled with the scalar bit instructions that a default x86-64 build lacks.
#[inline(always)]
fn with_popcount<T>(code: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
    {
        #[target_feature(enable = "popcnt,bmi1,bmi2")]
        fn run<T>(code: impl FnOnce() -> T) -> T {
            code()
        }
        #[expect(unsafe_code)]
        // SAFETY: the processor has the three features, as was just checked.
        return unsafe { run(code) };
    }
    code()
}

/// The mobility of the mover and of the opponent, each summed over all children.
pub fn children_mobility(position: &Position) -> [u32; 2] {
    with_popcount(
        #[inline(always)]
        || {
            let mut sums = [0; 2];
            for_each_child(
                position,
                #[inline(always)]
                |child, empty| {
                    let fits = count_fits(empty);
                    sums[0] += fits - count_fits(out_of_touch(empty, child.mover));
                    sums[1] += fits - count_fits(out_of_touch(empty, child.opponent));
                },
            );
            sums
        },
    )
}

/// Perft 3, with the last move counted.
pub fn perft_3(position: &Position) -> u64 {
    let replies = |position: Position| {
        with_popcount(
            #[inline(always)]
            || {
                let mut paths = 0;
                for_each_child(
                    &position,
                    #[inline(always)]
                    |child, empty| {
                        paths += count_fits(empty) - count_fits(out_of_touch(empty, child.mover));
                    },
                );
                u64::from(paths)
            },
        )
    };
    position.move_list().into_iter().map(|mv| replies(position.after(mv))).sum()
}
