fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        // The compiler recurses as deeply as a program nests.
        println!("cargo::rustc-link-arg=-zstack-size=16777216");
    }
}
