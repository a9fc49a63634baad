//! Which commits to measure, and how long to keep trying. No I/O.

/// A job is given up after this many attempts that ended in an error or in silence.
pub(crate) const TRIES: i64 = 3;
/// How long a lease lasts without a heartbeat.
pub(crate) const LEASE_SECONDS: u64 = 30;

/// The commits to queue when `line` has grown from position `first_new` on: the oldest, every `every`th after
/// it, and the newest.
pub(crate) fn wanted(line: &[i64], first_new: usize, every: usize) -> Vec<i64> {
    let is_wanted = |position: &usize| position.is_multiple_of(every) || position + 1 == line.len();
    (first_new..line.len()).filter(is_wanted).map(|position| line[position]).collect()
}

#[cfg(test)]
mod tests {
    use super::wanted;

    #[test]
    fn takes_the_oldest_every_nth_and_the_newest() {
        let line: Vec<i64> = (10..20).collect();
        assert_eq!(wanted(&line, 0, 4), [10, 14, 18, 19]);
        assert_eq!(wanted(&line, 7, 1), [17, 18, 19]);
        assert!(wanted(&line, 10, 1).is_empty());
    }
}
