//! The tree search, on a toy game of three players whose best play is known.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use tilewright::blokus::{self, Classic, Duo, Position};
use tilewright::learning::BatchGuide;
use tilewright::search::tree::{Guide, Shares, TreeParameters};
use tilewright::search::{Children, Limits, Score, SearcherBuilder};
use tilewright::{Contest, Game, Player, PlayoutGuide, Seats, SplitMix};

/// Random shares at the end, which depend on each player's moves but not on their order.
#[derive(Clone, Debug)]
struct Walk {
    key: u64,
    plies: usize,
    length: usize,
    choices: u16,
}

impl Walk {
    fn seat(&self) -> usize {
        self.plies % 3
    }

    fn result(&self) -> Option<Shares> {
        let [a, b, c] = [0, 20, 40]
            .map(|shift| f32::from((SplitMix::new(self.key).next_u64() >> shift) as u16) + 1.0);
        (self.plies == self.length).then(|| [a, b, c, 0.0].map(|part| part / (a + b + c)))
    }
}

impl Game for Walk {
    type Move = u16;

    const MOVE_INDICES: usize = 60;

    fn move_index(mv: u16) -> u16 {
        mv
    }

    fn move_at(index: u16) -> Option<u16> {
        (index < 60).then_some(index)
    }

    fn for_each_move(&self, visit: impl FnMut(u16)) {
        (0..self.choices).filter(|_| self.plies < self.length).for_each(visit);
    }

    fn after(&self, mv: u16) -> Self {
        Self {
            key: self
                .key
                .wrapping_add(SplitMix::new(u64::from(mv) * 3 + self.plies as u64 % 3).next_u64()),
            plies: self.plies + 1,
            ..*self
        }
    }

    fn key(&self) -> u64 {
        self.key
    }
}

/// Knows only the results, and perhaps the keys.
#[derive(Clone)]
struct Blind {
    uses_keys: bool,
}

impl Blind {
    const WITH_KEYS: Self = Self { uses_keys: true };
    const WITHOUT_KEYS: Self = Self { uses_keys: false };
}

impl Guide<Walk> for Blind {
    fn uses_keys(&self) -> bool {
        self.uses_keys
    }

    fn seat(&self, walk: &Walk) -> usize {
        walk.seat()
    }

    fn result(&mut self, walk: &Walk) -> Option<Shares> {
        walk.result()
    }

    fn estimate(&mut self, _: &Walk) -> Shares {
        [1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 0.0]
    }

    fn rank(&mut self, walk: &Walk, children: &mut Children<u16>) {
        walk.for_each_move(|mv| children.push(mv, Score::DRAW));
    }
}

/// The shares when each player chooses what is best for itself.
fn best_play(walk: &Walk) -> Shares {
    let seat = walk.seat();
    let results = walk.move_list().into_iter().map(|mv| best_play(&walk.after(mv)));
    results.max_by(|a, b| a[seat].total_cmp(&b[seat])).or(walk.result()).unwrap()
}

fn assert_solves_small_games(guide: &impl Guide<Walk>) {
    for (key, threads) in (0..12).zip([1, 3].into_iter().cycle()) {
        let walk = Walk { key: key << 8, plies: 0, length: 6, choices: 3 };
        let mut searcher =
            SearcherBuilder::new().threads(threads).build_tree(guide.clone()).unwrap();
        let report = searcher.choose(&walk, &Limits::new().nodes(500_000)).unwrap();
        assert!(report.proven);
        assert_eq!(
            best_play(&walk.after(report.best_move)).map(f32::to_bits),
            best_play(&walk).map(f32::to_bits)
        );
    }
}

#[test]
fn a_small_game_is_solved_on_any_number_of_threads() {
    assert_solves_small_games(&Blind::WITHOUT_KEYS);
}

#[test]
fn a_model_is_asked_in_batches_and_solves_the_same_games() {
    static LARGEST: AtomicUsize = AtomicUsize::new(0);
    let model = |walks: &[Walk], logits: &mut Vec<f32>| {
        LARGEST.fetch_max(walks.len(), Relaxed);
        logits.resize(walks.len(), -0.7);
    };
    assert_solves_small_games(&BatchGuide::new(model, Seats::new(3, Walk::seat, Walk::result)));
    assert!(LARGEST.load(Relaxed) > 16);
}

