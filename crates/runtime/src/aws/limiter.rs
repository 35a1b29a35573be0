//! Pacing one operation to what AWS's token bucket allows, without being told its size or rate.
//!
//! The bucket is empty at every throttle, so the calls that succeed between two throttles are exactly its refill.
//! That measures the rate in one step, where halving and regrowing would keep hitting the limit.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};

tokio::task_local! {
    /// Whether the running reconcile answers an edit. Its calls go ahead of all others.
    pub static URGENT: bool;
}

pub fn is_urgent() -> bool {
    URGENT.try_with(|urgent| *urgent).unwrap_or(false)
}

/// Calls per second after the first throttle, when nothing is known yet.
const FIRST_RATE: f64 = 5.0;
const LOWEST_RATE: f64 = 0.2;
/// When even the first call at a rate under this is refused, AWS is taking none at all.
const STARVING_RATE: f64 = 2.0;
/// Fewer successes than this are too coarse a measurement.
const ENOUGH_SUCCESSES: u64 = 8;
/// A bucket that stood full for a while makes a measurement too low. One under this share of the rate is repeated.
const PLAUSIBLE: f64 = 0.75;
/// Time by which a late timer may be made up.
const SLACK: Duration = Duration::from_millis(10);
/// When no call has had to wait for this long, the bucket is full again and pacing ends.
const FORGET_AFTER: Duration = Duration::from_secs(120);

/// The limiters of one account and region.
#[derive(Default)]
pub struct Limiters(Mutex<HashMap<String, Arc<Limiter>>>);

impl Limiters {
    pub fn of(&self, operation: &str) -> Arc<Limiter> {
        self.0.lock().entry(operation.into()).or_default().clone()
    }
}

#[derive(Default)]
pub struct Limiter {
    /// Ordinary calls queue here first, so that at most one of them is ever ahead of an urgent call.
    outer_queue: tokio::sync::Mutex<()>,
    inner_queue: tokio::sync::Mutex<()>,
    state: Mutex<State>,
    starved: Notify,
    /// AWS's word for the last throttle.
    code: Mutex<String>,
}

/// One call that was let through.
#[derive(Clone, Copy)]
pub struct Permit {
    number: u64,
    at: Instant,
}

#[derive(Default)]
struct State {
    admitted: u64,
    pacing: Option<Pacing>,
}

struct Pacing {
    rate: Rate,
    next_turn: Instant,
    last_needed: Instant,
    /// The throttled call from which successes are counted, and how many calls were throttled after it.
    window: (Permit, u64),
    /// Calls up to this number were sent at an earlier rate, and say nothing of the present one.
    adjusted_after: u64,
}

enum Rate {
    /// Doubling about every second, to find the limit.
    Searching(f64),
    /// Too fast on purpose for a few calls, so that the bucket stays empty and the measurement is exact.
    Measuring(f64),
    /// Just under the measured rate, and creeping up with `age` in case there is more to be had.
    Cruising { measured: f64, age: f64 },
}

impl Limiter {
    async fn admit(&self) -> Permit {
        let _outer = if is_urgent() { None } else { Some(self.outer_queue.lock().await) };
        let _inner = self.inner_queue.lock().await;
        let mut has_waited = false;
        loop {
            let turn = self.state.lock().admit(Instant::now(), has_waited);
            match turn {
                Ok(permit) => return permit,
                Err(later) => sleep_until(later).await,
            }
            has_waited = true;
        }
    }

    /// Like [`admit`](Self::admit), but gives up if AWS is meanwhile found to take no calls at all. A full queue
    /// would otherwise wait for many minutes, with nothing in any object's status to say why.
    pub async fn admit_unless_starved(&self) -> Option<Permit> {
        tokio::select! {
            biased;
            permit = self.admit() => Some(permit),
            () = self.starved.notified() => None,
        }
    }

    pub fn code(&self) -> String {
        self.code.lock().clone()
    }

