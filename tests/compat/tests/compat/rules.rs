//! The four rules crates, by their own names.

use tilewright_core::{Colour, Game, Notation, Side, SplitMix, TwoPlayer, perft};

#[test]
fn tetress() {
    use tilewright_tetress::{
        ACTION_LIMIT, Bitboard, BoardReader, Cell, Lookahead, Move, Position, SIZE, Symmetry,
    };

    let mut position = Position::default();
    assert_eq!((perft(&position, 1), SIZE, ACTION_LIMIT), (2299, 11, 150));
    let cells = [0, 1, 2, 3].map(|column| Cell::new(0, column).unwrap());
    let mv = Move::from_cells(cells).unwrap();
    assert_eq!(mv.mask(), cells.into_iter().collect::<Bitboard>());
    assert_eq!((mv.mask().bits(), mv.to_string().parse().ok()), (0b1111, Some(mv)));

    position.play(mv);
    assert!(position.try_play(mv).is_err() && !position.legal_moves().contains(mv));
    assert_eq!(position, Position::new(mv.mask(), Bitboard::EMPTY, 1).unwrap());
    assert_eq!((position.to_move(), position.side_to_move()), (Colour::Blue, Side::Second));
    assert_eq!((position.colour_at(cells[0]), position.lead()), (Some(Colour::Red), -4));
    assert_eq!(position.tokens(Colour::Red).neighbours().count(), 14);
    assert_eq!(usize::from(position.mobility().mover), position.count_moves());
    assert_eq!(Lookahead::new().children(&position).0.len(), position.count_moves());
    assert_eq!(BoardReader::new().read(&position.to_string()).unwrap().0, position);
    let image = position.transformed(Symmetry::all().last().unwrap());
    assert_eq!((image.canonical_key(), image.ending()), (position.canonical_key(), None));
}

#[test]
fn blokus() {
    use tilewright_blokus::sgf::Record;
    use tilewright_blokus::{
        Cell, Classic, ClassicTwo, Colour, Duo, Frontier, Move, Piece, Pieces, Position, StartRule,
        Symmetry, Variant,
    };

    fn first_moves<V: Variant>() -> (&'static str, u64) {
        (V::NAME, perft(&Position::<V>::new(StartRule::Fixed), 1))
    }
    assert_eq!(
        [first_moves::<Duo>(), first_moves::<Classic>(), first_moves::<ClassicTwo>()],
        [("blokus-duo", 414), ("blokus", 58), ("blokus-two", 58)]
    );

    let mv: Move<Duo> = "e10,f10".parse().unwrap();
    let position = Position::default().try_after(mv).unwrap();
    assert_eq!((mv.piece(), mv.anchor()), (Some(Piece::I2), Cell::new(4, 9).unwrap()));
    assert_eq!((position.score(Colour::FIRST), position.lead(Side::Second)), (2, -2));
    assert!(position.is_legal(Symmetry::HALF_TURN.of_move(mv)) && !position.is_legal(Move::PASS));
    let frontier = position.frontier(Colour::FIRST);
    assert_eq!(Frontier { pieces: Pieces::of_size(1), ..frontier }.placements().len(), 4);
    assert_eq!(position.to_string().parse().ok(), Some(position));

    let record: Record<Duo> = "(;GM[Blokus Duo];B[e10,f10])".parse().unwrap();
    assert_eq!(record.game().unwrap().1, [mv]);
}

#[test]
fn tetris2() {
    use tilewright_tetris2::{Field, HEIGHT, Piece, Position, Rules, Sequential, WIDTH};

    let mut position = Position::new(Piece::J, Rules::Combo);
    position.try_play("3,2,1,2:1,2,1,2".parse().unwrap()).unwrap();
    let board = position.board(Colour::Blue);
    assert_eq!((board.piece(), board.field().cells().count()), (Piece::Z, 4));
    assert_eq!((position.turns(), position.outcome(), WIDTH, HEIGHT), (1, None, 10, 20));
    assert_eq!(Field::default().distinct_placements(Piece::O).len(), 9);

    let view = Sequential::led_by(position, Colour::Blue);
    assert_eq!(view.count_moves(), position.actions(Colour::Blue).count());
    assert_eq!(position.check(Colour::Blue, view.move_list()[0]), Ok(()));
}

#[test]
fn samegame() {
    use tilewright_samegame::{Board, CLEAR_BONUS, Cells, IllegalMove, Job, Move, Position};

    struct CountRegions;

    impl Job for CountRegions {
        type Output = usize;

        fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> usize {
            let mut regions = 0;
            board.for_each_region(|_, _| regions += 1);
            regions
        }
    }

    let mut position: Position = "011/001".parse().unwrap();
    assert_eq!((position.run(CountRegions), position.tiles_left()), (2, 6));
    let (left, right) = (Move { column: 0, row: 0 }, Move { column: 2, row: 0 });
    assert_eq!(position.try_play(right), Ok(1));
    assert_eq!(position.try_play(right), Err(IllegalMove::NoTile(right)));
    assert_eq!(position.try_play(left), Ok(1 + CLEAR_BONUS));
    assert_eq!(position.ending_name(), Some("cleared"));
    assert_eq!(Position::random(15, 15, 5, &mut SplitMix::new(0)), Position::default());
}
