//! The data that `fixtures/staff` parses.

const WORDS: [&str; 12] =
    ["north", "river", "stone", "amber", "field", "cedar", "harbor", "slate", "meadow", "pine", "delta", "ridge"];

/// An array of made-up accounts, of at least this many bytes. Their ids count from `id0`.
pub fn json(size: usize) -> String {
    let mut json = String::from("[");
    for n in 0u64.. {
        let noise = |salt: u64| ((n << 8 | salt).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33).pow(2) >> 20;
        let words = |count: u64| (0..count).map(|at| WORDS[noise(at) as usize % WORDS.len()]).collect::<Vec<_>>();
        let friends = [0, 1, 2].map(|id| format!(r#"{{"id": {id}, "name": "Account {}"}}"#, noise(id + 100) % 30_000));
        json += &format!(
            r#"{{"id": "id{n}", "name": "Account {n}", "email": "a{n}@example.com", "about": "{}", "team": "{}",
  "active": {}, "age": {}, "balance": {}.25, "tags": {:?}, "friends": [{}]}}"#,
            words(40).join(" "),
            ["SALES", "SUPPORT", "RESEARCH"][n as usize % 3],
            n.is_multiple_of(2),
            n % 60,
            noise(50) % 10_000,
            words(5),
            friends.join(", "),
        );
        if json.len() >= size {
            break;
        }
        json += ",\n";
    }
    json + "]"
}
