//! Seats, suits, holdings and shapes.

use itertools::iproduct;

pub(crate) const SEATS: [&str; 4] = ["north", "east", "south", "west"];
pub(crate) const SUITS: [&str; 4] = ["spades", "hearts", "diamonds", "clubs"];
pub(crate) const SUIT_LETTERS: &str = "SHDC";
pub(crate) const RANK_LETTERS: &str = "AKQJT98765432";

/// The cards in a suit, and in a hand.
pub(crate) const CARDS: usize = 13;

/// One seat's cards in one suit, with a bit for each rank from the ace.
pub(crate) type Holding = u16;
pub(crate) const WHOLE_SUIT: Holding = (1 << CARDS) - 1;

/// `deal[suit][seat]`
pub(crate) type Deal = [[Holding; 4]; 4];

/// Each seat's cards, with 16 bits for each suit.
pub(crate) type Hands = [u64; 4];
pub(crate) const WHOLE_DECK: u64 = WHOLE_SUIT as u64 * 0x0001_0001_0001_0001;

pub(crate) fn cards_of(suit: usize, holding: Holding) -> u64 {
    u64::from(holding) << (16 * suit)
}

#[inline(always)]
pub(crate) fn holding(hand: u64, suit: usize) -> Holding {
    (hand >> (16 * suit)) as Holding
}

/// What each rank is worth, from the ace.
pub(crate) type Values = [i64; CARDS];

/// 1 or 0 for each rank from the ace.
pub(crate) fn held<const RANKS: usize>(holding: Holding) -> [i64; RANKS] {
    std::array::from_fn(|rank| (holding >> rank & 1).into())
}

pub(crate) fn ranks(mut holding: Holding) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let rank = (holding != 0).then(|| holding.trailing_zeros() as usize);
        holding &= holding.wrapping_sub(1);
        rank
    })
}

/// Some ranks of a suit, in piles of those with equal marks.
pub(crate) fn piles(
    ranks: impl IntoIterator<Item = usize>,
    marks: impl Fn(&usize) -> Vec<i64>,
) -> Vec<Holding> {
    let groups = crate::math::Partition::groups(ranks, marks);
    groups.iter().map(|ranks| ranks.iter().map(|rank| 1 << rank).sum()).collect()
}

pub(crate) fn points(values: &Values, holding: Holding) -> i64 {
    ranks(holding).map(|rank| values[rank]).sum()
}

/// A hand's length in each suit.
pub(crate) type Lengths = [u8; 4];

pub(crate) fn lengths(deal: &Deal, seat: usize) -> Lengths {
    deal.map(|suit| suit[seat].count_ones() as u8)
}

/// The 560 shapes of a hand.
pub(crate) fn all_shapes() -> impl Iterator<Item = Lengths> {
    let most = CARDS as u8;
    let with_clubs = move |(s, h, d)| Some([s, h, d, most.checked_sub(s + h + d)?]);
    iproduct!(0..=most, 0..=most, 0..=most).filter_map(with_clubs)
}

/// A set of shapes: for each length in spades and in hearts, a bit for each length in diamonds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shapes(Box<[[u16; CARDS + 1]; CARDS + 1]>);

impl Shapes {
    /// The lengths must sum to a hand.
    pub(crate) fn contains(&self, [spades, hearts, diamonds, _]: Lengths) -> bool {
        self.0[usize::from(spades)][usize::from(hearts)] >> diamonds & 1 == 1
    }

    pub(crate) fn set(&mut self, [spades, hearts, diamonds, _]: Lengths, is_in: bool) {
        let bits = &mut self.0[usize::from(spades)][usize::from(hearts)];
        *bits = *bits & !(1 << diamonds) | u16::from(is_in) << diamonds;
    }
}

impl FromIterator<Lengths> for Shapes {
    fn from_iter<I: IntoIterator<Item = Lengths>>(members: I) -> Self {
        let mut shapes = Self::default();
        members.into_iter().for_each(|shape| shapes.set(shape, true));
        shapes
    }
}
