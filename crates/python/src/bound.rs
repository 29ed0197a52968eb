//! What each game declares to Python, with its type hidden.

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use tilewright::learning::{Features, Layers, Table};
use tilewright::search::tree::TreeParameters;
use tilewright::search::{Parameter, Selectivity};
use tilewright::{Game, Notation, Seats, SplitMix, TwoPlayer};
use tilewright_catalogue::any::{AnyGame, State};
use tilewright_catalogue::arrays::{Arrays, Bindings, BoardShape, ViewOf};
use tilewright_tool::games;

use crate::inputs::Inputs;
use crate::model::{AnyPlayers, PythonModel, Shared};
use crate::rows::{Positions, Rows};

type Read = Result<Box<dyn Rows>>;

/// A game's [`Arrays`], and whatever else it has declared.
pub struct BoundGame {
    name: &'static str,
    /// The number of its colours, extras, terms and symmetries.
    pub sizes: (usize, usize, usize, usize),
    pub extra_scales: Vec<i32>,
    pub of_states: fn(&[(&State, usize)]) -> Read,
    pub from_arrays: fn(&[u8], BoardShape, &[i32]) -> Read,
    pub random: fn(BoardShape, usize, &mut SplitMix) -> Read,
    pub transformed_move: fn(u16, usize) -> Result<u16>,
    pub network: Option<Network>,
    /// The first is a model's default.
    pub searches: Vec<Search>,
}

/// What this game has declared.
pub fn bound(game: &dyn AnyGame) -> &'static BoundGame {
    static ALL: LazyLock<Vec<BoundGame>> = LazyLock::new(|| {
        let mut all = BoundGames(Vec::new());
        games::bind_all(&mut all);
        all.0
    });
    let name = game.info().name;
    ALL.iter().find(|bound| bound.name == name).expect("every built-in game has arrays")
}

/// [`Features`] whose type is hidden.
pub struct Network {
    /// The number of a position's inputs, of those that describe cells, of each cell's, and of a
    /// move's.
    pub sizes: (usize, usize, usize, usize),
    pub first_inputs: (usize, usize),
    pub of_position: Inputs,
    pub of_moves: Inputs,
    /// With zeros for the inputs that the table lacks.
    pub layers: fn(&Table) -> Option<Layers>,
    pub join: fn(&[f32], &[f32], &[f32]) -> Table,
}

type WithModel = dyn Fn(Arc<Shared>) -> Box<dyn AnyPlayers> + Send + Sync;

/// A search that a model can play by.
pub struct Search {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    /// The game's own players that use it.
    pub players: &'static [&'static str],
    pub with_model: Box<WithModel>,
}

pub const ALPHA_BETA: &str = "alpha-beta";
pub const TREE: &str = "tree";

struct BoundGames(Vec<BoundGame>);

impl BoundGames {
    fn game<A: Arrays>(&mut self) -> &mut BoundGame {
        let found = self.0.iter_mut().find(|bound| bound.name == ViewOf::<A>::NAME);
        found.expect("a game declares its arrays first")
    }
}

impl Bindings for BoundGames {
    fn arrays<A: Arrays>(&mut self) {
        let name = ViewOf::<A>::NAME;
        let terms = find(name).expect("only built-in games are bound").terms(0, "").len();
        self.0.push(BoundGame {
            name,
            sizes: (A::COLOURS, A::EXTRAS, terms, <ViewOf<A> as Game>::SYMMETRIES),
            extra_scales: A::extra_scales(),
            of_states: Positions::<A>::of_states,
            from_arrays: Positions::<A>::from_arrays,
            random: Positions::<A>::random,
            transformed_move: Positions::<A>::transformed_move,
            network: None,
            searches: Vec::new(),
        });
    }

    fn network<A: Arrays, F: Features<ViewOf<A>> + Default>(&mut self) {
        self.game::<A>().network = Some(Network {
            sizes: (F::POSITION_INPUTS, F::CELL_INPUTS, F::INPUTS_PER_CELL, F::MOVE_INPUTS),
            first_inputs: F::FIRST_INPUTS,
            of_position: Inputs::new::<A, F, false>(),
            of_moves: Inputs::new::<A, F, true>(),
            layers: |table| Some(table.layers::<ViewOf<A>, F>().ok()?.padded::<ViewOf<A>, F>()),
            join: Table::with_hidden_policy::<ViewOf<A>, F>,
        });
    }

    fn alpha_beta<A: Arrays>(
        &mut self,
        contest: fn(ViewOf<A>) -> A::Game,
        players: &'static [&'static str],
    ) where
        ViewOf<A>: TwoPlayer,
    {
        self.game::<A>().searches.push(Search {
            name: ALPHA_BETA,
            parameters: Selectivity::PARAMETERS,
            players,
            with_model: Box::new(move |shared| {
                Box::new(PythonModel::<A> { shared, contest }.alpha_beta())
            }),
        });
    }

    fn tree<A: Arrays>(
        &mut self,
        contest: fn(ViewOf<A>) -> A::Game,
        seats: Seats<ViewOf<A>>,
        players: &'static [&'static str],
    ) {
        self.game::<A>().searches.push(Search {
            name: TREE,
            parameters: TreeParameters::PARAMETERS,
            players,
            with_model: Box::new(move |shared| {
                Box::new(PythonModel::<A> { shared, contest }.tree(seats))
            }),
        });
    }
}

/// The built-in game with this name.
pub fn find(name: &str) -> anyhow::Result<&'static dyn AnyGame> {
    tilewright_catalogue::any::find(tilewright_tool::games::all(), name)
}