#[test]
fn a_search_goes_on_when_its_memory_is_full() {
    let walk = Walk { key: 1, plies: 0, length: 60, choices: 3 };
    let mut searcher =
        SearcherBuilder::new().table_megabytes(1).build_tree(Blind::WITHOUT_KEYS).unwrap();
    let report = searcher.choose(&walk, &Limits::new().depth(14)).unwrap();
    assert!(report.nodes >= 4 << 14 && report.lines[0].moves.len() > 3, "{report:?}");
}

#[test]
fn the_rivals_of_the_best_move_get_their_share_of_the_root() {
    let walk = Walk { key: 3, plies: 0, length: 7, choices: 4 };
    let search = |rivals_share, nodes| {
        let mut parameters = TreeParameters::default();
        parameters.set("exploration", 20).unwrap();
        parameters.set("rivals_share", rivals_share).unwrap();
        let builder = SearcherBuilder::new().tree_parameters(parameters);
        let mut searcher = builder.build_tree(Blind::WITHOUT_KEYS).unwrap();
        searcher.choose(&walk, &Limits::new().nodes(nodes)).unwrap()
    };
    let most_visits = |rivals_share| search(rivals_share, 500).visits[0].1;
    assert!(most_visits(700) * 2 < most_visits(0));

    // Solved rivals take no share, so a proof costs about what it does without.
    let [solved, plain] = [700, 0].map(|rivals_share| search(rivals_share, 1_000_000));
    assert!(solved.score == plain.score && solved.nodes < plain.nodes * 3 / 2);
    assert!(best_play(&walk.after(solved.best_move))[0] >= best_play(&walk)[0]);
}

#[test]
fn a_node_widens_until_it_has_every_move() {
    let walk = Walk { key: 7, plies: 0, length: 2, choices: 60 };
    let mut searcher = SearcherBuilder::new().build_tree(Blind::WITHOUT_KEYS).unwrap();
    let report = searcher.choose(&walk, &Limits::new().depth(22)).unwrap();
    let [found, best] = [walk.after(report.best_move), walk].map(|walk| best_play(&walk));
    assert!(report.proven && found.map(f32::to_bits) == best.map(f32::to_bits), "{report:?}");
}

#[test]
fn a_kept_tree_with_transpositions_plays_a_whole_game_perfectly() {
    for threads in [1, 3] {
        let search = SearcherBuilder::new().threads(threads);
        let mut searcher = search.build_tree(Blind::WITH_KEYS).unwrap();
        let mut walk = Walk { key: 3, plies: 0, length: 8, choices: 3 };
        let (best, mut nodes) = (best_play(&walk), Vec::new());
        while let Ok(report) = searcher.choose(&walk, &Limits::new()) {
            walk = walk.after(report.best_move);
            nodes.push(report.nodes);
        }
        assert_eq!(best_play(&walk).map(f32::to_bits), best.map(f32::to_bits));
        assert!(nodes[1..].iter().all(|&nodes| nodes < 10), "{nodes:?}");
    }
}

#[test]
fn a_kept_tree_makes_room_from_move_to_move() {
    let mut searcher =
        SearcherBuilder::new().table_megabytes(1).build_tree(Blind::WITH_KEYS).unwrap();
    let mut walk = Walk { key: 1, plies: 0, length: 60, choices: 20 };
    for _ in 0..4 {
        let report = searcher.choose(&walk, &Limits::new().nodes(100_000)).unwrap();
        assert!(report.nodes >= 100_000 && report.lines[0].moves.len() > 1, "{report:?}");
        walk = walk.after(report.best_move);
    }
}

#[test]
fn one_winning_move_solves_a_position() {
    use tilewright::tetress::Position;
    let mut position = Position::default();
    for mv in ["6-0,6-1,6-2,6-3", "6-4,6-5,6-6,6-7"] {
        position.play(mv.parse().unwrap());
    }
    let level = |positions: &[Position], logits: &mut Vec<f32>| logits.resize(positions.len(), 0.0);
    let guide = BatchGuide::new(level, Seats::default());
    let mut searcher = SearcherBuilder::new().build_tree(guide).unwrap();
    let limits = Limits::new().nodes(10_000);
    let report = searcher.choose(&position, &limits).unwrap();
    assert!(report.proven && position.after(report.best_move).count_moves() == 0);
}