    /// Slows down, and tells whether another attempt is worth waiting for.
    pub fn throttled(&self, permit: Permit, code: &str) -> bool {
        code.clone_into(&mut self.code.lock());
        let mut state = self.state.lock();
        let is_hopeless =
            |pacing: &Pacing| permit.number == pacing.adjusted_after + 1 && pacing.rate.per_second() < STARVING_RATE;
        let is_starved = state.pacing.as_ref().is_some_and(is_hopeless);
        state.throttled(permit, Instant::now());
        if is_starved {
            self.starved.notify_waiters();
        }
        !is_starved
    }
}

impl State {
    fn admit(&mut self, now: Instant, has_waited: bool) -> Result<Permit, Instant> {
        self.pacing.take_if(|pacing| now > pacing.last_needed + FORGET_AFTER);
        if let Some(pacing) = &mut self.pacing {
            if now < pacing.next_turn {
                return Err(pacing.next_turn);
            }
            // A rate that holds nobody back has not been tested, and earns no increase.
            if has_waited {
                pacing.rate.grow();
                pacing.last_needed = now;
            }
            let turn = if now > pacing.next_turn + SLACK { now } else { pacing.next_turn };
            pacing.next_turn = turn + pacing.rate.interval();
        }
        self.admitted += 1;
        Ok(Permit { number: self.admitted, at: now })
    }

    fn throttled(&mut self, permit: Permit, now: Instant) {
        let (rate, window) = match &mut self.pacing {
            None => (Rate::Searching(FIRST_RATE), (permit, 0)),
            Some(Pacing { rate, window: (start, refused), adjusted_after, .. }) => {
                *refused += u64::from(permit.number > start.number);
                if permit.number <= *adjusted_after {
                    return;
                }
                let (successes, present) = ((permit.number - start.number).saturating_sub(*refused), rate.per_second());
                let measured = (successes as f64 / (permit.at - start.at).as_secs_f64()).min(present);
                let is_measuring = matches!(rate, Rate::Measuring(_));
                if successes < ENOUGH_SUCCESSES {
                    if is_measuring && *refused <= 2 * successes + 2 {
                        return;
                    }
                    (Rate::Searching(present / 2.0), (*start, *refused))
                } else if is_measuring || measured > PLAUSIBLE * present {
                    (Rate::Cruising { measured, age: 0.0 }, (permit, 0))
                } else {
                    (Rate::Measuring(present), (permit, 0))
                }
            }
        };
        let next_turn = now + rate.interval();
        self.pacing = Some(Pacing { rate, next_turn, last_needed: now, window, adjusted_after: self.admitted });
    }
}

impl Rate {
    fn per_second(&self) -> f64 {
        let rate = match *self {
            Self::Searching(rate) | Self::Measuring(rate) => rate,
            // It passes the measured rate after about twenty seconds, and doubles it after a minute.
            Self::Cruising { measured, age } => measured * (0.9 + age / 500.0 + (age / 60.0).powi(3)),
        };
        rate.max(LOWEST_RATE)
    }

    fn interval(&self) -> Duration {
        Duration::from_secs_f64(1.0 / self.per_second())
    }

