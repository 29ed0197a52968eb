//! The network's losses: on the shares, and, to help with those, on the margin and the cells.

use tilewright_engine::learning::{Network, Slopes, Trace};

use super::loss::{Loss, softmax_loss};
use super::records::Records;
use crate::objective::logistic_loss;

/// The weights of the squared errors in the margin and in each cell's owner.
const MARGIN_WEIGHT: f32 = 0.1;
const OWNER_WEIGHT: f32 = 0.003;

pub(super) struct ValueLoss {
    pub width: usize,
    pub seats: usize,
    /// It brings the margins to a size near 1.
    pub margin_scale: f32,
}

impl Loss for ValueLoss {
    fn batch_size(&self) -> usize {
        512
    }

    fn step_sizes(&self, count: usize, _: &Records) -> Vec<f32> {
        // More units add up to larger steps in the output.
        vec![0.128 / self.width as f32; count]
    }

    fn decay(&self) -> f32 {
        0.15
    }

    /// What it returns is the loss on the shares alone.
    fn sum(
        &self,
        parameters: &[f32],
        pool: &Records,
        starts: &[u32],
        mut gradient: Option<&mut [f32]>,
    ) -> f64 {
        let (network, seats) = (Network::new(parameters), self.seats);
        let (mut traces, mut loss) = (Vec::<Trace>::new(), 0.0);
        for record in pool.fetch(starts) {
            let parts = record.rows().len();
            traces.resize_with(traces.len().max(parts), Trace::default);
            let ([mut logits, mut margins], [mut shares, mut targets]) =
                ([[0.0; 4]; 2], [[0.0; 4]; 2]);
            for ((place, ([share, target], row)), trace) in
                record.rows().enumerate().zip(&mut traces)
            {
                let ([logit, margin], seat) = (network.predict_row(row, trace), place % seats);
                (logits[seat], margins[seat]) = (logits[seat] + logit, margins[seat] + margin);
                (shares[seat], targets[seat]) = (share, target * self.margin_scale);
            }
            loss += f64::from(share_loss(&mut logits[..seats], &mut shares[..seats], parts));
            let Some(gradient) = gradient.as_deref_mut() else { continue };
            let mean = if parts < seats { 0.0 } else { margins.iter().sum::<f32>() / seats as f32 };
            for ((place, (_, row)), trace) in record.rows().enumerate().zip(&traces) {
                let seat = place % seats;
                let margin =
                    MARGIN_WEIGHT * (margins[seat] - mean - targets[seat]).clamp(-1.0, 1.0);
                network.learn_row(
                    row,
                    trace,
                    Slopes { logit: logits[seat], margin, owners: OWNER_WEIGHT },
                    gradient,
                );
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
