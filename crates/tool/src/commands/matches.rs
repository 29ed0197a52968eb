//! `tilewright match`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use tilewright_arena::{MatchRecord, Progress, Standings, report};
use tilewright_catalogue::any::AnyGame;
use tilewright_engine::{PlayerSpec, text};

use crate::arena::{RunOptions, TestOptions, Watch};
use crate::output;

/// More forfeits than this are only recorded, so that they don't bury everything else.
const FORFEITS_SHOWN: usize = 10;

/// Ratings can take longer than a quick game, so the running score is worked out only this often.
const SCORE_INTERVAL: Duration = Duration::from_millis(50);

/// Play a match, a round robin or a gauntlet, and estimate Elo
#[derive(Args)]
#[command(after_help = "With no limit given, a move takes 100ms.")]
pub struct Match {
    /// The game
    pub game: String,
    /// Two or more players, like random, default:nodes=20000,name=mine or 'cmd:COMMAND LINE'
    #[arg(value_name = "SPEC", required = true)]
    players: Vec<PlayerSpec>,
    #[command(flatten)]
    pairings: Pairings,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    test: TestOptions,
    /// Keep the games in this folder, and resume from it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Count the folder's games by earlier builds of the players too, since they play alike
    #[arg(long, requires = "out")]
    same_builds: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
struct Pairings {
    /// The first player meets each of the others, who don't meet each other
    #[arg(long)]
    gauntlet: bool,
    /// With more than two seats, each of two players is the lone one in turn
    #[arg(long)]
    both_ways: bool,
}

impl Match {
    /// Runs the command.
    pub fn run(&self, game: &'static dyn AnyGame) -> Result<()> {
        self.check_names()?;
        let openings = self.options.openings(game)?;
        let mut watch = Watch::start()?;
        let mut run = self.options.run(self.out.as_deref())?.stop(watch.stop_handle());
        if self.same_builds {
            run = run.same_builds();
        }
        let sprt = self.test.sprt(None)?;

        let (mut forfeits, mut score, mut score_due) = (0, String::new(), Instant::now());
        let mut on_game = |progress: Progress, record: &MatchRecord, standings: &Standings| {
            if progress.done == progress.resumed + 1 {
                standings
                    .warnings()
                    .iter()
                    .for_each(|text| watch.note(format_args!("warning: {text}")));
            }
            if score_due <= Instant::now() {
                score = report::running_score(standings);
                score_due = Instant::now() + SCORE_INTERVAL;
            }
            watch.show(progress, &score);
            for warning in forfeit_warnings(record).take(FORFEITS_SHOWN - forfeits) {
                forfeits += 1;
                watch.note(warning);
            }
            if let Some(folder) = &self.out
                && let Err(error) = save(game, record, folder)
            {
                watch.note(format_args!("warning: {error:#}"));
            }
        };
        let entrants = self.players.iter().map(|spec| game.entrant(spec, &mut output::warn));
        let entrants = entrants.collect::<Result<_>>()?;
        let mut contest = game.arrange_match(entrants, (run, openings), &mut output::warn);
        (contest.sprt, contest.is_gauntlet) = (sprt, self.pairings.gauntlet);
        contest.is_both_ways = self.pairings.both_ways;
        let standings = contest.play(&mut on_game)?;
        watch.finish(|| {
            if self.json {
                output::json(&report::json(&standings, sprt))
            } else {
                output::line(report::text(&standings, sprt))
            }
        })
    }

    fn check_names(&self) -> Result<()> {
        for (index, spec) in self.players.iter().enumerate() {
            let name = spec.display_name();
            let clashes = |other: &PlayerSpec| other != spec && other.display_name() == name;
            ensure!(!self.players[..index].iter().any(clashes), "two players are called `{name}`");
        }
        Ok(())
    }
}

fn forfeit_warnings(record: &MatchRecord) -> impl Iterator<Item = String> {
    record.forfeits().map(|forfeit| {
        let (name, number) = (&record.players[forfeit.seat], record.number);
        let (offence, detail) = (forfeit.offence.name(), &forfeit.detail);
        format!("warning: `{name}` forfeits game {number} ({offence}): {detail}")
    })
}

/// Writes a game to a file of its own, if its community has a form for that.
fn save(game: &dyn AnyGame, record: &MatchRecord, folder: &Path) -> Result<()> {
    let Some((extension, text)) = game.write_record(record)? else { return Ok(()) };
    let path = folder.join(format!("{extension}/game-{:04}.{extension}", record.number));
    text::replace(&path, text.as_bytes())
        .with_context(|| format!("cannot write {}", path.display()))
}
