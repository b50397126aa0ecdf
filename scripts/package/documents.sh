# shellcheck shell=bash disable=SC2154 # scripts/package.sh sets the variables.
# The manual and the licence notices, which every package holds.

cargo_about_version=0.9.3

# copy_documents DIRECTORY TARGET [FILE...]: the files are the licences of what else this package links.
copy_documents() {
    mkdir -p "$1"
    find README.md LICENSE-* docs -type f | tar -cf - -T - | tar -xf - -C "$1"
    write_notices "${@:2}" >"$1/NOTICES.txt"
}

# write_notices TARGET [FILE...]
write_notices() {
    local about=$cache/cargo-about-$cargo_about_version file
    [[ -x $about/bin/cargo-about ]] ||
        cargo install --locked --features cli --root "$about" "cargo-about@$cargo_about_version"
    cargo fetch --locked
    "$about/bin/cargo-about" generate --frozen --fail --all-features --target "$1" \
        --config scripts/package/about.toml scripts/package/about.hbs
    print_section SQLite <(echo "SQLite is in the public domain: https://sqlite.org/copyright.html")
    # cargo-about knows the licences of egui's fonts, but not their copyright lines.
    local fonts
    fonts=$(cargo metadata --frozen --format-version 1 | grep -o '"[^"]*/epaint_default_fonts-[^/"]*/Cargo.toml"')
    for file in "$(dirname "${fonts//\"/}")"/fonts/*.txt; do print_section "egui's fonts: ${file##*/}" "$file"; done
    # Our fonts, those that the templates are drawn from, and the libraries of the pages.
    find assets templates crates src -name node_modules -prune -o -type f \
        \( -iname '*licen[cs]e*' -o -path assets/README.md -o -path templates/README.md \) -print |
        sort | while read -r file; do print_section "$file" "$file"; done
    for file in "${@:2}"; do print_section "$(basename "$(dirname "$file")"): ${file##*/}" "$file"; done
}

# print_section TITLE FILE
print_section() {
    printf '\n================ %s\n\n' "$1"
    cat "$2"
}
