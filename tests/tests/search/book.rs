//! Opening books.

use std::collections::BTreeSet;

use tilewright::search::Limits;
use tilewright::tetress::{Move, Position};
use tilewright::{Book, BookPlan, Game, Outcome, Side};
use tilewright_tests::assert_says;
use tilewright_tests::players::{FirstMove, player};

type Pot = tilewright_tests::Pot<false>;

fn mv(word: &str) -> Move {
    word.parse().unwrap()
}

#[test]
fn a_book_of_searches_has_the_best_moves_and_reads_back() {
    let (start, limits) = (Position::default(), Limits::new().depth(1));
    let mut bot = player::<Position, _>("plain:hash=0");
    let plan = BookPlan::new().plies(2).lines(3);
    let book = Book::from_searches(&mut *bot, &start, &limits, plan);
    assert_eq!(book.len(), 1 + 3);
    assert_eq!(Book::from_searches(&mut *bot, &start, &limits, plan.positions(2)).len(), 2);
    assert_eq!(Book::from_searches(&mut *bot, &start, &limits, plan.margin(9999)).len(), 3 + 9);

    let read = Book::<Position>::parse("book", &book.to_string()).unwrap();
    assert_eq!(read.to_string(), book.to_string());
    for line in bot.choose(&start, &limits.clone().lines(3)).unwrap().lines {
        let position = start.after(line.moves[0]);
        let best = bot.choose(&position, &limits.clone().lines(3)).unwrap().best_move;
        assert_eq!(read.choose(&position, 0), Some(best));
    }
}

#[test]
fn a_symmetric_position_gets_the_symmetric_move() {
    let (start, mut book) = (Position::default(), Book::new());
    book.add(&start.after(mv("6-3,7-2,7-3,7-4")), mv("2-7,2-8,3-7,3-8"), 1);
    let shifted = start.after(mv("7-3,8-2,8-3,8-4"));
    let expected = shifted.after(mv("3-7,3-8,4-7,4-8")).canonical_key();
    assert_eq!(shifted.after(book.choose(&shifted, 0).unwrap()).canonical_key(), expected);
    assert_eq!(book.choose(&start.after(mv("0-0,0-1,0-2,0-3")), 0), None);
}

#[test]
fn games_weigh_moves_by_their_results_and_seeds_choose_among_them() {
    let (start, mut book) = (Pot::default(), Book::new());
    book.add_game(&start, &[1, 0, 1], Outcome::Win(Side::First));
    book.add_game(&start, &[1], Outcome::Draw);
    book.add_game(&start, &[0], Outcome::Draw);
    assert!(book.to_string().ends_with("position\n3 1 0\n2 0 2\n1 0 0\n"), "{book}");
    let takes = (0..400).filter(|&seed| book.choose(&start, seed) == Some(1)).count();
    assert!((270..330).contains(&takes), "{takes}");
    assert_eq!(book.pruned(2).len(), 2);

    let mut bot = book.apply(Box::new(FirstMove));
    let mut open = |seed| {
        bot.new_game(seed);
        bot.choose(&start, &Limits::new()).unwrap().best_move
    };
    let moves: Vec<_> = (0..20).map(&mut open).collect();
    assert_eq!(moves, (0..20).map(open).collect::<Vec<_>>());
    assert_eq!(BTreeSet::from_iter(moves).len(), 2);
}

#[test]
fn a_book_gives_way_to_analysis_and_never_repeats_a_position() {
    let (start, mut book) = (Pot::default(), Book::new());
    let last = *start.move_list().last().unwrap();
    book.add(&start, last, 1);
    let mut bot = book.apply(Box::new(FirstMove));
    let mut uses_book = |limits| bot.choose(&start, &limits).unwrap().best_move == last;
    assert!(uses_book(Limits::new()));
    assert!(!uses_book(Limits::new().lines(2)));
    assert!(!uses_book(Limits::new().history(&[start.after(last)])));
}

#[test]
fn a_bad_book_is_refused_with_its_line() {
    for (text, cause) in [
        ("1 1 0", "b is no book"),
        ("1 1 0\ntilewright-book 1 pot", "b, line 1: the line that begins with"),
        ("tilewright-book 2 pot", "line 1: the book's version is \"2\""),
        ("tilewright-book 1 chess", "for \"chess\", not pot"),
        ("tilewright-book 1 pot\n\n-1 1 0", "line 3: expected a whole number"),
        ("tilewright-book 1 pot\n1 1 x", "line 2: invalid digit"),
        ("tilewright-book 1 pot\n1 1 6", "line 2: `1` is illegal"),
    ] {
        assert_says(&Book::<Pot>::parse("b", text).unwrap_err(), cause);
    }
    assert!(!Book::new().add(&Pot::default().after(1).after(1).after(1), 1, 1));
}
