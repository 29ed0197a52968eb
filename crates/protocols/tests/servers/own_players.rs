//! A user's own player, served over each protocol.

use std::sync::{Arc, Mutex};

use tilewright::blokus::{Duo, GtpServer, Position};
use tilewright::search::{GameOver, Limits, Report, Score, SearcherBuilder};
use tilewright::tetris2::BotzoneServer;
use tilewright::{Game, Player, PlayerSpec, Players};
use tilewright_protocols::UgiServer;

struct FirstMove;

impl<G: Game> Player<G> for FirstMove {
    fn think(
        &mut self,
        position: &G,
        _: &Limits,
        _: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        Ok(Report::unsearched(*position.move_list().first().ok_or(GameOver)?, Score::DRAW))
    }

    fn new_game(&mut self, _: u64) {}
}

fn players<G: Game>() -> Players<G> {
    Players::new().with("First", |_| Ok(Box::new(FirstMove)))
}

#[test]
fn gtp_keeps_the_player_and_its_name() {
    let start = Position::<Duo>::default();
    let server = GtpServer::with_players(start, players(), PlayerSpec::named("first"), &mut drop);
    let (script, mut replies) =
        ("name\nset_game Blokus Duo\nset_game Blokus\ngenmove b\n", Vec::new());
    server.unwrap().serve(script.as_bytes(), &mut replies).unwrap();
    let first = start.move_list()[0];
    let expected = format!("= First\n\n= \n\n? First plays only blokus-duo\n\n= {first}\n\n");
    assert_eq!(String::from_utf8(replies).unwrap(), expected);
}

#[test]
fn botzone_asks_the_player() {
    let mut response = Vec::new();
    let server = BotzoneServer::with_players(players(), PlayerSpec::named("first"));
    server.serve("1\n0 0\n".as_bytes(), &mut response, &mut drop).unwrap();
    let first = tilewright::tetris2::Sequential::default().move_list()[0].to_string();
    assert_eq!(String::from_utf8(response).unwrap().trim().replace(' ', ","), first);
}

#[test]
fn ugi_makes_its_table_once_the_client_has_chosen_a_size() {
    let settings = |megabytes| format!("{:?}", SearcherBuilder::new().table_megabytes(megabytes));
    let tables = |script: &str| {
        let built = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&built);
        let players = Players::<Position<Duo>>::new().with("First", move |search| {
            log.lock().unwrap().push(format!("{search:?}"));
            Ok(Box::new(FirstMove))
        });
        let server = UgiServer::with_players(players, PlayerSpec::named("first"), &mut drop);
        server.unwrap().serve(script.as_bytes(), Vec::new()).unwrap();
        let mut built = built.lock().unwrap().clone();
        built.retain(|search| *search != settings(0));
        built
    };
    let setup = "ugi\nsetoption name hash value 900\nsetoption name hash value 3\nuginewgame\n";
    assert_eq!(tables(setup), [""; 0]);
    assert_eq!(tables(&format!("{setup}isready\nisready\ngo depth 1")), [settings(3)]);
    assert_eq!(tables("go depth 1"), [settings(16)]);
}
