//! What the sweeps must make, for several questions at once.
//!
//! A diagram merges paths that have the same future. Sweeps run forwards, so they can share only what
//! has the same past: a *node* here is a set of outcomes of the seats so far.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::diagram::Diagram;
use super::effort::{Effort, Planned, require};
use crate::engine::frozen::questions_v1::MAX_BINS;
use crate::engine::frozen::seats_v1::MAX_CASE_BINS;
use crate::engine::kernel::seats::Node;
use crate::math::{Matrix, Partition};

/// The functions that are not 0 in the deals of a bin, each with its value.
pub(super) type Meaning = Vec<(usize, i32)>;

pub(super) struct Network {
    /// The tables that the sweep of each of the first three seats makes.
    pub(super) nodes: [Vec<Node>; 3],
    /// As in [`Tables`](crate::engine::kernel::seats::Tables).
    pub(super) bins: Matrix,
    pub(super) first_bins: Vec<u32>,
    pub(super) meanings: Vec<Meaning>,
}

impl Network {
    pub(super) fn new(diagram: &Diagram, effort: &Effort) -> Planned<Self> {
        let (zeros, last) = (diagram.zeros(), &diagram.levels[3]);
        let mut nodes = <[IndexSet<Node, FxBuildHasher>; 3]>::default();
        // For each last node, the functions that use it, each with its node of the diagram.
        let mut users = Vec::<Vec<(usize, u16)>>::new();
        for function in 0..diagram.levels[0].height() {
            let mut reached = vec![(0, function as u16)];
            for (level, nodes) in nodes.iter_mut().enumerate() {
                effort.spend(reached.len() * diagram.levels[level].width())?;
                let mut edges = BTreeMap::<u16, Node>::new();
                for &(parent, node) in reached.iter().sorted() {
                    let children = (0..).zip(diagram.levels[level].row(node.into()));
                    for (outcome, &child) in
                        children.filter(|&(_, &child)| child != zeros[level + 1])
                    {
                        edges.entry(child).or_default().push((parent, outcome));
                    }
                }
                let number = |(child, edges)| (nodes.insert_full(edges).0 as u16, child);
                reached = edges.into_iter().map(number).collect();
                require(nodes.len() < Matrix::NONE.into())?;
            }
            users.resize(nodes[2].len(), Vec::new());
            reached
                .into_iter()
                .for_each(|(own, node)| users[usize::from(own)].push((function, node)));
        }

        let (mut bins, mut first_bins, mut meanings) = (Vec::new(), vec![0], Vec::new());
        for users in &users {
            effort.spend(4 * users.len() * last.width())?;
            let meaning = |outcome| -> Meaning {
                let value = |&(function, node): &(usize, u16)| {
                    (function, diagram.values[usize::from(last.at(node.into(), outcome))])
                };
                users.iter().map(value).filter(|&(_, value)| value != 0).collect()
            };
            // The empty meaning goes first, so it is part 0, which gets no bin.
            let all =
                [Meaning::new()].into_iter().chain((0..last.width()).map(meaning)).collect_vec();
            let Partition { numbers, firsts } = Partition::by(&all);
            bins.extend(
                numbers[1..].iter().map(|number| number.checked_sub(1).unwrap_or(Matrix::NONE)),
            );
            meanings.extend(firsts[1..].iter().map(|&first| all[first].clone()));
            first_bins.push(meanings.len() as u32);
            require(firsts.len() - 1 <= MAX_BINS as usize && meanings.len() <= MAX_CASE_BINS)?;
        }
        let bins = Matrix::new(users.len(), last.width(), bins);
        Ok(Self { nodes: nodes.map(Vec::from_iter), bins, first_bins, meanings })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::watch::Watch;

    #[test]
    fn questions_share_the_nodes_that_have_the_same_past() {
        // Both ask the first seat for its outcome 1. The second function also reads the last seat.
        let pass = |nodes| Matrix::from_fn(nodes, 1, |node, _| node as u16);
        let levels = [
            Matrix::new(2, 2, vec![0, 1, 0, 2]),
            pass(3),
            pass(3),
            Matrix::new(3, 3, vec![0, 0, 0, 1, 1, 0, 1, 2, 0]),
        ];
        let diagram = Diagram { order: [0, 1, 2, 3], levels, values: vec![0, 1, 7] };
        let network = Network::new(&diagram, &Effort::new(1.0, &Watch::default())).unwrap();
        assert_eq!(network.nodes, [[[(0, 1)]], [[(0, 0)]], [[(0, 0)]]]);
        assert_eq!(network.bins.row(0), [0, 1, Matrix::NONE]);
        assert_eq!(network.meanings, [[(0, 1), (1, 1)], [(0, 1), (1, 7)]]);
    }
}
