//! The suite that checks a move generator for Blokus: its rules, as tests of a move.

mod games;
#[cfg(test)]
mod tests;

use tilewright_engine::Game;
use tilewright_engine::movegen::{Suite, kinds};

use crate::{Bitboard, Cell, Colour, Frontier, Move, Piece, Pieces, Position, StartRule, Variant};

const EDGES: [&str; 4] = ["bottom", "top", "left", "right"];
const CORNERS: [&str; 4] = ["upper right", "upper left", "lower right", "lower left"];

/// A rule that forbids most of an open board is tested only where it forbids fewer placements.
const MOST_FORBIDDEN: usize = 2000;

/// The suite that checks a move generator for one of the Blokus games.
///
/// ```
/// use tilewright::Game;
/// use tilewright::blokus::{self, Duo, Move, StartRule};
///
/// let check = blokus::suite::<Duo>(StartRule::Fixed).check_moves(|position| {
///     position.move_list().into_iter().filter(|&mv| mv != Move::PASS).collect()
/// });
/// assert_eq!(check.failure.unwrap().rule.unwrap(), "A colour with no placement passes");
/// ```
pub fn suite<V: Variant>(rule: StartRule) -> Suite<Position<V>> {
    let start = Position::new(rule);
    playing(forbidding(placing(Suite::new(start))))
        .games(3)
        .positions(1, move |random| games::for_lists(start, random))
        .positions(2, move |random| games::for_play(start, random))
        .positions(own_next::<V>(), move |random| games::for_play(start, random))
        .optional("a first piece on a crowded board", move |random| {
            games::late_start(start, random)
        })
        .shrinking(Cell::<V>::COUNT, without)
}

/// The depth of a count that reaches the mover's next move.
fn own_next<V: Variant>() -> u32 {
    Colour::<V>::COUNT as u32 + 1
}

fn placing<V: Variant>(suite: Suite<Position<V>>) -> Suite<Position<V>> {
    let pieces = |at: &Position<V>| kinds(at, |mv| mv.piece().map(Piece::index));
    let turned = |at: &Position<V>| kinds(at, Move::orientation);
    let edges = |at: &Position<V>| each_cell(at, edge);
    let turned_at_edges = |at: &Position<V>| {
        let kind = |(mv, edge): (Move<V>, usize)| Some((mv, mv.orientation()? * 4 + edge));
        each_cell(at, edge).into_iter().filter_map(kind).collect()
    };
    let cells = |at: &Position<V>| each_cell(at, |cell| Some(cell.index()));
    let colours = |at: &Position<V>| kinds(at, |_| Some(at.to_move().index()));
    let firsts = |at: &Position<V>| kinds(at, |_| own(at).is_empty().then(|| at.to_move().index()));
    let squares = |at: &Position<V>| {
        let corners = frontier(at).corners;
        kinds(at, |mv| {
            let square = mv.cells().position(|cell| corners.contains(cell))?;
            ((mv.mask() & corners).count() == 1).then_some(mv.orientation()? * 5 + square)
        })
    };
    let directions = |at: &Position<V>| {
        let (up, down) = (own(at).north(), own(at).south());
        only_in(at.move_list(), [up.east(), up.west(), down.east(), down.west()])
    };
    suite
        .rule_of_kinds("Each of the 21 pieces may be placed", 1, pieces, piece_name)
        .rule_of_kinds("A piece may be turned and flipped", 1, turned, drawing::<V>)
        .rule_of_kinds("A piece may lie along an edge", 1, edges, |edge| EDGES[edge].to_owned())
        .rule_of_kinds("Every orientation fits against every edge", 1, turned_at_edges, |kind| {
            format!("{}, at the {}", drawing::<V>(kind / 4), EDGES[kind % 4])
        })
        .rule_of_kinds("A piece may cover any cell", 1, cells, |index| {
            cell_at::<V>(index).to_string()
        })
        .rule_of_kinds("Each colour builds on its own pieces", 1, colours, colour_name::<V>)
        .rule_of_kinds("A first piece covers its start square", 1, firsts, colour_name::<V>)
        .rule_of_kinds("Any square of a piece may take the corner", 1, squares, |kind| {
            drawing::<V>(kind / 5)
        })
        .rule_of_kinds("Any corner of a piece may be built on", 1, directions, |it| {
            CORNERS[it].to_owned()
        })
        .rule_of_moves("A piece that takes several corners is one move", 1, |at| {
            let corners = frontier(at).corners;
            those(at, |mv| (mv.mask() & corners).count() > 1)
        })
        .rule_of_moves("A piece may touch other colours", 1, |at| {
            let beside = others(at).neighbours();
            those(at, |mv| meets(mv.mask(), beside))
        })
        .rule("A colour with no placement passes", 1, |_, mv| mv == Move::PASS)
        .rule("A colour plays on to its last piece", 1, |at, _| {
            at.pieces_left(at.to_move()).len() == 1
        })
        .rule_of_moves("The others play on when a colour has placed all its pieces", 1, |at| {
            let is_done = |colour| colour != at.to_move() && at.pieces_left(colour).is_empty();
            if Colour::all().any(is_done) { at.move_list() } else { Vec::new() }
        })
        .rule("A colour with no piece left passes", 1, |at, _| {
            at.pieces_left(at.to_move()).is_empty()
        })
}

