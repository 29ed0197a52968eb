//! `tilewright match`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use tilewright_arena::MatchRecord;

use crate::arena::{RunOptions, TestOptions, Watch, report, warn_of_repeats};
use crate::games::{Export, GameCommand, GameName, ToolGame};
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
  tilewright match tetress default 'cmd[time=1s]:python3 bot.py' --games 100
  tilewright match blokus-duo default 'cmd:pentobi-gtp -l 6 --nobook -q' --games 100 --time 1s
  tilewright match tetris2 default cmd:./bot --games 28 --opening-plies 0 --time 850ms")]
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
        let entrants =
            self.players.iter().map(|spec| G::entrant(spec)).collect::<Result<Vec<_>>>()?;
        let openings = self.options.openings::<G>()?;
        let listed = openings.listed::<G>();
        let mut watch = Watch::start()?;
        let run =
            self.options.run(self.out.as_deref())?.openings(openings).stop(watch.stop_handle());
        let sprt = self.test.sprt(None);
        let mut contest = tilewright_arena::Match::<G>::new(entrants, run);
        if let Some(sprt) = sprt {
            contest = contest.sprt(sprt);
        }
        warn_of_repeats(listed, contest.openings_needed());

        let mut forfeits = 0;
        let standings = contest.play(|progress, record, standings| {
            watch.show(progress, &report::running_score(standings));
            for warning in forfeit_warnings(record).take(FORFEITS_SHOWN - forfeits) {
                forfeits += 1;
                watch.note(warning);
            }
            if let Some((folder, export)) = self.out.as_deref().zip(G::EXPORT)
                && let Err(error) = save(record, export, folder)
            {
                watch.note(format_args!("warning: {error:#}"));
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

fn forfeit_warnings(record: &MatchRecord) -> impl Iterator<Item = String> {
    record.forfeits().map(|forfeit| {
        let (name, number) = (&record.players[forfeit.seat], record.number);
        let (offence, detail) = (forfeit.offence.name(), &forfeit.detail);
        format!("warning: `{name}` forfeits game {number} ({offence}): {detail}")
    })
}

/// Writes a game to a file of its own, atomically.
fn save(record: &MatchRecord, export: Export, folder: &Path) -> Result<()> {
    let folder = folder.join(export.extension);
    let path = folder.join(format!("game-{:04}.{}", record.number, export.extension));
    let (draft, text) = (path.with_extension("new"), (export.write)(record)?);
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(&draft, text))
        .and_then(|()| fs::rename(&draft, &path))
        .with_context(|| format!("cannot write {}", path.display()))
}
