//! Declares evaluation terms of your own, and tunes their weights by self-play.

use std::path::Path;
use std::sync::Arc;

use tilewright::tetress::Position;
use tilewright::{Budget, Terms, Weights};
use tilewright_tune::{Error, Named, Tuned, Tuning};

#[derive(Clone)]
struct Territory;

impl Terms<Position> for Territory {
    fn names(&self) -> Vec<String> {
        ["tempo", "reach", "lead", "late_lead"].map(String::from).into()
    }

    fn measure(&self, position: &Position, mut add: impl FnMut(usize, f32)) {
        let (reach, lead) = (position.reach(), f32::from(position.lead()));
        add(0, 1.0);
        add(1, reach.mover.count() as f32 - reach.opponent.count() as f32);
        add(if position.actions() < 130 { 2 } else { 3 }, lead);
    }
}

fn tune(folder: &Path, games: u64) -> Result<Tuned, Error> {
    Tuning::new(Arc::new(Named::new(Territory)), Weights::new([("lead", 1.0)]), folder)
        .generations(2)
        .games(games)
        .test_games(games / 4)
        .budget(Budget::new().nodes(500))
        .run(|_| {})
}

fn main() -> Result<(), Error> {
    let tuned = tune(Path::new("territory"), 2_000)?;
    println!("{}", tuned.changes);
    if let Some(elo) = tuned.test.and_then(|test| test.players()[0].rounds().elo()) {
        println!("{} is {elo} Elo above the start", tuned.path.display());
    }
    Ok(())
}

#[test]
fn reach_turns_out_to_be_good() {
    let tuned = tune(tempfile::tempdir().unwrap().path(), 120).unwrap();
    assert!(tuned.weights.values_of(&["reach".to_owned()])[0] > 0.0, "{}", tuned.changes);
}
