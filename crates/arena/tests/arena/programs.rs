//! Real processes that misbehave. They run the example `mock_engine`.

use std::time::Duration;
use std::{env, fs};

use tilewright::tetress::Position;
use tilewright::{Budget, Game};
use tilewright_arena::{
    Duel, Entrant, Match, MatchRecord, Offence, Openings, Run, merge, merge_same_builds,
};
use tilewright_protocols::client::{Driver, Fault, Link, Reply, Request, UgiDriver};

use crate::{assert_refused, entrant, play, tetress};

/// A spec for the mock engine, with these options in brackets.
fn mock(options: &str, vice: &str) -> String {
    let name = format!("examples/mock_engine{}", env::consts::EXE_SUFFIX);
    let path = env::current_exe().unwrap().ancestors().nth(2).unwrap().join(name);
    assert!(path.exists(), "run `cargo build --example mock_engine`, or all of `cargo test`");
    format!("cmd[{options}]:'{}' {vice}", path.display())
}

fn against_random(spec: &str, run: Run) -> Vec<MatchRecord> {
    let budget = Budget::new().nodes(10);
    play(&tetress(&[spec, "random"], run.budget(budget).concurrency(1))).unwrap().1
}

#[test]
fn a_sound_program_plays_whole_games_from_a_set_position() {
    let folder = tempfile::tempdir().unwrap();
    let (book, start) = (folder.path().join("book"), Position::default());
    fs::write(&book, start.after(start.move_list()[0]).to_string()).unwrap();
    let run = Run::games(2).openings(Openings::read(&book).unwrap());
    let records = against_random(&mock("clock=60s+1s", ""), run);
    assert!(records.iter().all(|record| record.forfeit.is_none()), "{records:?}");
    let effort = records[0].effort[0];
    assert_eq!((effort.depth, effort.nodes), (2 * effort.moves, 30 * effort.moves));
}

/// A user's own protocol: the moves so far go out on one line, and a move comes back.
#[derive(Default)]
struct OneLine;

impl Driver for OneLine {
    fn greet(&mut self, _: &mut dyn Link, _: &[(&str, String)]) -> Result<(), Fault> {
        Ok(())
    }

    fn new_game(&mut self, link: &mut dyn Link) -> Result<(), Fault> {
        link.restart()
    }

    fn choose(&mut self, link: &mut dyn Link, request: &Request) -> Result<Reply, Fault> {
        link.send(&request.moves.join(" "))?;
        let mut reply = Reply::default();
        reply.best_move = link.receive()?;
        Ok(reply)
    }

    fn quit(&mut self, link: &mut dyn Link) -> Result<(), Fault> {
        link.close_input();
        Ok(())
    }
}

#[test]
fn a_driver_of_ones_own_plays_the_same_games_as_ours() {
    let run = Run::games(2).budget(Budget::new().nodes(10));
    let own = Entrant::program::<OneLine>(&mock("", "one-line")).unwrap();
    let contest = Match::<Duel<Position>>::new([own, entrant("random")], run.clone());
    let records = play(&contest).unwrap().1;
    assert!(records.len() == 2 && records.iter().all(|record| record.forfeit.is_none()));
    for (own, ugi) in records.iter().zip(against_random(&mock("", ""), run)) {
        assert_eq!(own.moves, ugi.moves);
    }
}

#[test]
fn each_vice_forfeits_with_its_reason() {
    let (short, long) = (Duration::from_millis(300), Duration::from_secs(60));
    for (options, vice, patience, offence, detail) in [
        ("", "hang", short, Offence::Hang, "gave no answer"),
        ("", "deaf", short, Offence::Hang, "gave no answer"),
        ("time=10ms", "hang", long, Offence::Timeout, "gave no answer"),
        ("clock=10ms+0s", "hang", long, Offence::Timeout, "gave no answer"),
        ("", "flood", long, Offence::Flood, "flooded"),
        ("", "endless-line", long, Offence::Flood, "flooded"),
        ("", "nonsense", long, Offence::IllegalMove, "\"e2e4\" is not a move"),
        ("", "illegal", long, Offence::IllegalMove, "is illegal"),
    ] {
        let records = against_random(&mock(options, vice), Run::games(2).hang_timeout(patience));
        for (seat, winner) in [(0, "blue"), (1, "red")] {
            let forfeit = records[seat].forfeit.as_ref().expect(vice);
            assert_eq!((forfeit.seat, forfeit.offence), (seat, offence), "{vice}");
            assert!(forfeit.detail.contains(detail), "{}", forfeit.detail);
            assert_eq!(records[seat].result, winner);
        }
    }
}

