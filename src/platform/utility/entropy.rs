//! One stream of random numbers for a run.

use std::ops::RangeInclusive;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rand::rand_core::UnwrapErr;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;
use sha2::{Digest, Sha256};

pub struct Entropy(Mutex<ChaCha20Rng>);

impl Entropy {
    #[allow(clippy::disallowed_types, reason = "for a run with no seed")]
    pub fn from_system() -> Self {
        Self(Mutex::new(ChaCha20Rng::from_rng(&mut UnwrapErr(
            rand::rngs::SysRng,
        ))))
    }

    pub fn from_seed(seed: &str) -> Self {
        Self(Mutex::new(ChaCha20Rng::from_seed(
            Sha256::digest(seed).into(),
        )))
    }

    fn stream(&self) -> MutexGuard<'_, ChaCha20Rng> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn bytes(&self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.stream().fill_bytes(&mut bytes);
        bytes
    }

    pub fn array<const N: usize>(&self) -> [u8; N] {
        self.stream().random()
    }

    /// A stream of its own, for a library that draws as much as it likes.
    pub fn fork(&self) -> ChaCha20Rng {
        ChaCha20Rng::from_seed(self.array())
    }

    /// The range must not be empty.
    pub fn within(&self, range: RangeInclusive<i64>) -> i64 {
        self.stream().random_range(range)
    }

    pub fn pick<T: Copy>(&self, choices: &[T]) -> Option<T> {
        rand::seq::IndexedRandom::choose(choices, &mut *self.stream()).copied()
    }

    pub fn shuffle<T>(&self, items: &mut [T]) {
        rand::seq::SliceRandom::shuffle(items, &mut *self.stream());
    }

    /// Sixteen random bytes spelled as a UUID, without version bits, as Terraform makes its ids.
    pub fn id(&self) -> String {
        uuid::Uuid::from_bytes(self.array()).to_string()
    }
}
