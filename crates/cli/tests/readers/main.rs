//! Damaged input for every reader.

mod list;
mod slips;

use list::READERS;
use proptest::prelude::*;
use proptest::sample::Index;
use tilewright_tests::seeded;

#[test]
fn every_sample_is_valid() {
    for reader in READERS {
        for sample in (reader.samples)() {
            assert!((reader.read)(&sample), "{} refuses {sample}", reader.name);
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_damage_makes_a_reader_panic(
        reader: Index,
        sample: Index,
        wounds in prop::collection::vec(
            (any::<Index>(), 0..6_usize, r"[-0-9,;:/. \n\[\]()rbé]{0,3}|9{20}|\PC"),
            1..4,
        ),
    ) {
        let reader = reader.get(READERS);
        let mut text: Vec<char> = sample.get(&(reader.samples)()).chars().collect();
        for (place, length, patch) in wounds {
            let start = place.index(text.len() + 1);
            text.splice(start..text.len().min(start + length), patch.chars());
        }
        let text: String = text.into_iter().collect();
        prop_assert_eq!((reader.read)(&text), (reader.read)(&text));
    }
}
