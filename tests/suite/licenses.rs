//! `--licenses`: the notices must keep up with Cargo.lock.

use std::collections::BTreeSet;

use crate::support::{Scratch, in_repository};

/// Each package as "name version".
fn locked_packages() -> BTreeSet<String> {
    let value = |package: &str, key: &str| {
        let line = package.lines().find(|line| line.starts_with(key)).unwrap();
        line.split('"').nth(1).unwrap().to_owned()
    };
    let lock = std::fs::read_to_string(in_repository("Cargo.lock")).unwrap();
    lock.split("[[package]]")
        .skip(1)
        .map(|package| format!("{} {}", value(package, "name"), value(package, "version")))
        .collect()
}

#[test]
fn the_notices_list_the_packages_of_cargo_lock() {
    let notices = Scratch::new().run("--licenses").exits(0).out;
    let listed: BTreeSet<String> = notices
        .lines()
        .filter_map(|line| line.strip_prefix("• "))
        .map(String::from)
        .collect();
    let locked = locked_packages();
    let missing: Vec<_> = locked.difference(&listed).collect();
    let stale: Vec<_> = listed.difference(&locked).collect();
    assert!(
        missing.is_empty() && stale.is_empty(),
        "run `./dev licenses`: the notices lack {missing:?}, and still have {stale:?}"
    );
}

#[test]
fn the_notices_have_what_no_crate_declares() {
    Scratch::new()
        .run("--licenses")
        .exits(0)
        .prints("The Noto Project Authors")
        .prints("SIL OPEN FONT LICENSE")
        .prints("The core of glslang-proper")
        .prints("Copyright (c) 2002, NVIDIA Corporation.");
}

#[test]
fn licenses_takes_no_target() {
    Scratch::new()
        .run("planet --licenses")
        .fails("cannot be used with");
}
