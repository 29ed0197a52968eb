//! One slip in a good file gives the same reading or an error, and never a shorter reading.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tilewright_arena::Openings;
use tilewright_catalogue::Flags;
use tilewright_catalogue::any::{AnyGame, Contents, Reader, Setup};
use tilewright_tests::seeded;
use tilewright_tool::games;

/// What is found in place of a cell. None is a cell of any game.
const BAD_CELLS: [&str; 6] = ["NaN", "#REF!", "#N/A", "?", "é", "--"];

const TETRESS_MOVES: &str = "6-0,6-1,6-2,6-3\n6-4,6-5,6-6,6-7\n5-10,6-8,6-9,6-10\n";

/// A game, the position that its moves start from if the file doesn't say, and a good file.
const SAMPLES: &[(&str, &str, &str)] = &[
    ("samegame", "", "0,1,1,2\n0,0,2,2\n1,1,0,0\n"),
    ("samegame", "", ",,1,\n0,0,2,\n1,1,0,0\n"),
    ("samegame", "", "1 0 -1\n1 0 2\n0 0 2\n\n2 2 0\n1 0 2\n"),
    ("samegame", "", "r g b b\ng g r b\n"),
    ("samegame", "", "rgbb\nggrb\nrrgb\n"),
    ("samegame", "", "0112/0022\n\n1102/1122\n"),
    ("samegame", "", "[[2, 1, 1],\n [2, 3, 3],\n [1, 1, 3]]\n"),
    ("samegame", "", include_str!("../cases/indented.json")),
    ("samegame", "001/001", "1 1\n0 0\n"),
    ("samegame", "001/001", "1,1 0,0\n"),
    ("tetress", "", "r,r,r,r,,,,,,,\n,,,,,,,,,,\nb,b,b,b,,,,,,,\n"),
    ("tetress", "", include_str!("../cases/remarks-column.csv")),
    ("tetress", "", include_str!("../cases/log-top-lost.txt")),
    ("tetress", "", include_str!("referee.log")),
    ("tetress", "", "RED to play (turn 1) ...\nRED plays action PLACE(6-0, 6-1, 6-2, 6-3)\n"),
    ("tetress", "", TETRESS_MOVES),
    ("tetress", "", "PLACE(6-0, 6-1, 6-2, 6-3)\nPLACE(6-4, 6-5, 6-6, 6-7)\n"),
    ("tetris2", "", include_str!("../cases/botzone-history.txt")),
    ("tetris2", "", "#..#...##.\n########..\n"),
    ("tetris2", "", "{\"first_piece\":1,\"turns\":[\"3,2,1,2:1,2,1,2\"]}\n"),
    ("blokus-duo", "", "e10\nj5,k5\nf9,f8\n"),
    ("blokus-duo", "", "55u0\nAAh0\n"),
    ("blokus-duo", "", "(;GM[Blokus Duo]\n;B[e10]\n;W[j5,k5])\n"),
    ("blokus-duo", "", "{\"moves\": [\"e10\"]}\n{\"moves\": [\"e10,f10\", \"j5\"]}\n"),
];

/// Each place of a cell, a word or a space, with what may be put there.
fn slips(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let mut slips = Vec::new();
    let is_cell = |symbol: char| symbol.is_ascii_alphanumeric();
    for (at, symbol) in text.char_indices() {
        let length = text[at..].find(|next| !is_cell(next)).unwrap_or(text.len() - at);
        if symbol == ' ' {
            slips.extend(["", "  ", "\t", "\u{A0}"].map(|space| (at..at + 1, space)));
        } else if is_cell(symbol) && text[..at].ends_with(is_cell) {
            slips.extend([(at..at, " "), (at..at + 1, "?")]);
        } else if is_cell(symbol) || symbol == '.' {
            slips.extend(BAD_CELLS.map(|cell| (at..at + length.max(1), cell)));
        }
    }
    slips
}

fn damaged(text: &str, slip: Index) -> String {
    let (place, patch) = slip.get(&slips(text)).clone();
    [&text[..place.start], patch, &text[place.end..]].concat()
}

/// Each game's start and moves, unless the text is refused or its fault is reported as a forfeit.
fn reading(
    game: &'static dyn AnyGame,
    start: &str,
    text: &str,
) -> Option<Vec<(String, Vec<String>)>> {
    let starts: Vec<_> = game.read(start).into_iter().collect();
    let reader = Reader { game, setup: &Setup::default(), starts: &starts };
    match reader.read_text("", text.to_owned(), None, &mut drop).ok()? {
        Contents::Games(records) => (records.into_iter())
            .map(|game| game.reason.is_none().then(|| (game.start.to_text(), game.moves)))
            .collect(),
        Contents::Other(text) => {
            let usual = game.start(None).unwrap();
            let board = usual.read_position(&text, &Flags::default(), &mut drop).ok()?;
            Some(vec![(board.to_text(), Vec::new())])
        }
    }
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn a_board_or_record_reads_the_same_or_is_refused(sample in select(SAMPLES), slip: Index) {
        let (name, start, text) = sample;
        let game = *games::all().iter().find(|game| game.info().name == name).unwrap();
        let (expected, text) = (reading(game, start, text).expect(text), damaged(text, slip));
        if let Some(found) = reading(game, start, &text) {
            prop_assert_eq!(found, expected, "{}", text);
        }
    }

    #[test]
    fn every_line_of_a_book_stays_an_opening(
        book in select(&[TETRESS_MOVES, "e5\ne10,f10 j5\n", "#..#...##./########.. 2\n##........ 1\n"][..]),
        slip: Index,
    ) {
        // A line that stays is played when the match starts, and so is read or refused.
        let text = damaged(book, slip);
        let openings = Openings::of_text(String::new(), &text).unwrap();
        let listed = openings.listed_in(games::tetress().erase().info());
        prop_assert_eq!(listed, Some(book.lines().count()), "{}", text);
    }
}