#[test]
fn a_win_that_a_third_player_could_spoil_is_not_proven() {
    // The second seat always loses. The first wins only if both take their first move.
    let result = |walk: &Walk| {
        let second_move = walk.key.wrapping_sub(SplitMix::new(0).next_u64());
        let first_wins = f32::from(second_move == SplitMix::new(1).next_u64());
        (walk.plies == 2).then_some([first_wins, 0.0, 1.0 - first_wins, 0.0])
    };
    for (choices, is_forced) in [(1, true), (2, false)] {
        let guide = PlayoutGuide::new(Seats::new(3, Walk::seat, result));
        let mut searcher = SearcherBuilder::new().build_tree(guide).unwrap();
        let walk = Walk { key: 0, plies: 0, length: 2, choices };
        let report = searcher.choose(&walk, &Limits::new()).unwrap();
        assert_eq!(report.proven && report.score > Score::DRAW, is_forced);
    }
}

/// Whether `seat` can come first alone, whatever the others do.
fn wins_by_force(position: &Position<Classic>, seat: usize) -> bool {
    let mut wins =
        position.move_list().into_iter().map(|mv| wins_by_force(&position.after(mv), seat));
    if position.is_over() {
        (0..4).all(|other| other == seat || position.seat_score(other) < position.seat_score(seat))
    } else if position.to_move().seat() == seat {
        wins.any(|wins| wins)
    } else {
        wins.all(|wins| wins)
    }
}

#[test]
fn among_four_a_narrow_win_is_proven_and_comes_before_points() {
    let position = "112.2222...22.222.22/.122111122.222..2.2./1.1.22..12211.2.2.22/1.111211...1.122.2../\
        11..1211.1.1.12.22../1.1121..111.11122111/.112211122212221.133/.22422121111.2.1.131/\
        .2344122244442411311/22334112.22224441311/..23.4113.244.4..133/422344..3..4.4.41113/\
        42.434433344.444.133/4244333.4433...33311/4424.3444.4344434433/..24.43...4334434433/\
        ..2.443...44433433.3/.224433.3.333433.33./444.3.3.33..4443...3/4..444443.33333.3333 2";
    let position: Position<Classic> = position.parse().unwrap();
    let (mut bot, limits) = (blokus::bot(), Limits::new().nodes(20_000));
    let report = bot.choose(&position, &limits).unwrap();
    assert_eq!(report.best_move.to_string(), "j9");
    assert_eq!((report.score, report.proven), (Score::of_share(1.0), true));
    assert!(wins_by_force(&position.after(report.best_move), position.to_move().seat()));

    let lost = bot.choose(&position.after(report.best_move), &limits).unwrap();
    assert_eq!((lost.score, lost.proven), (Score::of_share(0.0), true));
}

#[test]
fn a_tree_proves_the_winner_and_no_margin() {
    let position = "www.ww.bw.b.bb/..w.w.bbw.bbwb/.w.wwbwbwwwbw./..w..wwwbbbwww/..wbbb.wbb.bbb/\
        ..w.wb.bwwb.w./..w.wb.bwwbbw./w.w.bwbb.wb.ww/ww.wbwwww.b.w./..wwwbbbbw.w../\
        ww.w.ww..www.w/.ww.ww......ww/....w..ww.ww.w/wwww.www..ww.. w";
    let position: Position<Duo> = position.parse().unwrap();
    let result = |end: &Position<Duo>| {
        let shares = end.is_over().then(|| blokus::BlokusContest(*end).shares())?;
        Some([shares[0], shares[1], 0.0, 0.0])
    };
    let seats = Seats::new(2, |position| position.to_move().seat(), result).softened();
    let level = |all: &[Position<Duo>], logits: &mut Vec<f32>| logits.resize(all.len(), 0.0);
    let mut tree = SearcherBuilder::new().build_tree(BatchGuide::new(level, seats)).unwrap();
    let report = tree.choose(&position, &Limits::new().nodes(3_000)).unwrap();
    assert_eq!(
        (report.score > Score::DRAW, report.proven, report.winner_only),
        (true, false, true)
    );
}