fn forbidding<V: Variant>(suite: Suite<Position<V>>) -> Suite<Position<V>> {
    let beside = |at: &Position<V>| {
        let (free, own) = (!at.occupied(), own(at));
        let moves = extra(at, Frontier { free, corners: own.diagonals() & free, ..frontier(at) });
        only_in(moves, [own.north(), own.south(), own.east(), own.west()])
    };
    let played = |at: &Position<V>| {
        let mut as_placed = [None; Piece::ALL.len()];
        for mv in at.placed(at.to_move()) {
            as_placed[mv.piece().map_or(0, Piece::index)] = mv.orientation();
        }
        let again = extra(at, Frontier { pieces: !frontier(at).pieces, ..frontier(at) });
        again.into_iter().filter_map(|mv| Some((mv, as_placed[mv.piece()?.index()]?))).collect()
    };
    let from = |corners: fn(&Position<V>) -> Bitboard<V>| {
        move |at: &Position<V>| {
            extra(at, Frontier { corners: corners(at) & frontier(at).free, ..frontier(at) })
        }
    };
    suite
        .rule_of_kinds("A piece may not share an edge with its colour", 1, beside, |edge| {
            format!("its own {} edge", EDGES[edge])
        })
        .rule_of_moves("A piece may not cover another colour", 1, |at| {
            extra(at, Frontier { free: !(own(at) | own(at).neighbours()), ..frontier(at) })
        })
        .rule_of_kinds("Each piece is played once", 1, played, drawing::<V>)
        .rule_of_moves("A piece must meet its colour at a corner", 1, from(|_| Bitboard::FULL))
        .rule_of_moves(
            "Another colour's corner is not enough",
            1,
            from(|at| others(at).diagonals()),
        )
        .rule_of_moves("Opposite edges of the board are not joined", 1, from(across_edges))
        .rule_of_moves("Another colour's start square is not enough", 1, from(|_| starts()))
        .rule_of_moves("A colour that can place a piece may not pass", 1, |at| {
            if at.is_legal(Move::PASS) { Vec::new() } else { vec![Move::PASS] }
        })
}

fn playing<V: Variant>(suite: Suite<Position<V>>) -> Suite<Position<V>> {
    let turns = |at: &Position<V>| {
        kinds(at, |mv| (at.after(mv).count_moves() > 1).then(|| at.to_move().index()))
    };
    let gone = |at: &Position<V>| {
        kinds(at, |mv| {
            let later = at.after(mv).frontier(at.to_move());
            let piece = mv.piece()?;
            Frontier { pieces: Pieces::from_iter([piece]), ..later }
                .is_open()
                .then(|| piece.index())
        })
    };
    let last_gone = move |at: &Position<V>| {
        gone(at).into_iter().filter(|&(mv, _)| at.after(mv).is_over()).collect()
    };
    let passes = |at: &Position<V>| at.is_legal(Move::PASS);
    suite
        .rule_of_kinds("The colours move in turn", 2, turns, colour_name::<V>)
        .rule("A piece takes its cells from the other colours", 2, |at, mv| {
            let next = at.to_move().next();
            at.after(mv).frontier(next).count() < at.frontier(next).count()
        })
        .rule("A pass hands the turn on", 2, |_, mv| mv == Move::PASS)
        .rule("The game goes on while any colour can place", 2, move |at, mv| passes(&at.after(mv)))
        .rule("The game ends when no colour can place", 2, |at, mv| at.after(mv).is_over())
        .rule_of_kinds(
            "A piece that is placed leaves the hand, and so may end the game",
            2,
            last_gone,
            piece_name,
        )
        .rule("Placing all 21 pieces does not end the game", 2, |at, mv| {
            let next = at.after(mv);
            mv != Move::PASS && next.pieces_left(at.to_move()).is_empty() && !next.is_over()
        })
        .rule("Placing the monomino last is a move", 2, |at, mv| {
            mv.piece() == Some(Piece::I1) && at.pieces_left(at.to_move()).len() == 1
        })
        .rule_of_kinds("A piece that is placed leaves the hand", own_next::<V>(), gone, piece_name)
        .rule("A new piece gives its colour corners", own_next::<V>(), |at, mv| {
            let later = at.after(mv).frontier(at.to_move());
            Frontier { corners: later.corners & frontier(at).corners, ..later }.count()
                < later.count()
        })
        .rule("A new piece bars the cells beside it", own_next::<V>(), |at, mv| {
            let later = at.after(mv).frontier(at.to_move());
            Frontier { free: frontier(at).free & !mv.mask(), ..later }.count() > later.count()
        })
        .rule("A colour that has passed goes on passing", own_next::<V>(), |at, mv| {
            mv == Move::PASS && tilewright_engine::perft(at, own_next::<V>()) > 0
        })
        .scoring("A piece scores its squares, and the last one 15 or 20 more", |at, mv| {
            (at.after(mv).score(at.to_move()) - at.score(at.to_move())).into()
        })
}

