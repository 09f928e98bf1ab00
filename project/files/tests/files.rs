use bhv_files::*;
use std::fs;
use std::io::{self, Write};

#[test]
fn every_way_of_saving_gives_the_same_text_and_is_kept() {
    let text = "// café – “5€”\nconst a = 1\n";
    for line_end in ["\n", "\r\n", "\r"] {
        let saved = text.replace('\n', line_end);
        let marked = format!("\u{feff}{saved}");
        let mut files = vec![encoding_rs::WINDOWS_1252.encode(&saved).0.into_owned()];
        for saved in [&saved, &marked] {
            files.push(saved.as_bytes().to_vec());
            files.push(saved.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(saved.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        for file in files {
            let decoded = decode_typed(&file).unwrap();
            assert_eq!(decoded.text, text);
            assert_eq!(decoded.style.encode(text), file);
        }
    }
}

#[test]
fn what_is_not_text_is_refused_with_the_cause() {
    assert!(decode_typed(b"// caf\xc3\xa9 \xc3\xa9\n// caf\xe9\n").unwrap_err().contains("line 2"));
    assert!(decode_typed(b"\xff\xfea\0b").unwrap_err().contains("cut short"));
    assert!(decode_typed(b"{\\rtf1\\ansi use std.world}").unwrap_err().contains("plain text"));
    assert!(decode_typed(b"\x7fELF\0\0\0\0\x01\x02").unwrap_err().contains("not plain text"));
}

#[test]
fn only_a_file_that_names_no_encoding_and_is_not_utf8_is_a_guess() {
    let guess = |bytes: &[u8]| decode_typed(bytes).unwrap().guess.map(|guess| guess.to_string());
    for certain in [&b"cafe"[..], b"caf\xc3\xa9", b"\xef\xbb\xbfa", b"\xff\xfea\0", b""] {
        assert_eq!(guess(certain), None);
    }
    assert_eq!(guess(b"caf\xe9").unwrap(), "is not UTF-8, so it was read as Windows-1252");
    assert_eq!(guess(b"a\0b\0").unwrap(), "is not UTF-8, so it was read as UTF-16");
}

#[test]
fn each_line_of_a_log_is_decoded_by_itself() {
    let mut lines = Vec::new();
    let guess = read_lines(&b"caf\xe9\r\ncaf\xc3\xa9"[..], |line, _| lines.push(line.to_owned())).unwrap();
    assert_eq!(lines, ["café", "café"]);
    assert!(guess.is_some());
}

#[test]
fn a_failed_write_leaves_the_file_as_it_was_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/file");
    replace(&path, |draft| draft.write_all(b"first")).unwrap();
    let failed = replace(&path, |draft| draft.write_all(b"second").and(Err(io::ErrorKind::StorageFull.into())));
    assert!(failed.is_err());
    assert_eq!(fs::read(&path).unwrap(), b"first");
    assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_outlive_a_write() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file");
    let link = folder.path().join("link");
    fs::write(&file, "first").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    replace(&link, |draft| draft.write_all(b"second")).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&file).unwrap(), b"second");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn lines_are_counted_as_an_editor_counts_them() {
    let mut lines = Vec::new();
    read_lines(&b"a\r\n\r\nb\n\nc\rd\n"[..], |line, _| lines.push(line.to_owned())).unwrap();
    assert_eq!(lines, ["a", "", "b", "", "c", "d"]);
}

#[test]
fn a_path_takes_the_case_that_it_has_on_a_disk_that_ignores_case() {
    let folder = tempfile::tempdir().unwrap();
    let root = as_on_disk(folder.path());
    fs::create_dir(root.join("Café")).unwrap();
    fs::write(root.join("Café/Guard.bhv"), "").unwrap();
    let ignores_case = root.join("CAFÉ").exists();
    assert!(ignores_case || !cfg!(windows));
    for (written, listed) in [("cafÉ/guard.BHV", "Café/Guard.bhv"), ("CAFÉ/New.bhv", "Café/New.bhv")] {
        assert_eq!(as_on_disk(&root.join(written)), root.join(if ignores_case { listed } else { written }));
        assert_eq!(as_on_disk(&root.join(listed)), root.join(listed));
    }
}

#[cfg(windows)]
#[test]
fn a_file_that_another_program_holds_is_said_to_be_open() {
    use std::os::windows::fs::OpenOptionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, "first").unwrap();
    assert!(!real_path(&path).unwrap().to_str().unwrap().contains('?'));
    let held = fs::File::options().read(true).share_mode(1).open(&path).unwrap();
    let refused = replace(&path, |draft| draft.write_all(b"second")).unwrap_err();
    assert!(refused.to_string().contains("another program has it open"), "{refused}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    drop(held);
    replace(&path, |draft| draft.write_all(b"third")).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"third");
}
