//! A clock of the caller's own. It is one for the whole process, so this file has one test.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use tilewright::search::Limits;
use tilewright::{samegame, set_time_source, tetress};

fn a_minute_each_look() -> Duration {
    static LOOKS: AtomicU64 = AtomicU64::new(0);
    Duration::from_secs(60 * LOOKS.fetch_add(1, Relaxed))
}

#[test]
fn searches_keep_to_the_callers_time() {
    assert!(set_time_source(a_minute_each_look));
    assert!(!set_time_source(|| Duration::ZERO));
    let hour = Duration::from_secs(3600);
    let limits = Limits::new().time(hour);
    let report = tetress::bot().choose(&tetress::Position::default(), &limits).unwrap();
    assert!(report.elapsed >= hour);
    let report = samegame::bot().choose(&samegame::Position::default(), &limits).unwrap();
    assert!(report.elapsed >= hour / 2);
}
