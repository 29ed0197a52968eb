//! No text makes a parser panic, and what a parser accepts it can write and read again.

use proptest::prelude::{Strategy, any};
use proptest::sample::{Index, select};
use proptest::{collection, prop_assert_eq, prop_oneof, proptest};
use tilewright::{Notation, text};
use tilewright_tests::seeded;
use tilewright_tetress::{BoardReader, Move, Position, RefereeLog};

use crate::MIDDLE_GAME;
use crate::logs::finished_log;

/// Good input with a few slips in it, which reaches further into a parser than noise does.
fn damaged() -> impl Strategy<Value = String> {
    let samples = vec![
        "6-3,7-2,7-3,7-4".to_owned(),
        "PLACE[(6, 10), (6, 0), (7, 0), (7, 1)]".to_owned(),
        MIDDLE_GAME.to_owned(),
        MIDDLE_GAME.parse::<Position>().unwrap().diagram(),
        "r,,b,,,,,,,,\n".repeat(10) + ",,,,,,,,,,",
        finished_log(),
    ];
    let symbol = prop_oneof![
        any::<char>(),
        select("rb.,-/ \t\n019()[]*:\u{1B}é".chars().collect::<Vec<_>>())
    ];
    let slips = collection::vec((any::<Index>(), 0..3_usize, symbol), 0..4);
    (select(samples), slips).prop_map(|(sample, slips)| {
        let mut symbols: Vec<char> = sample.chars().collect();
        for (place, length, symbol) in slips {
            let from = place.index(symbols.len());
            symbols.splice(from..symbols.len().min(from + length), [symbol]);
        }
        symbols.into_iter().collect()
    })
}

fn noise() -> impl Strategy<Value = String> {
    collection::vec(any::<u8>(), 0..100).prop_map(|bytes| text::decode(&bytes))
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn any_text_is_refused_or_read_soundly(text in prop_oneof![4 => damaged(), 1 => noise()]) {
        if let Ok(mv) = text.parse::<Move>() {
            prop_assert_eq!(mv.to_string().parse(), Ok(mv));
        }
        let board = BoardReader::new().read(&text).map(|(position, _)| position);
        for position in board.into_iter().chain(text.parse()) {
            prop_assert_eq!(position.to_string().parse().ok(), Some(position));
        }
        for game in RefereeLog::read_all(&text).unwrap_or_default() {
            let replayed = game.moves.iter().try_fold(Position::default(), |at, &mv| at.try_after(mv));
            prop_assert_eq!(replayed, Ok(game.position));
        }
    }
}
