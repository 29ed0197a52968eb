//! What the network's loss and the policy's have in common.

use super::records::Records;

/// A function with parameters, and its loss on records.
pub(super) trait Loss: Sync {
    fn smallest_batch(&self) -> usize;
    fn step_sizes(&self, count: usize, sample: &Records) -> Vec<f32>;
    fn decay(&self) -> f32;

    /// The summed loss of the records at `starts`, with its gradient added to `gradient`.
    fn sum(
        &self,
        parameters: &[f32],
        pool: &Records,
        starts: &[u32],
        gradient: Option<&mut [f32]>,
    ) -> f64;
}

/// The cross-entropy of `shares` under the softmax of `logits`, each of which is replaced by its
/// derivative.
pub(super) fn softmax_loss(logits: &mut [f32], shares: &[f32]) -> f32 {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    let expected: f32 = logits.iter().zip(shares).map(|(logit, share)| (logit - top) * share).sum();
    // The floor keeps gradients from becoming subnormal floats, which are very slow.
    for logit in &mut *logits {
        *logit = (*logit - top).max(-20.0).exp();
    }
    let total: f32 = logits.iter().sum();
    logits.iter_mut().zip(shares).for_each(|(odds, share)| *odds = *odds / total - share);
    total.ln() - expected
}
