//! The network's losses: on the shares, and, to help with those, on the margin and the cells. A
//! policy over move indices reads its first layer, and so is trained with it.

use tilewright_engine::learning::{Network, Shape, Slopes, Trace};

use super::examples::Census;
use super::index_policy::IndexLearner;
use super::loss::{Loss, softmax_loss};
use super::records::Records;
use crate::objective::logistic_loss;

/// The weights of the squared errors in the margin and in each cell's owner.
const MARGIN_WEIGHT: f32 = 0.1;
const OWNER_WEIGHT: f32 = 0.003;

/// The weight of the first layer's mean. A wide layer whose units are mostly zero plays and learns
/// faster, and no worse.
const SPARSITY_WEIGHT: f32 = 0.03;
const NARROWEST_SPARSE: usize = 128;

const STEP_SIZE: f32 = 0.004;
const POLICY_STEP_SIZE: f32 = 0.003;

const WIDEST: usize = Shape::WIDTHS[Shape::WIDTHS.len() - 1];

/// Its parameters are those of the policy over move indices, if there is one, and then the network's.
pub(super) struct ValueLoss {
    pub width: usize,
    pub seats: usize,
    /// How many move indices there are, and how many units the policy reads.
    pub indices: usize,
    pub policy_units: usize,
    pub census: Census,
    /// What the steps are multiplied by.
    pub rate: f32,
}

impl Loss for ValueLoss {
    fn smallest_batch(&self) -> usize {
        512
    }

    fn step_sizes(&self, count: usize, _: &Records) -> Vec<f32> {
        // More units add up to larger steps in the output. So do inputs that are always there.
        let full_step_width = if self.census.is_mostly_ones() { 128.0 } else { 32.0 };
        let size = STEP_SIZE * (full_step_width / self.width as f32).min(1.0);
        let mut sizes = vec![self.rate * size; count];
        sizes[..self.indices * self.policy_units].fill(self.rate * POLICY_STEP_SIZE);
        sizes
    }

    fn decay(&self) -> f32 {
        0.05
    }

    /// What it returns is the loss on the shares alone.
    fn sum(
        &self,
        parameters: &[f32],
        pool: &Records,
        starts: &[u32],
        mut gradient: Option<&mut [f32]>,
    ) -> f64 {
        let (policy, parameters) = parameters.split_at(self.indices * self.policy_units);
        let (network, seats) = (Network::new(parameters), self.seats);
        let margin_scale = self.census.margin_scale();
        let is_sparse = self.census.is_mostly_ones() && self.width >= NARROWEST_SPARSE;
        let at_any_unit =
            [if is_sparse { SPARSITY_WEIGHT / self.width as f32 } else { 0.0 }; WIDEST];
        let (mut traces, mut learner, mut loss) =
            (Vec::<Trace>::new(), IndexLearner::default(), 0.0);
        for record in pool.fetch(starts) {
            let parts = record.rows().len() - usize::from(!policy.is_empty());
            traces.resize_with(traces.len().max(parts), Trace::default);
            let ([mut logits, mut margins], [mut shares, mut targets]) =
                ([[0.0; 4]; 2], [[0.0; 4]; 2]);
            for ((place, ([share, target], row)), trace) in
                record.rows().enumerate().zip(&mut traces[..parts])
            {
                let ([logit, margin], seat) = (network.predict_row(row, trace), place % seats);
                (logits[seat], margins[seat]) = (logits[seat] + logit, margins[seat] + margin);
                (shares[seat], targets[seat]) = (share, target * margin_scale);
            }
            loss += f64::from(share_loss(&mut logits[..seats], &mut shares[..seats], parts));
            let Some(gradient) = gradient.as_deref_mut() else { continue };

            let (at_policy, gradient) = gradient.split_at_mut(policy.len());
            let mut at_first_part = at_any_unit;
            if let Some(choice) = record.rows().nth(parts) {
                let units = &traces[0].units()[..self.policy_units];
                learner.learn(choice, (policy, at_policy), (units, &mut at_first_part));
            }
            let mean = if parts < seats { 0.0 } else { margins.iter().sum::<f32>() / seats as f32 };
            for ((place, (_, row)), trace) in record.rows().enumerate().zip(&traces[..parts]) {
                let seat = place % seats;
                let margin =
                    MARGIN_WEIGHT * (margins[seat] - mean - targets[seat]).clamp(-1.0, 1.0);
                let slopes = Slopes { logit: logits[seat], margin, owners: OWNER_WEIGHT };
                let at_units = if place == 0 { &at_first_part } else { &at_any_unit };
                network.learn_row_and_units(row, trace, slopes, at_units, gradient);
            }
        }
        loss
    }
}

/// Replaces each seat's logit by the derivative of the loss.
fn share_loss(logits: &mut [f32], shares: &mut [f32], parts: usize) -> f32 {
    if parts == 1 {
        return logistic_loss(&mut logits[0], shares[0]);
    }
    // Seats that have no part are alike to the network.
    let (known, unknown) = shares.split_at_mut(parts.min(logits.len()));
    unknown.fill((1.0 - known.iter().sum::<f32>()) / unknown.len().max(1) as f32);
    softmax_loss(logits, shares)
}
