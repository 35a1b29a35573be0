//! Compression for cached objects.

use lz4_flex::block::{compress_prepend_size_with_dict, decompress_size_prepended_with_dict};

/// LZ4 cannot refer further back.
const LONGEST_SAMPLE: usize = 1 << 16;

/// Compresses the objects of one kind against one of them. Alone, an object of a kilobyte or two hardly shrinks: what
/// repeats, such as field names, conditions and annotations, repeats between objects.
#[derive(Default)]
pub struct Packer {
    sample: Box<[u8]>,
}

/// Text that only the [`Packer`] that made it can restore.
pub struct Packed(Box<[u8]>);

impl Packer {
    /// Only the first sample counts. What was packed before it refers to none, and so stays readable.
    pub fn offer_sample(&mut self, text: &[u8]) {
        if self.sample.is_empty() {
            self.sample = text[text.len().saturating_sub(LONGEST_SAMPLE)..].into();
        }
    }

    pub fn pack(&self, text: &[u8]) -> Packed {
        // Copied, because shrinking the oversized buffer in place would leave a hole after every cached object.
        Packed(compress_prepend_size_with_dict(text, &self.sample).as_slice().into())
    }

    pub fn unpack(&self, packed: &Packed) -> Option<Vec<u8>> {
        decompress_size_prepended_with_dict(&packed.0, &self.sample).ok()
    }
}

#[cfg(test)]
mod tests {
    use std::iter::repeat_with;

    use super::*;

    fn noise(random: &mut fastrand::Rng, length: usize) -> Vec<u8> {
        repeat_with(|| random.alphanumeric() as u8).take(length).collect()
    }

    #[test]
    fn what_an_object_shares_with_the_sample_takes_next_to_no_room() {
        let (mut packer, shared) = (Packer::default(), noise(&mut fastrand::Rng::with_seed(1), 2000));
        let object = [b"second", &shared[..]].concat();
        assert!(packer.pack(&object).0.len() > 1900);
        packer.offer_sample(&[b"first", &shared[..]].concat());
        assert!(packer.pack(&object).0.len() < 100);
    }

    #[test]
    fn everything_comes_back_whenever_it_was_packed_and_whatever_the_sample() {
        let mut random = fastrand::Rng::with_seed(2);
        let lengths = [0, 1, 3, 4, 13, 2000, LONGEST_SAMPLE - 1, LONGEST_SAMPLE, LONGEST_SAMPLE + 1, 200_000];
        let whole = noise(&mut random, 200_000);
        let texts: Vec<_> =
            lengths.iter().flat_map(|&length| [&whole[..length], &whole[whole.len() - length..]]).collect();
        for first in &texts {
            let mut packer = Packer::default();
            let mut packed = Vec::new();
            for sample in [*first, b"a later sample", b""] {
                packed.extend(texts.iter().map(|text| packer.pack(text)));
                packer.offer_sample(sample);
            }
            for (packed, text) in packed.iter().zip(texts.iter().cycle()) {
                assert!(packer.unpack(packed).as_deref() == Some(text), "{} against {}", text.len(), first.len());
            }
        }
    }
}
