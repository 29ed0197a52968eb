//! Ratings for more than two players, by the Bradley–Terry model.

/// Each pair of players is credited with this many drawn games, which keeps ratings finite.
const PRIOR_GAMES: f64 = 0.5;

/// The likeliest Elo ratings, with a mean of zero, given the points that each took from each.
///
/// This is Zermelo's iteration: each strength in turn is set so that the player's expected points
/// are its real ones.
pub(crate) fn ratings(points: &[Vec<f64>]) -> Vec<f64> {
    let count = points.len();
    let mut strengths = vec![1.0; count];
    for _ in 0..10_000 {
        let mut largest_change: f64 = 0.0;
        for player in 0..count {
            let (mut scored, mut weight) = (0.0, 0.0);
            for rival in (0..count).filter(|&rival| rival != player) {
                let games = points[player][rival] + points[rival][player] + PRIOR_GAMES;
                scored += points[player][rival] + PRIOR_GAMES / 2.0;
                weight += games / (strengths[player] + strengths[rival]);
            }
            let old = std::mem::replace(&mut strengths[player], scored / weight);
            largest_change = largest_change.max((strengths[player] / old - 1.0).abs());
        }
        if largest_change < 1e-10 {
            break;
        }
    }
    let elo = strengths.iter().map(|strength| 400.0 * strength.log10());
    let mean = elo.clone().sum::<f64>() / count as f64;
    elo.map(|elo| elo - mean).collect()
}
