//! Reading and writing `.blksgf`.

use proptest::prelude::*;
use tilewright_blokus::sgf::{self, MAX_BYTES, MAX_DEPTH, MAX_NODES, Record};
use tilewright_blokus::{Classic, ClassicTwo, Duo, Move, Position, StartRule, Variant};
use tilewright_core::{Game, SplitMix};
use tilewright_tests::seeded;

use crate::{after, game_with_bonus};

const TREE: &str = r"(
;GM[Blokus Duo]C[a \] and a \\]AB[a1,a2][c3]AW[n14]PL[W]
;W[l13,m13]
(
 ;B[d4,e4,f4]
 ;AE[c3]AW[c3,c4,c5]PL[B]
 ;B[g5]
)
(
 ;B[b4,b5,b6]XX[kept]
)
)
";

fn read(text: &str) -> Record<Duo> {
    text.parse().unwrap()
}

fn refusal(text: &str) -> String {
    text.parse::<Record<Duo>>().unwrap_err().to_string()
}

#[test]
fn setup_and_variations_are_read_and_written_back() {
    let record = read(TREE);
    assert_eq!(record.to_string(), TREE);
    assert_eq!(record.root().property("C"), Some(r"a ] and a \"));
    assert_eq!(record.root().position().to_move().to_string(), "w");

    let fork = record.root().children().next().unwrap();
    let replies: Vec<_> =
        fork.children().map(|node| node.played().unwrap().1.to_string()).collect();
    assert_eq!(replies, ["d4,e4,f4", "b4,b5,b6"]);

    let (start, moves) = record.game().unwrap();
    assert_eq!(start.colour_at("c3".parse().unwrap()).unwrap().to_string(), "w");
    assert_eq!(moves, ["g5".parse().unwrap()]);
}

#[test]
fn a_setup_without_a_mover_takes_it_from_the_first_move() {
    let (start, moves) = read("(;GM[Blokus Duo]AB[e10];W[j5])").game().unwrap();
    assert_eq!((start, moves), (after("e10"), vec!["j5".parse().unwrap()]));
    assert!(read("(;GM[Blokus Duo]AB[e10]PL[B];W[j5])").game().is_err());
}

#[test]
fn other_spellings_are_read() {
    for line_end in ["\r\n", "\r"] {
        assert_eq!(read(&format!("\u{FEFF}{}", TREE.replace('\n', line_end))).to_string(), TREE);
    }
    let record = read(" ( ; GM [blokus duo] C[one \\\r\nline] ; B [E10] [f10] ) ");
    assert_eq!(record.root().property("C"), Some("one line"));
    assert_eq!(record.main_line().last().unwrap().position(), &after("e10,f10"));
}

fn check_round_trip<V: Variant>(start: &Position<V>, seed: u64) {
    let (mut position, mut moves, mut random) = (*start, Vec::new(), SplitMix::new(seed));
    while !position.is_over() {
        let mv = position.move_list()[random.below(position.count_moves())];
        position.play(mv);
        moves.push(mv);
    }
    let record = Record::new(start, moves.iter().copied()).unwrap();
    let text = record.to_string();
    assert!(!text.contains("pass"));
    assert_eq!(sgf::game_name(&text), Ok(V::NAME));
    assert_eq!(text.parse::<Record<V>>().unwrap().game(), Ok((*start, moves)));
    assert_eq!(text.parse::<Record<V>>().unwrap().game(), record.game());
}

#[test]
fn games_round_trip_with_their_rules_setup_and_passes() {
    for seed in 0..5 {
        check_round_trip(&Position::<Duo>::default(), seed);
        check_round_trip(&after::<Classic>("a20 t20 t1"), seed);
        check_round_trip(&Position::<ClassicTwo>::new(StartRule::AnyCorner), seed);
    }
    let end = game_with_bonus().into_iter().fold(Position::default(), |at, mv| at.after(mv));
    check_round_trip(&end, 0);
}

#[test]
fn only_legal_moves_and_harmless_properties_are_written() {
    let start = Position::<Duo>::default();
    assert!(Record::new(&start, [Move::PASS]).is_err());
    let mut record = Record::new(&start, []).unwrap();
    for name in ["", "pb", "P]", "B", "A1", "GM", "RU", "PL"] {
        assert!(record.set_info(name, "x").is_err(), "{name}");
    }
    record.set_info("PB", "first").unwrap();
    record.set_info("PB", r"[é]\").unwrap();
    assert_eq!(read(&record.to_string()).root().property("PB"), Some(r"[é]\"));
}

#[test]
fn a_move_out_of_turn_is_read_but_makes_no_game() {
    let record = read("(;GM[Blokus Duo];B[e10]\n;B[f11,g11])");
    assert_eq!(record.main_line().count(), 3);
    let error = record.game().unwrap_err();
    assert_eq!((error.line(), error.column()), (2, 4));
    assert!(error.to_string().ends_with("b moves out of turn, while w can place a piece"));
}

#[test]
fn a_fault_names_its_line_and_column() {
    for (rest, column, cause) in [
        ("", 1, "expected a property, `;`, `(` or `)`, but the record ends"),
        (";B[e10", 4, "this value has no closing `]`"),
        (";B)", 3, "expected `[`, found ')'"),
        ("())", 2, "expected `;`, found ')'"),
        ("(;);)", 4, "expected `(` or `)`, found ';'"),
        (")(;)", 2, "expected nothing after the game, found '('"),
        (";C[é]C[])", 6, "the node has C twice"),
        (";B[e10]W[j5])", 8, "the node has a second move"),
        (";1[e10])", 2, "1 is for a colour that Blokus Duo does not have"),
        (";A3[e10])", 2, "A3 is for a colour that Blokus Duo does not have"),
        ("(;B[e10])(;B[a1]))", 14, "a1 is illegal for b: the first piece must cover e10"),
        (";B[])", 4, "pass is illegal for b: a colour that can place a piece must do so"),
        (";B[a1,c1])", 4, r#""a1,c1" is not a move: its cells are not joined by their edges"#),
        (";AB[a1]AW[b2][a1,a2])", 15, "a1,a2 is illegal for w: a1 is occupied"),
        (";AE[a1])", 5, "there is no piece on exactly a1 to remove"),
        (";MONO[B])", 7, "b has pieces left, so its monomino did not come last"),
        (";PL[3])", 5, r#""3" is not one of the colours ['b', 'w']"#),
    ] {
        let message = refusal(&format!("(;GM[Blokus Duo]\r\n{rest}"));
        assert_eq!(message, format!("line 2, column {column}: {cause}"));
    }
    assert!(refusal("").ends_with("expected `(`, but the record ends"));
    assert!(refusal("(;C[])").ends_with("no GM to name the game"));
    assert!(refusal("(;GM[Blokus])").ends_with(r#"is of "Blokus", not "Blokus Duo""#));
    let unknown = sgf::game_name("(;GM[Blokus Trigon])").unwrap_err().to_string();
    assert!(unknown.starts_with(r#"line 1, column 6: the game "Blokus Trigon" is not"#));
}

#[test]
fn limits_are_exact() {
    let nested = |depth: usize| {
        format!("(;GM[Blokus Duo]{}{}", "(;)(;".repeat(depth - 1), ")".repeat(depth))
    };
    let deepest = read(&nested(MAX_DEPTH)).to_string();
    assert_eq!(read(&deepest).to_string(), deepest);
    assert!(refusal(&nested(MAX_DEPTH + 1)).ends_with("nested more than 500 deep"));

    let long = |nodes: usize| format!("(;GM[Blokus Duo]{})", ";".repeat(nodes - 1));
    assert_eq!(read(&long(MAX_NODES)).main_line().count(), MAX_NODES);
    assert!(refusal(&long(MAX_NODES + 1)).ends_with("more than 100000 nodes"));

    let padded = |bytes: usize| TREE.to_owned() + &" ".repeat(bytes - TREE.len());
    assert_eq!(read(&padded(MAX_BYTES)).to_string(), TREE);
    assert!(refusal(&padded(MAX_BYTES + 1)).ends_with("the limit is 4194304"));
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_record_is_refused_or_round_trips(
        at in 0..TREE.len(),
        cut in 0..4_usize,
        damage in r"[()\[\];\\,ABEW1-5a-dé\r\n]{0,3}",
    ) {
        let mut text = TREE.to_owned();
        text.replace_range(at..TREE.len().min(at + cut), &damage);
        match text.parse::<Record<Duo>>() {
            Ok(record) => {
                let again = read(&record.to_string());
                prop_assert_eq!(again.to_string(), record.to_string());
                prop_assert_eq!(again.game().ok(), record.game().ok());
            }
            Err(error) => prop_assert!(error.line() <= text.split(['\r', '\n']).count()),
        }
    }
}
