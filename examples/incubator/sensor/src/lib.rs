//! The air sensor's frames: hundredths of a degree in two bytes, and a check byte.

// @rr(REQ-3)
pub fn celsius(frame: &[u8]) -> Option<f64> {
    let &[high, low, check] = frame else { return None };
    (check == !(high ^ low)).then(|| f64::from(i16::from_be_bytes([high, low])) / 100.)
}

#[cfg(test)]
mod tests {
    use super::celsius;

    const WARM: [u8; 3] = [0x0e, 0x42, 0xb3];

    #[test]
    fn any_flipped_bit_is_noticed() {
        rr::verifies!("REQ-3");
        assert_eq!(celsius(&WARM), Some(36.5));
        for bit in 0..24 {
            let mut frame = WARM;
            frame[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(celsius(&frame), None);
        }
    }

    #[test]
    fn a_short_frame_is_no_reading() {
        rr::verifies!("REQ-3");
        assert_eq!(celsius(&WARM[..2]), None);
    }
}
