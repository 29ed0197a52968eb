//! What the network's misses cost.

use tilewright_engine::learning::{Network, Row, Slopes, Trace};

use super::whitening::{COUNTS, Whitening};
use crate::training::Lesson;

/// The share of the loss that is for falling short. A wide search gets the best of many tries.
const OPTIMISM: f32 = 0.95;

/// How much more a miss costs where it differs from those of the board's rivals, since the search
/// uses only their order.
const RIVALRY: f32 = 4.0;

/// The loss of a network that takes whitened counts.
pub(super) struct Loss<'a>(pub(super) &'a Whitening);

/// One board's inputs, and what the network made of them.
#[derive(Default)]
struct Prediction {
    counts: Vec<[u32; 2]>,
    tiles: Vec<u16>,
    trace: Trace,
    miss: f32,
}

impl Loss<'_> {
    /// The sum over these levels of a board's mean loss. Every board's gradient is added to
    /// `gradient`.
    pub(super) fn sum(
        &self,
        parameters: &[f32],
        levels: &[Vec<Lesson>],
        mut gradient: Option<&mut [f32]>,
    ) -> f64 {
        let slope_of = |miss: f32| miss * if miss < 0.0 { OPTIMISM } else { 1.0 - OPTIMISM };
        let (network, mut buffers, mut sum) = (Network::new(parameters), Vec::new(), 0.0);
        for level in levels {
            buffers.resize_with(level.len().max(buffers.len()), Prediction::default);
            let predictions = &mut buffers[..level.len()];
            for (lesson, prediction) in level.iter().zip(&mut *predictions) {
                self.predict(&network, lesson, prediction);
            }
            let mean =
                predictions.iter().map(|one| slope_of(one.miss)).sum::<f32>() / level.len() as f32;
            for Prediction { counts, tiles, trace, miss } in &*predictions {
                let logit = slope_of(*miss) + RIVALRY * (slope_of(*miss) - mean);
                sum += f64::from(logit * miss / 2.0) / level.len() as f64;
                if let Some(gradient) = &mut gradient {
                    let row = Row { valued: counts, cells: tiles, ..Row::default() };
                    network.learn_row(row, trace, Slopes { logit, ..Slopes::default() }, gradient);
                }
            }
        }
        sum
    }

    fn predict(&self, network: &Network, lesson: &Lesson, out: &mut Prediction) {
        let Prediction { counts, tiles, trace, miss } = out;
        tiles.clear();
        let (plain, target): ([f32; COUNTS], _) = lesson.describe(tiles);
        counts.clear();
        counts.extend(
            (0..).zip(self.0.whitened(&plain)).map(|(index, value)| [index, value.to_bits()]),
        );
        let row = Row { valued: counts, cells: tiles, ..Row::default() };
        *miss = (network.predict_row(row, trace)[0] - target).clamp(-1.0, 1.0);
    }
}
