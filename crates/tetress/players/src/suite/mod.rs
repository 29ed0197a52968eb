//! The suite that checks a move generator for Tetress: its rules, as tests of a move.

mod boards;
#[cfg(test)]
mod tests;

use tilewright_engine::movegen::{Suite, kinds};
use tilewright_engine::phrases::counted;
use tilewright_engine::{Game, perft};

use crate::{ACTION_LIMIT, Bitboard, Cell, Colour, Move, Position, SIZE};

/// The steps from a piece's cell to a token, and the words for them.
const STEPS: [(i8, i8); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
const SIDES: [&str; 4] = ["above", "below", "to the left of", "to the right of"];

const LINES: usize = SIZE as usize;

/// The suite that checks a move generator for Tetress. [`Suite`] has an example.
pub fn suite() -> Suite<Position> {
    let parts = [placing, touching, forbidding, clearing, ending, continuing];
    parts
        .iter()
        .fold(Suite::new(Position::default()), |suite, declare| declare(suite))
        .games(4)
        .positions(1, boards::for_lists)
        .positions(2, |random| boards::for_play(random, 1200))
        .positions(2, boards::second_action)
        .positions(3, |random| boards::for_play(random, 800))
        .positions(3, boards::pockets)
        .positions(4, boards::pockets)
        .optional("the first action on a board that has tokens", boards::first_actions)
        .shrinking(2 * Cell::COUNT, simpler)
}

fn placing(suite: Suite<Position>) -> Suite<Position> {
    let shapes = |position: &Position| kinds(position, |mv| Some(shape(mv)));
    let places = |position: &Position| {
        kinds(position, |mv| (position.actions() > 1).then(|| Position::move_index(mv).into()))
    };
    suite
        .rule_of_kinds("A piece has any of the 19 shapes", 1, shapes, drawing)
        .rule_of_kinds("A piece may lie anywhere", 1, places, |index| placement(index).to_string())
        .rule("A piece may wrap round the left and right edges", 1, |_, mv| spans(mv, LINES))
        .rule("A piece may wrap round the top and bottom edges", 1, |_, mv| spans(mv, 0))
        .rule("A piece may wrap both ways at once", 1, |_, mv| spans(mv, 0) && spans(mv, LINES))
        .rule("A piece may fill a line", 1, clears)
        .rule("Red's first piece may go anywhere", 1, |position, _| position.actions() == 0)
        .rule("Blue's first piece may go anywhere", 1, |position, _| position.actions() == 1)
        .rule("A side moves though its opponent has no tokens", 1, |position, _| {
            position.actions() > 1 && other(position).is_empty()
        })
        .rule("Play goes on until action 150", 1, |position, _| {
            position.actions() + 2 >= ACTION_LIMIT
        })
}

fn touching(suite: Suite<Position>) -> Suite<Position> {
    let by_side = |position: &Position| sole_contacts(position, |_, _, step| step);
    let by_cell = |position: &Position| {
        sole_contacts(position, |mv, square, step| mv.unsorted_cells()[square].index() * 4 + step)
    };
    let by_square = |position: &Position| {
        sole_contacts(position, |mv, square, step| (shape(mv) * 4 + square) * 4 + step)
    };
    let across = |steps: [usize; 2]| {
        move |position: &Position| {
            let at_edge = |&(_, kind): &(Move, usize)| {
                let (cell, step) = (cell_at(kind / 4), kind % 4);
                let place = if step < 2 { cell.row() } else { cell.column() };
                steps.contains(&step) && place == [0, SIZE - 1][step % 2]
            };
            by_cell(position).into_iter().filter(at_edge).map(|(mv, _)| mv).collect()
        }
    };
    let builds = |colour| move |at: &Position, _| at.to_move() == colour && at.actions() > 1;
    suite
        .rule("Red builds on red tokens", 1, builds(Colour::Red))
        .rule("Blue builds on blue tokens", 1, builds(Colour::Blue))
        .rule_of_kinds("A token on any side of a piece touches it", 1, by_side, |step| {
            format!("one {} it", SIDES[step])
        })
        .rule_of_kinds("Every cell has four neighbours", 1, by_cell, |kind| {
            format!("the one {} {}", SIDES[kind % 4], cell_at(kind / 4))
        })
        .rule_of_kinds("Any cell of a piece may be the one that touches", 1, by_square, |kind| {
            drawing(kind / 16)
        })
        .rule_of_moves("Cells touch across the left and right edges", 1, across([2, 3]))
        .rule_of_moves("Cells touch across the top and bottom edges", 1, across([0, 1]))
        .rule("A piece that touches several tokens is one move", 1, |position, mv| {
            contacts(own(position), mv).nth(1).is_some()
        })
        .rule("A piece may touch the opponent's tokens", 1, |position, mv| {
            meets(mv.mask().neighbours(), other(position))
        })
}

fn forbidding(suite: Suite<Position>) -> Suite<Position> {
    let on_own = |position: &Position| covering(position, own(position), |_, _| 0);
    let on_other = |position: &Position| covering(position, other(position), |_, _| 0);
    let by_cell = |position: &Position| {
        covering(position, !position.empty_cells(), |mv, square| {
            mv.unsorted_cells()[square].index()
        })
    };
    let by_square = |position: &Position| {
        covering(position, !position.empty_cells(), |mv, square| shape(mv) * 4 + square)
    };
    let bare = |found: Vec<(Move, usize)>| found.into_iter().map(|(mv, _)| mv).collect();
    let second = |position: &Position| {
        detached(position, if position.actions() < 4 { Bitboard::FULL } else { Bitboard::EMPTY })
    };
    let diagonal = |position: &Position| {
        let corners =
            |cell: Cell| [(-1, -1), (-1, 1), (1, -1), (1, 1)].map(|(r, c)| cell.offset(r, c));
        detached(position, own(position).into_iter().flat_map(corners).collect())
    };
    suite
        .rule_of_moves("A piece may not cover the mover's tokens", 1, move |at| bare(on_own(at)))
        .rule_of_moves("A piece may not cover the opponent's tokens", 1, move |at| {
            bare(on_other(at))
        })
        .rule_of_kinds("A token blocks its cell", 1, by_cell, |index| cell_at(index).to_string())
        .rule_of_kinds("All four cells must be empty", 1, by_square, |kind| drawing(kind / 4))
        .rule_of_moves("A piece must touch a token of the mover's", 1, |position| {
            detached(position, Bitboard::FULL)
        })
        .rule_of_moves("Only the game's first two pieces need not touch", 1, second)
        .rule_of_moves("A piece must touch, however few tokens are left", 1, |position| {
            let is_bare = position.actions() > 3 && (!position.empty_cells()).count() < 8;
            if is_bare { detached(position, Bitboard::FULL) } else { Vec::new() }
        })
        .rule_of_moves("Touching at a corner is not enough", 1, diagonal)
        .rule_of_moves("Touching the opponent's tokens is not enough", 1, |position| {
            detached(position, other(position).neighbours())
        })
}

/// A clearing counts only if the replies can show it.
fn clearing(suite: Suite<Position>) -> Suite<Position> {
    type Test = fn(&Position, Move, [u32; 2]) -> bool;
    let tests: [(&str, Test); 13] = [
        ("A full line is emptied, of both colours and of the new piece", |_, _, _| true),
        ("A full row is cleared", |_, _, [rows, _]| rows != 0),
        ("A full column is cleared", |_, _, [_, columns]| columns != 0),
        ("All full rows are cleared", |_, _, [rows, _]| rows.count_ones() > 1),
        ("All full columns are cleared", |_, _, [_, columns]| columns.count_ones() > 1),
        ("Full rows and columns are cleared at once", |_, _, lines| !lines.contains(&0)),
        ("Full lines need not be side by side", |_, _, lines| {
            lines.iter().any(|&set| set & set >> 2 & !(set >> 1) != 0)
        }),
        ("A piece that wraps clears lines too", |_, mv, _| spans(mv, 0) || spans(mv, LINES)),
        ("A line of the opponent's tokens is cleared", |at, mv, _| {
            !meets(at.cleared_by(mv), own(at))
        }),
        ("A line of one colour is cleared", |at, mv, _| !meets(at.cleared_by(mv), other(at))),
        ("A piece may be cleared whole as it is placed", |at, mv, _| {
            !meets(mv.mask(), !at.cleared_by(mv))
        }),
        ("Red's pieces clear lines", |position, _, _| position.to_move() == Colour::Red),
        ("Blue's pieces clear lines", |position, _, _| position.to_move() == Colour::Blue),
    ];
    let mut suite = suite;
    for (name, test) in tests {
        suite = suite.rule(name, 2, move |position, mv| {
            shown_lines(position, mv).is_some_and(|lines| test(position, mv, lines))
        });
    }
    let any_line = |position: &Position| {
        each_line(position, |mv, index| {
            let line = Some(Bitboard::LINES[index])
                .filter(|&it| !meets(it, position.empty_cells() & !mv.mask()))?;
            let replies = position.after(mv).legal_moves().into_iter();
            let reached = replies.fold(Bitboard::EMPTY, |cells, reply| cells | reply.mask());
            (!meets(line, !reached)).then_some(index)
        })
    };
    let gap_name = |kind| format!("a gap in {}", line_name(kind));
    let how_many = |position: &Position| {
        let kind =
            |[rows, columns]: [u32; 2]| (rows.count_ones() * 5 + columns.count_ones()) as usize;
        kinds(position, |mv| shown_lines(position, mv).map(kind))
    };
    suite
        .rule_of_kinds("Any line can be cleared", 2, any_line, line_name)
        .rule_of_kinds("Up to five lines are cleared together", 2, how_many, |kind| {
            format!("{} and {}", counted(kind / 5, "row"), counted(kind % 5, "column"))
        })
        .rule_of_kinds("A line with a gap stays", 2, |at| gaps(at, |_| Bitboard::FULL), gap_name)
        .rule_of_kinds(
            "A piece may leave a line one cell short",
            2,
            |at| gaps(at, Move::mask),
            gap_name,
        )
}

fn ending(suite: Suite<Position>) -> Suite<Position> {
    suite
        .rule("A piece fills its cells", 2, |position, mv| {
            !clears(position, mv) && position.after(mv).count_moves() > 0
        })
        .rule("A piece has the mover's colour", 2, |position, mv| {
            let next = position.after(mv);
            let piece = mv.mask() & other(&next);
            let misplayed =
                boards::assembled(own(&next) | piece, other(&next) & !piece, next.actions());
            misplayed.is_some_and(|misplayed| misplayed.count_moves() != next.count_moves())
        })
        .rule("Red's second piece must touch its first", 2, |position, _| position.actions() == 1)
        .rule("A side with no tokens has no move", 2, |position, mv| {
            (1..ACTION_LIMIT - 1).contains(&position.actions())
                && own(&position.after(mv)).is_empty()
        })
        .rule("A side with no room has no move, and cannot pass", 2, |position, mv| {
            let next = position.after(mv);
            next.mobility().mover == 0 && next.mobility().opponent > 0 && !own(&next).is_empty()
        })
        .rule("A side that clears all its own tokens has not lost yet", 2, |position, mv| {
            other(&position.after(mv)).is_empty() && position.after(mv).count_moves() > 0
        })
        .rule("Action 149 does not end the game", 2, |position, mv| {
            position.actions() + 2 == ACTION_LIMIT && position.after(mv).count_moves() > 0
        })
        .rule("Action 150 ends the game", 2, |position, mv| {
            position.actions() + 1 == ACTION_LIMIT && position.after(mv).mobility().mover > 0
        })
}

/// What shows only when the mover moves again.
fn continuing(suite: Suite<Position>) -> Suite<Position> {
    // With these, there are sequences of three moves, or would be but for the rule.
    let goes_on = |position: &Position, mv| {
        position.actions() + 3 <= ACTION_LIMIT && position.after(mv).count_moves() > 0
    };
    suite
        .rule("A side builds on its new piece", 3, move |position, mv| {
            let next = position.after(mv);
            let old =
                Position::new(other(&next) & !mv.mask(), own(&next) | mv.mask() & other(&next), 2);
            goes_on(position, mv)
                && old.is_ok_and(|old| old.mobility().mover < next.mobility().opponent)
        })
        .rule("A side cannot build on tokens that it has cleared", 3, move |position, mv| {
            let next = position.after(mv);
            goes_on(position, mv) && clears(position, mv) && other(&next).count() < 3
        })
        .rule("A side that has cleared all its own tokens has no move", 3, move |position, mv| {
            goes_on(position, mv) && other(&position.after(mv)).is_empty()
        })
        .rule("A reply clears lines too", 3, move |position, mv| {
            let next = position.after(mv);
            goes_on(position, mv)
                && next.legal_moves().into_iter().any(|reply| clears(&next, reply))
        })
        .rule("Every action counts towards the 150", 3, |position, mv| {
            position.actions() + 2 == ACTION_LIMIT && position.after(mv).count_moves() > 0
        })
        .rule("The same cells in other colours are another position", 3, |position, mv| {
            let next = position.after(mv);
            let differs = |reply| {
                position.is_legal(reply)
                    && position.after(reply).is_legal(mv)
                    && position.after(reply).after(mv).count_moves()
                        != next.after(reply).count_moves()
            };
            next.legal_moves().into_iter().any(differs)
        })
        .rule("The sides go on taking turns", 4, |position, mv| perft(&position.after(mv), 3) > 0)
}

fn clears(position: &Position, mv: Move) -> bool {
    !position.cleared_by(mv).is_empty()
}

fn own(position: &Position) -> Bitboard {
    position.tokens(position.to_move())
}

fn other(position: &Position) -> Bitboard {
    position.tokens(!position.to_move())
}

fn meets(cells: Bitboard, others: Bitboard) -> bool {
    !(cells & others).is_empty()
}

/// Whether a piece is in both the first and the last of the eleven lines from `first` on.
fn spans(mv: Move, first: usize) -> bool {
    meets(mv.mask(), Bitboard::LINES[first]) && meets(mv.mask(), Bitboard::LINES[first + LINES - 1])
}

fn shape(mv: Move) -> usize {
    usize::from(Position::move_index(mv)) / Cell::COUNT
}

fn placement(index: usize) -> Move {
    Position::move_at(index as u16).expect("the kind is a move's index")
}

fn cell_at(index: usize) -> Cell {
    Cell::new((index / LINES) as u8, (index % LINES) as u8).expect("the kind is a cell's index")
}

/// A shape, by where it lies in the top left corner.
fn drawing(shape: usize) -> String {
    let is_in_corner = |&mv: &Move| {
        [0, LINES]
            .iter()
            .all(|&first| meets(mv.mask(), Bitboard::LINES[first]) && !spans(mv, first))
    };
    let corner = Move::all().skip(shape * Cell::COUNT).find(is_in_corner);
    format!("that of {}", corner.expect("every shape fits in the corner"))
}

fn line_name(line: usize) -> String {
    format!("{} {}", ["row", "column"][line / LINES], line % LINES)
}

/// Each of a piece's cells that is beside one of `tokens`, with the step to it.
fn contacts(tokens: Bitboard, mv: Move) -> impl Iterator<Item = (usize, usize)> {
    (0..16).map(|index| (index / 4, index % 4)).filter(move |&(square, step)| {
        tokens.contains(mv.unsorted_cells()[square].offset(STEPS[step].0, STEPS[step].1))
    })
}

/// The legal moves that touch the mover's tokens at only one place.
fn sole_contacts(at: &Position, kind: fn(Move, usize, usize) -> usize) -> Vec<(Move, usize)> {
    let beside = own(at).neighbours();
    kinds(at, |mv| {
        let mut contacts = ((mv.mask() & beside).count() == 1).then(|| contacts(own(at), mv))?;
        let (square, step) = contacts.next()?;
        contacts.next().is_none().then(|| kind(mv, square, step))
    })
}

/// The placements that would be legal but for one of `tokens` under them.
fn covering(at: &Position, tokens: Bitboard, kind: fn(Move, usize) -> usize) -> Vec<(Move, usize)> {
    let beside = if at.actions() < 2 { Bitboard::FULL } else { own(at).neighbours() };
    let blocked = |mv: Move| {
        let under = mv.mask() & !at.empty_cells();
        let is_near_miss = meets(under, tokens) && under.count() == 1 && meets(mv.mask(), beside);
        let square = || mv.unsorted_cells().iter().position(|&cell| under.contains(cell));
        is_near_miss.then(square)?.map(|square| (mv, kind(mv, square)))
    };
    Move::all().filter_map(blocked).collect()
}

/// The placements that cover one of `cells`, and would be legal if they touched the mover's tokens.
fn detached(position: &Position, cells: Bitboard) -> Vec<Move> {
    let barred = !position.empty_cells() | own(position).neighbours();
    let is_detached = |mv: &Move| !meets(mv.mask(), barred) && meets(mv.mask(), cells);
    Move::all().filter(|_| position.actions() > 1).filter(is_detached).collect()
}

/// The rows and the columns that a move clears, as bits, if a reply can then go there.
fn shown_lines(position: &Position, mv: Move) -> Option<[u32; 2]> {
    let cleared = position.cleared_by(mv);
    if cleared.is_empty() || position.actions() + 1 == ACTION_LIMIT {
        return None;
    }
    let beside = (other(position) & !cleared).neighbours();
    let mut lines = [0; 2];
    for (index, &line) in Bitboard::LINES.iter().enumerate() {
        if !meets(line, !cleared) {
            lines[index / LINES] |= 1 << (index % LINES);
        }
    }
    meets(cleared, beside).then_some(lines)
}

/// The moves that leave a line one cell short, by the line that crosses it there. Only lines that
/// meet `among` count.
fn gaps(position: &Position, among: fn(Move) -> Bitboard) -> Vec<(Move, usize)> {
    each_line(position, |mv, index| {
        let line = Bitboard::LINES[index];
        let empty = position.empty_cells() & !mv.mask() & line;
        let gap =
            empty.into_iter().next().filter(|_| empty.count() == 1 && meets(line, among(mv)))?;
        let crossing =
            if index < LINES { LINES + usize::from(gap.column()) } else { gap.row().into() };
        meets(line, (other(position) & !line).neighbours()).then_some(crossing)
    })
}

/// The legal moves that have replies, once for each line that gives them a kind.
fn each_line(
    position: &Position,
    kind: impl Fn(Move, usize) -> Option<usize>,
) -> Vec<(Move, usize)> {
    let moves =
        position.legal_moves().into_iter().filter(|_| position.actions() + 1 < ACTION_LIMIT);
    let pairs = moves.flat_map(|mv| (0..2 * LINES).map(move |line| (mv, line)));
    pairs.filter_map(|(mv, line)| Some((mv, kind(mv, line)?))).collect()
}

/// The mover's tokens first change sides, since with few of them an open board is cheap to count.
/// Then any token goes.
fn simpler(position: &Position, part: usize) -> Option<Position> {
    let cell = Bitboard::from_iter([cell_at(part % Cell::COUNT)]);
    let (own, other) = (own(position), other(position));
    let other = if part < Cell::COUNT { other | own & cell } else { other & !cell };
    boards::assembled(own & !cell, other, position.actions()).filter(|simpler| simpler != position)
}
