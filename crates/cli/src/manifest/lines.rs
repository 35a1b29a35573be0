//! Where a value and its parts stand in a file.

/// A line, and what is wrong there.
pub type Fault = (usize, String);

/// It has the shape of its value. What an alias stands for has only the line of the alias.
#[derive(Debug, Default)]
pub struct Lines {
    pub line: usize,
    pub members: Box<[(String, Lines)]>,
    pub items: Box<[Lines]>,
}

impl Lines {
    pub fn at(line: usize) -> Self {
        Self { line, ..Self::default() }
    }

    /// The line of a field such as `spec.routes[0].gatewayID`, or else of the nearest one around it.
    pub fn of(&self, path: &str) -> usize {
        let inner = match path.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            Some((index, rest)) => index.parse().ok().and_then(|index: usize| Some((self.items.get(index)?, rest))),
            // A key may hold dots itself, so the longest that fits is meant.
            None => (self.members.iter().rev())
                .filter_map(|(key, member)| Some((member, path.strip_prefix(key.as_str())?)))
                .filter(|(_, rest)| !path.is_empty() && (rest.is_empty() || rest.starts_with(['.', '['])))
                .min_by_key(|(_, rest)| rest.len()),
        };
        inner.map_or(self.line, |(inner, rest)| inner.of(rest.strip_prefix('.').unwrap_or(rest)))
    }

    /// The lines of each item of the list under `key`, without end.
    pub fn take_items(&mut self, key: &str) -> impl Iterator<Item = Self> + use<> {
        let list = self.members.iter_mut().rfind(|(name, _)| name == key).map(|(_, list)| std::mem::take(list));
        let Self { line, items, .. } = list.unwrap_or_else(|| Self::at(self.line));
        items.into_iter().chain(std::iter::repeat_with(move || Self::at(line)))
    }
}