fn own<V: Variant>(position: &Position<V>) -> Bitboard<V> {
    position.cells(position.to_move())
}

fn others<V: Variant>(position: &Position<V>) -> Bitboard<V> {
    position.occupied() & !own(position)
}

fn frontier<V: Variant>(position: &Position<V>) -> Frontier<V> {
    position.frontier(position.to_move())
}

fn starts<V: Variant>() -> Bitboard<V> {
    Colour::all().map(Colour::start).collect()
}

/// The cells that a flat or a negative index would put at a corner of the mover's pieces.
fn across_edges<V: Variant>(position: &Position<V>) -> Bitboard<V> {
    let (size, count) = (usize::from(V::SIZE), Cell::<V>::COUNT);
    let steps = [size - 1, size + 1, count - size - 1, count - size + 1];
    let corners = |cell: Cell<V>| steps.map(|step| cell_at((cell.index() + step) % count));
    own(position).iter().flat_map(corners).collect()
}

fn meets<V: Variant>(cells: Bitboard<V>, others: Bitboard<V>) -> bool {
    !(cells & others).is_empty()
}

fn cell_at<V: Variant>(index: usize) -> Cell<V> {
    let size = usize::from(V::SIZE);
    Cell::new((index % size) as u8, (index / size) as u8).expect("the kind is a cell's index")
}

fn edge<V: Variant>(cell: Cell<V>) -> Option<usize> {
    let (row, column, last) = (cell.row(), cell.column(), V::SIZE - 1);
    [row == 0, row == last, column == 0, column == last].iter().position(|&is_on| is_on)
}

fn piece_name(index: usize) -> String {
    Piece::ALL[index].to_string()
}

fn colour_name<V: Variant>(index: usize) -> String {
    format!("colour {}", V::COLOURS[index])
}

/// An orientation, by its first placement.
fn drawing<V: Variant>(orientation: usize) -> String {
    let mut moves = (0..Position::<V>::MOVE_INDICES as u16).filter_map(Position::<V>::move_at);
    let first = moves.find(|mv| mv.orientation() == Some(orientation));
    let (mv, piece) = first.and_then(|mv| Some((mv, mv.piece()?))).expect("each one fits");
    format!("{piece}, lying as {mv} does")
}

fn those<V: Variant>(position: &Position<V>, test: impl Fn(Move<V>) -> bool) -> Vec<Move<V>> {
    position.move_list().into_iter().filter(|&mv| test(mv)).collect()
}

/// The legal moves, once for each of their cells that has a kind.
fn each_cell<V: Variant>(
    at: &Position<V>,
    kind: fn(Cell<V>) -> Option<usize>,
) -> Vec<(Move<V>, usize)> {
    let of_move = |mv: Move<V>| mv.cells().filter_map(move |cell| Some((mv, kind(cell)?)));
    at.move_list().into_iter().flat_map(of_move).collect()
}

/// The moves that meet just one of `sets`, with which.
fn only_in<V: Variant>(moves: Vec<Move<V>>, sets: [Bitboard<V>; 4]) -> Vec<(Move<V>, usize)> {
    let only = |mv: Move<V>| {
        let mask = mv.mask();
        let mut met = (0..sets.len()).filter(|&index| meets(mask, sets[index]));
        met.next().filter(|_| met.next().is_none()).map(|index| (mv, index))
    };
    moves.into_iter().filter_map(only).collect()
}

/// The illegal placements of a generator that takes `misread` for the mover's frontier.
fn extra<V: Variant>(position: &Position<V>, misread: Frontier<V>) -> Vec<Move<V>> {
    if misread.count() > MOST_FORBIDDEN {
        return Vec::new();
    }
    let (frontier, mut moves) = (frontier(position), Vec::new());
    misread.placements().for_each(|mv| moves.push(mv));
    moves.retain(|&mv| !frontier.allows(mv));
    moves
}

/// A piece on a start square stays, so that no colour seems not to have started.
fn without<V: Variant>(position: &Position<V>, index: usize) -> Option<Position<V>> {
    let cell = cell_at(index);
    let piece = position.placed(position.colour_at(cell)?).find(|mv| mv.anchor() == cell)?;
    let mut smaller = *position;
    smaller.remove_piece(piece).filter(|_| !meets(piece.mask(), starts())).map(|_| smaller)
}
