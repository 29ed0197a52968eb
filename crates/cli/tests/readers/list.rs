//! Every reader of text in the library, each with a valid sample. None may panic on any text, and
//! a notation that is read must read back the same. `fuzz/` runs this list too.

use std::fmt::{Debug, Display};
use std::io::sink;
use std::str::FromStr;

use tilewright::blokus::{self, BlokusContest, Classic, Duo, GtpServer, StartRule, sgf};
use tilewright::samegame::CodinGameServer;
use tilewright::tetris2::BotzoneServer;
use tilewright::{Book, Game, PlayerSpec, Players, Weights, samegame, tetress, tetris2};
use tilewright_arena::{Lines, MatchRecord, TrainingGame};
use tilewright_protocols::UgiServer;

pub struct Reader {
    pub name: &'static str,
    pub samples: fn() -> Vec<String>,
    /// Says whether it took the text.
    pub read: fn(&str) -> bool,
}

fn reads_back<T: FromStr + Display + PartialEq + Debug>(text: &str) -> bool {
    let Ok(value) = text.parse::<T>() else { return false };
    assert_eq!(value.to_string().parse().ok(), Some(value));
    true
}

/// Reads a position, and then plays its first move, since it must be one that the rules can take.
fn plays<G: Game + FromStr + Display + PartialEq>(text: &str) -> bool {
    if let Ok(position) = text.parse::<G>() {
        position.move_list().first().map(|&mv| position.after(mv).count_moves());
    }
    reads_back::<G>(text)
}

fn opened<G: Game + Default + Display>() -> String {
    let next = |position: G| position.after(position.move_list()[0]);
    next(next(G::default())).to_string()
}

fn texts(samples: &[&str]) -> Vec<String> {
    samples.iter().map(ToString::to_string).collect()
}

fn random_player() -> PlayerSpec {
    PlayerSpec::named("random")
}

/// Options may name any file, and ask for any amount of memory or threads.
fn stays_small(commands: &str) -> bool {
    let commands = commands.to_lowercase();
    !["weights", "hash", "threads", "player", "book", "sgf"]
        .iter()
        .any(|word| commands.contains(word))
}

pub const READERS: &[Reader] = &[
    Reader {
        name: "tetress",
        samples: || {
            let line = opened::<tetress::Position>();
            let csv = "r,r,r,r,,,,,,,\n".to_owned() + &",,,,,,,,,,\n".repeat(10);
            texts(&[&line, &csv, "PLACE[(6, 3), (7, 2), (7, 3), (7, 4)]"])
        },
        read: |text| {
            plays::<tetress::Position>(text)
                | reads_back::<tetress::Move>(text)
                | tetress::BoardReader::new().read(text).is_ok()
        },
    },
    Reader {
        name: "referee-log",
        samples: || texts(&[include_str!("referee.log")]),
        read: |text| tetress::RefereeLog::read_all(text).is_ok_and(|logs| !logs.is_empty()),
    },
    Reader {
        name: "blokus",
        samples: || {
            let lines = [opened::<blokus::Position<Duo>>(), opened::<blokus::Position<Classic>>()];
            let record = include_str!("../formats/match/blksgf/game-0000.blksgf");
            texts(&[&lines[0], &lines[1], "e10,f10,g10", record])
        },
        read: |text| {
            plays::<blokus::Position<Duo>>(text)
                | plays::<blokus::Position<Classic>>(text)
                | reads_back::<blokus::Move<Duo>>(text)
                | sgf::Record::<Duo>::read(text, StartRule::Fixed)
                    .is_ok_and(|sgf| sgf.game().is_ok())
        },
    },
    Reader {
        name: "tetris2",
        samples: || {
            texts(&[&opened::<tetris2::Sequential>(), "3,2,1,2:1,2,1,2", "##......../###......."])
        },
        read: |text| {
            plays::<tetris2::Sequential>(text)
                | reads_back::<tetris2::Turn>(text)
                | reads_back::<tetris2::Field>(text)
        },
    },
    Reader {
        name: "samegame",
        samples: || texts(&["0.../1201/0122", "A title\n2 2 3\n0, -1\n1, 2\n\nab\nab", "3,4"]),
        read: |text| {
            plays::<samegame::Position>(text)
                | reads_back::<samegame::Move>(text)
                | samegame::read_boards(text).is_ok()
        },
    },
    Reader {
        name: "settings",
        samples: || {
            let spec = "default:level=3,time=1.5s,clock=180s+2s,nodes=9,hash=8,weights=a.toml";
            texts(&[spec, "version = 1\n[terms]\nlead = 2.5\n[search]\noverdraft = 200"])
        },
        read: |text| {
            reads_back::<PlayerSpec>(text)
                | Weights::parse(text, &["lead".into()], &mut drop).is_ok()
        },
    },
    Reader {
        name: "games",
        samples: || {
            let matches = include_str!("../formats/match/games.jsonl");
            texts(&[matches, include_str!("../formats/selfplay/games.jsonl")])
        },
        read: |text| {
            Lines::of_text("games", text).flatten().all(|line| {
                MatchRecord::parse(&line).is_ok()
                    | TrainingGame::<BlokusContest<Duo>>::parse(&line).is_ok()
            })
        },
    },
    Reader {
        name: "book",
        samples: || texts(&[include_str!("../formats/tetress.book")]),
        read: |text| Book::<tetress::Position>::parse("book", text).is_ok(),
    },
    Reader {
        name: "ugi",
        samples: || {
            texts(&[
                "ugi\nsetoption name multipv value 2\nposition startpos moves 6-3,7-2,7-3,7-4\n\
                     go p1time 5 p2time -5 p2inc 1 depth 2\nquery result\ngo infinite\nstop\nquit",
            ])
        },
        read: |text| {
            let server = UgiServer::<tetress::Position>::with_players(
                Players::new(),
                random_player(),
                &mut drop,
            )
            .unwrap();
            stays_small(text) && server.serve(text.as_bytes(), sink()).is_ok()
        },
    },
    Reader {
        name: "gtp",
        samples: || {
            texts(&["1 play b e10\ntime_settings 60 1 1\ntime_left w 5 0\ngenmove w\nundo\n\
                     showboard\nfinal_score\nset_game Blokus\nall_legal 1\nclear_board\nquit"])
        },
        read: |text| {
            let start = blokus::Position::<Duo>::default();
            let server =
                GtpServer::with_players(start, Players::new(), random_player(), &mut drop).unwrap();
            stays_small(text) && server.serve(text.as_bytes(), sink()).is_ok()
        },
    },
    Reader {
        name: "botzone",
        samples: || {
            let json = r#"{"requests":[{"block":1,"color":0},{"block":1,"x":2,"y":1,"o":2}],
                           "responses":[{"block":3,"x":2,"y":1,"o":2}]}"#;
            texts(&["2\n1 0\n3 2 1 2\n1 2 1 2\n", &json.replace('\n', "")])
        },
        read: |text| {
            BotzoneServer::with_players(Players::new(), random_player())
                .serve(text.as_bytes(), sink(), &mut drop)
                .is_ok()
        },
    },
    Reader {
        name: "codingame",
        samples: || vec!["0 0 1 2 3 4 0 1 2 3 4 0 1 -1 -1\n".repeat(15)],
        read: |text| {
            let first = |board: &samegame::Position, _| board.move_list().first().copied();
            CodinGameServer::new().serve(text.as_bytes(), sink(), first).is_ok()
        },
    },
];
