//! Disjoint sets of numbers, also known as union-find. The analysis uses them to gather runs of cells into clusters.

/// The numbers below some length, in sets that can be joined. A set is known by its least member.
#[derive(Clone, Debug, Default)]
pub(crate) struct Partition {
    /// For each member, a smaller one of its set, or itself if it is the least.
    parents: Vec<u32>,
}

impl Partition {
    /// Puts each number below `length` in a set of its own.
    pub fn reset(&mut self, length: usize) {
        self.parents.clear();
        self.parents.extend(0..length as u32);
    }

    /// The least member of the set that a member is in. Each call halves the way there for later ones.
    pub fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            self.parents[member] = self.parents[self.parents[member] as usize];
            member = self.parents[member] as usize;
        }
        member
    }

    /// Joins two members' sets.
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    /// Numbers the sets from 0 in the order of their least members, writes each member's number to
    /// `labels`, and returns how many sets there are.
    pub fn label(&self, labels: &mut Vec<usize>) -> usize {
        labels.clear();
        let mut sets = 0;
        for (member, &parent) in self.parents.iter().enumerate() {
            let is_least = parent as usize == member;
            labels.push(if is_least { sets } else { labels[parent as usize] });
            sets += usize::from(is_least);
        }
        sets
    }
}
