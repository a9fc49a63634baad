//! Divides a run of consecutive stores into vectors, in the way that saves the most.

use super::plan::Seed;
use super::vectorizer::Vectorizer;
use crate::ir::Inst;

/// A longer run of stores is divided into parts of this length, which is a multiple of every register's lane count.
const MAX_RUN: usize = 64;

/// If building the first tree of a run took more nodes than this, vectors are not tried at every offset of the run.
const MAX_NODES_TO_SLIDE: usize = 24;

/// The widths that are tried besides the powers of two. They suit a run of colours or of points in space.
const TRIPLE_WIDTHS: [usize; 2] = [3, 6];

impl Vectorizer<'_, '_, '_, '_> {
    pub fn store_run(&mut self, run: &[Inst]) {
        run.chunks(MAX_RUN).for_each(|part| self.stores(part));
    }

    fn stores(&mut self, run: &[Inst]) {
        if run.len() < 2 {
            return;
        }
        let register_lanes = self.state.cost_model.register_lanes(self.function.accessed_type(run[0]));
        let widest = register_lanes.min(1 << run.len().ilog2());
        let seed = Seed::Stores(&run[..widest]);
        let Some((first, is_good)) = self.plan(&seed) else { return };
        if run.len() == 2 {
            self.decide(&seed, &first, is_good);
            return;
        }
        // Other divisions are not tried if they can hardly be better, unless the whole run could be one vector.
        let is_very_good = is_good && (first.moves_no_lanes() || first.cost <= -(widest as i32));
        if is_very_good && !TRIPLE_WIDTHS.contains(&run.len()) {
            self.decide(&seed, &first, true);
            return self.stores(&run[widest..]);
        }
        let tries_all = first.tree.nodes.len() <= MAX_NODES_TO_SLIDE;
        // For each start index, the lowest cost of the rest of the run, and the width of the vector that begins there.
        let mut best = vec![(0_i64, 1); run.len() + 1];
        for start in (0..run.len()).rev() {
            best[start] = (best[start + 1].0, 1);
            let widths = (1..).map(|log| 1 << log).take_while(|&width| width <= widest.min(run.len() - start));
            let widths = widths.filter(|&width| tries_all || start % width == 0 || start + width == run.len());
            let fits_evenly =
                |&width: &usize| width <= register_lanes && run.len().is_multiple_of(width) && start % width == 0;
            for width in widths.chain(TRIPLE_WIDTHS.into_iter().filter(fits_evenly)) {
                let cost = if (start, width) == (0, widest) {
                    if !is_good {
                        continue;
                    }
                    first.cost
                } else {
                    let Some((plan, true)) = self.plan(&Seed::Stores(&run[start..start + width])) else { continue };
                    plan.cost
                };
                // Under a negative threshold, this bonus makes a wide vector better than its two halves.
                let bonus = i64::from(self.tree_options.slack) * (2 * width as i64 - 1);
                let total = best[start + width].0 + i64::from(cost) - bonus;
                if total <= best[start].0 {
                    best[start] = (total, width);
                }
            }
        }
        let mut start = 0;
        let mut gaps = vec![Vec::new()];
        if best[0].1 == widest {
            // Nothing has changed since `first` was planned.
            self.decide(&seed, &first, true);
            gaps.push(Vec::new());
            start = widest;
        }
        while start < run.len() {
            let window = &run[start..start + best[start].1];
            start += window.len();
            if window.len() > 1 && self.attempt(&Seed::Stores(window)) {
                gaps.push(Vec::new());
            } else if let Some(gap) = gaps.last_mut() {
                gap.extend_from_slice(window);
            }
        }
        if gaps.len() == 1 {
            self.decide(&seed, &first, false);
        } else {
            // The remaining stores may pay now, because they can reuse the new vectors.
            gaps.iter().for_each(|gap| self.stores(gap));
        }
    }
}
