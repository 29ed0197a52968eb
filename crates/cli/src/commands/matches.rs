//! `tilewright match`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use tilewright_arena::{Duel, MatchRecord};

use crate::arena::{RunOptions, TestOptions, Watch, entrant, report, warn_of_repeats};
use crate::games::{GameCommand, GameName, ToolGame};
use crate::output;

/// More forfeits than this are only recorded, so that they don't bury everything else.
const FORFEITS_SHOWN: usize = 10;

/// Play a match or a round robin, and estimate Elo
#[derive(Args)]
#[command(after_help = "\
With no limit given, a move takes 100ms.

Examples:
  tilewright match tetress mobility plain --games 400 --time 20ms
  tilewright match tetress mobility:weights=my.toml mobility --games 20000 --nodes 20000 --sprt 0,10 --out my-test
  tilewright match tetress default 'cmd[time=1s]:python3 bot.py' --games 100")]
pub struct Match {
    /// The game
    pub game: GameName,
    /// Two or more players, like plain, mobility:nodes=20000 or 'cmd:COMMAND LINE'
    #[arg(value_name = "SPEC", required = true)]
    players: Vec<String>,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    test: TestOptions,
    /// Keep the games in this folder, and resume from it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl GameCommand for Match {
    fn run<G: ToolGame>(self) -> Result<()> {
        let entrants = self.players.iter().map(|spec| entrant(spec)).collect::<Result<Vec<_>>>()?;
        let openings = self.options.openings()?;
        let listed = openings.listed();
        let mut watch = Watch::start()?;
        let run =
            self.options.run(self.out.as_deref())?.openings(openings).stop(watch.stop_handle());
        let sprt = self.test.sprt(None);
        let mut contest = tilewright_arena::Match::<Duel<G>>::new(entrants, run);
        if let Some(sprt) = sprt {
            contest = contest.sprt(sprt);
        }
        warn_of_repeats(listed, contest.openings_needed());

        let mut forfeits = 0;
        let standings = contest.play(|progress, record, standings| {
            watch.show(progress, &report::running_score(standings));
            if let Some(warning) = forfeit_warning(record).filter(|_| forfeits < FORFEITS_SHOWN) {
                forfeits += 1;
                watch.note(warning);
            }
        })?;
        watch.finish(|| {
            if self.json {
                output::json(&report::json(&standings, sprt))
            } else {
                output::line(report::text(&standings, sprt))
            }
        })
    }
}

fn forfeit_warning(record: &MatchRecord) -> Option<String> {
    let forfeit = record.forfeit.as_ref()?;
    let (name, number) = (&record.players[forfeit.seat], record.number);
    Some(format!(
        "warning: `{name}` forfeits game {number} ({}): {}",
        record.ending, forfeit.detail
    ))
}
