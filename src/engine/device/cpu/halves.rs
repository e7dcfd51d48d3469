//! Builds the table of half a deal from the pairs of its suit layouts. `shaders/build.wgsl` is its twin.
//!
//! A cell's place is a sum with a term for each seat, and a term depends only on that seat's two
//! classes. So for 64 layouts of the second suit, the terms are looked up once for each class of the
//! first. A layout of the first then finds its 64 cells with four vector additions.

use std::ops::Range;

use crate::engine::kernel::seats::{Counts, Layout, TableJoin, Tables};
use crate::watch::{Stopped, Watch};

const LANES: usize = 64;

/// One seat's terms, for one class of the first suit.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Terms {
    offsets: [u32; LANES],
    /// A bit for each lane in which the seat has a state of the table.
    fitting: u64,
}

/// Calls `found` with the cell and the layouts of each pair that has a cell. Returns the pairs tried.
#[inline(always)]
pub(super) fn for_each_pair(
    tables: &Tables,
    join: &TableJoin,
    half: usize,
    watch: &Watch,
    mut found: impl FnMut(usize, &Layout, &Layout),
) -> Result<u64, Stopped> {
    let (mut terms, mut tried) = (Vec::new(), 0);
    for (lengths, [rows, columns]) in tables.blocks(join, half) {
        let rows = &tables.suits[2 * half].layouts[rows];
        for columns in tables.suits[2 * half + 1].layouts[columns].chunks(LANES) {
            watch.check()?;
            let shifts = look_up(tables, join, half, lengths, columns, &mut terms);
            for row in rows {
                tried += columns.len() as u64;
                let of =
                    |seat: usize| &terms[usize::from(row.classes[seat]).wrapping_add(shifts[seat])];
                let (a, b, c, d): (&Terms, _, _, _) = (of(0), of(1), of(2), of(3));
                let mut fitting = a.fitting & b.fitting & c.fitting & d.fitting;
                if fitting == 0 {
                    continue;
                }
                let mut cells = [0; LANES];
                for (lane, cell) in cells.iter_mut().enumerate() {
                    let [near, far] = [[a, b], [c, d]];
                    *cell = near[0].offsets[lane]
                        .wrapping_add(near[1].offsets[lane])
                        .wrapping_add(far[0].offsets[lane].wrapping_add(far[1].offsets[lane]));
                }
                while fitting != 0 {
                    let lane = fitting.trailing_zeros() as usize;
                    fitting &= fitting - 1;
                    found(cells[lane] as usize, row, &columns[lane]);
                }
            }
        }
    }
    Ok(tried)
}

/// Fills in the terms of each seat's classes of these lengths. Returns what to add to a seat's class
/// to find its terms.
#[inline(always)]
fn look_up(
    tables: &Tables,
    join: &TableJoin,
    half: usize,
    lengths: Counts,
    columns: &[Layout],
    terms: &mut Vec<Terms>,
) -> [usize; 4] {
    let (mut shifts, mut filled, mut stride) = ([0; 4], 0usize, 1);
    for seat in (0..4).rev() {
        let own = &tables.seats[seat];
        let classes = own.classes[2 * half][usize::from(lengths[seat])].clone();
        let Range { start, end } = join.states[half][seat];
        shifts[seat] = filled.wrapping_sub(classes.start);
        let blank = Terms { offsets: [0; LANES], fitting: 0 };
        terms.resize(terms.len().max(filled + classes.len()), blank);
        let mut seconds = [0; LANES];
        seconds.iter_mut().zip(columns).for_each(|(class, column)| *class = column.classes[seat]);
        for (class, terms) in classes.clone().zip(&mut terms[filled..]) {
            let (states, mut fitting) = (own.halves[half].row(class), 0);
            let lanes =
                terms.offsets.as_chunks_mut::<8>().0.iter_mut().zip(seconds.as_chunks::<8>().0);
            for (first, (offsets, seconds)) in (0..columns.len()).step_by(8).zip(lanes) {
                let mut fits = 0u32;
                for lane in 0..8 {
                    let place =
                        u32::from(states[usize::from(seconds[lane])]).wrapping_sub(start as u32);
                    fits |= u32::from(place < (end - start) as u32) << lane;
                    offsets[lane] = place.wrapping_mul(stride);
                }
                fitting |= u64::from(fits) << first;
            }
            terms.fitting = fitting & u64::MAX >> (LANES - columns.len());
        }
        (filled, stride) = (filled + classes.len(), stride * (end - start) as u32);
    }
    shifts
}

/// Fills in a half's table, and returns the pairs tried.
#[inline(always)]
pub(super) fn build(
    tables: &Tables,
    join: &TableJoin,
    half: usize,
    cells: &mut [u64],
    watch: &Watch,
) -> Result<u64, Stopped> {
    cells.fill(0);
    for_each_pair(
        tables,
        join,
        half,
        watch,
        #[inline(always)]
        |cell, row, column| cells[cell] += u64::from(row.weight) * u64::from(column.weight),
    )
}