#[test]
fn a_crashed_program_is_restarted() {
    let records = against_random(&mock("", "crash-in-second-game"), Run::games(4));
    let crashed: Vec<bool> = records.iter().map(|record| record.ending == "crash").collect();
    assert_eq!(crashed, [false, true, false, true]);
    let detail = &records[1].forfeit.as_ref().unwrap().detail;
    assert!(detail.contains('7') && detail.contains("out of cheese"), "{detail}");
}

#[test]
fn standard_error_goes_to_a_capped_log() {
    let folder = tempfile::tempdir().unwrap();
    let records = against_random(&mock("", "noisy"), Run::games(2).folder(folder.path()));
    assert!(records.iter().all(|record| record.forfeit.is_none()));
    assert_eq!(fs::metadata(folder.path().join("player-1.log")).unwrap().len(), 1 << 20);
}

#[test]
fn a_program_that_cannot_start_stops_the_match() {
    let folder = tempfile::tempdir().unwrap();
    let attempt =
        |spec: &str| play(&tetress(&["random", spec], Run::games(4).folder(folder.path())));
    assert_refused(attempt("cmd:./no-such-program"), "cannot start `./no-such-program`");
    assert_refused(attempt(&mock("", "broken")), "no licence");
    assert_refused(attempt(&mock("hash=8", "")), "has no option `hash`");
    assert_eq!(attempt(&mock("", "")).unwrap().0.games(), 4, "the folder is still free");
}

#[test]
fn malformed_specs_are_refused() {
    let parse = Entrant::<Position>::program::<UgiDriver>;
    assert_refused(parse("cmd:"), "empty");
    assert_refused(parse("cmd:'open"), "not closed");
    assert_refused(parse("cmd[time=1s:bot"), "expected cmd:");
}

#[test]
fn the_games_of_a_changed_program_are_kept_apart() {
    let folder = tempfile::tempdir().unwrap();
    let [script, log, out] = ["script", "moves.log", "out"].map(|name| folder.path().join(name));
    let spec = mock("", &format!("none '{}' '{}'", log.display(), script.display()));
    let run = |games| Run::games(games).budget(Budget::new().nodes(10)).folder(&out);
    let go_on = |run: Run, version: &str| {
        fs::write(&script, version).unwrap();
        fs::write(&log, format!("{run:?}")).unwrap();
        let standings = play(&tetress(&[&spec, "random"], run)).unwrap().0;
        assert_eq!(merge([&out]).unwrap().games(), standings.games());
        (standings.games(), standings.warnings().concat())
    };
    assert_eq!(go_on(run(2), "one"), (2, String::new()));
    assert_eq!(go_on(run(4), "one"), (4, String::new()));
    assert!(matches!(go_on(run(4), "two"), (4, warning) if warning.contains("has changed")));
    assert!(matches!(go_on(run(6), "two"), (2, warning) if warning.contains("leaves out 4 games")));
    assert_eq!(go_on(run(8), "one").0, 6);
    assert_eq!(merge_same_builds([&out]).unwrap().games(), 8);
    assert_eq!(go_on(run(10).same_builds(), "three"), (10, String::new()));
    assert_eq!(go_on(run(12), "two"), (12, String::new()));
}

#[test]
fn a_program_that_starts_again_after_a_change_stops_the_match() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("script");
    let edited_while_playing = |vice: &str, run: Run| {
        fs::write(&script, "one").unwrap();
        let old = fs::File::options().write(true).open(&script);
        old.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        let spec = mock("nodes=10", &format!("{vice} '{}'", script.display()));
        let contest = tetress(&[&spec, "random"], run.concurrency(1));
        contest.play(|_, _, _| fs::write(&script, "two").unwrap()).map(|it| it.games())
    };
    let out = folder.path().join("out");
    assert_refused(edited_while_playing("illegal", Run::games(4).folder(&out)), "script changed");
    assert_eq!(merge([&out]).unwrap().games(), 1);
    assert_eq!(edited_while_playing("illegal", Run::games(4).same_builds()).unwrap(), 4);
    assert_eq!(edited_while_playing("none", Run::games(4)).unwrap(), 4, "it never starts again");
}