    /// Accounts for one more paced call.
    fn grow(&mut self) {
        let present = self.per_second();
        match self {
            Self::Searching(rate) => *rate = present + (present / 4.0).min(std::f64::consts::LN_2),
            Self::Measuring(rate) => *rate = present + (present / 50.0).min(0.1),
            // Age is in seconds, but a slow bucket ages by calls, or its one throttle per cycle would be a large share.
            Self::Cruising { age, .. } => *age += (1.0 / present).min(0.25),
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::sleep;

    use super::*;

    /// AWS's side: a token bucket that counts what it grants and refuses.
    struct Bucket {
        burst: f64,
        refill: f64,
        tokens: f64,
        at: Instant,
        granted: f64,
        refused: f64,
    }

    /// Keeps 64 callers busy, each call taking 50 ms.
    fn saturate(burst: f64, refill: f64) -> (Arc<Limiter>, Arc<Mutex<Bucket>>) {
        let bucket = Bucket { burst, refill, tokens: burst, at: Instant::now(), granted: 0.0, refused: 0.0 };
        let shared = (Arc::new(Limiter::default()), Arc::new(Mutex::new(bucket)));
        for (limiter, bucket) in std::iter::repeat_n(shared.clone(), 64) {
            tokio::spawn(async move {
                loop {
                    let permit = limiter.admit().await;
                    let is_granted = bucket.lock().take();
                    sleep(Duration::from_millis(50)).await;
                    if !is_granted {
                        limiter.throttled(permit, "Throttling");
                    }
                }
            });
        }
        shared
    }

    impl Bucket {
        fn take(&mut self) -> bool {
            self.tokens = self.burst.min(self.tokens + self.at.elapsed().as_secs_f64() * self.refill);
            self.at = Instant::now();
            let is_granted = self.tokens >= 1.0;
            self.tokens -= f64::from(is_granted);
            *if is_granted { &mut self.granted } else { &mut self.refused } += 1.0;
            is_granted
        }
    }

    async fn assert_adapts(bucket: &Mutex<Bucket>, within: u64, over: u64) {
        sleep(Duration::from_secs(within)).await;
        (bucket.lock().granted, bucket.lock().refused) = (0.0, 0.0);
        sleep(Duration::from_secs(over)).await;
        let Bucket { burst, refill, granted, refused, .. } = *bucket.lock();
        let (throttled, used) = (refused / (granted + refused), granted / (refill * over as f64));
        assert!(
            throttled < 0.02 && used >= 0.8,
            "burst {burst}, refill {refill}: {throttled:.3} throttled, {used:.2} used"
        );
    }

    #[tokio::test(start_paused = true)]
    async fn a_saturated_bucket_is_well_used_and_seldom_overdrawn() {
        // The slowest comes first, since the callers of each bucket run on to the end.
        for (burst, refill, within, over) in [
            (5.0, 0.5, 60, 600),
            (100.0, 20.0, 10, 30),
            (50.0, 5.0, 10, 30),
            (200.0, 50.0, 15, 60),
            (2.0, 10.0, 10, 60),
        ] {
            assert_adapts(&saturate(burst, refill).1, within, over).await;
        }
    }

    #[tokio::test(start_paused = true)]
    async fn the_rate_follows_the_bucket_down_and_up() {
        let (_, bucket) = saturate(50.0, 20.0);
        for (refill, within) in [(20.0, 10), (4.0, 30), (0.0, 0), (30.0, 60), (90.0, 200)] {
            bucket.lock().refill = refill;
            if refill > 0.0 { assert_adapts(&bucket, within, 120).await } else { sleep(Duration::from_secs(60)).await }
        }
    }

    #[tokio::test(start_paused = true)]
    async fn an_urgent_call_passes_the_queue() {
        let (limiter, _) = saturate(10.0, 2.0);
        sleep(Duration::from_secs(30)).await;
        let began = Instant::now();
        URGENT.scope(true, limiter.admit()).await;
        assert!(began.elapsed() < Duration::from_secs(2));
        limiter.admit().await;
        assert!(began.elapsed() > Duration::from_secs(20));
    }

    #[tokio::test(start_paused = true)]
    async fn nothing_waits_before_a_throttle_or_long_after_it() {
        let limiter = Limiter::default();
        for _ in 0..2 {
            let began = Instant::now();
            for _ in 0..100 {
                limiter.admit().await;
            }
            assert_eq!(began.elapsed(), Duration::ZERO);
            limiter.throttled(limiter.admit().await, "Throttling");
            sleep(2 * FORGET_AFTER).await;
        }
    }
}
