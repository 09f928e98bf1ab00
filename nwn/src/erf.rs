//! ERF V1.0, the archive format of a module or hak pack: a header, descriptions, names, places, and the resources.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

const HEADER: usize = 160;
const KEY: usize = 24;
const PLACE: usize = 8;
const NAME: usize = 16;

/// Where the header's numbers are.
const DESCRIPTION_COUNT: usize = 8;
const DESCRIPTIONS_SIZE: usize = 12;
const ENTRY_COUNT: usize = 16;
const DESCRIPTIONS_OFFSET: usize = 20;
const KEYS_OFFSET: usize = 24;
const PLACES_OFFSET: usize = 28;

/// Some packers keep one copy of resources that are alike. More sharing than this is taken for damage.
const MOST_SHARING: u64 = 16;

/// The types of resource that matter here.
const EXTENSIONS: [(u16, &str); 18] = [
    (2009, "nss"),
    (2010, "ncs"),
    (2012, "are"),
    (2014, "ifo"),
    (2023, "git"),
    (2025, "uti"),
    (2027, "utc"),
    (2029, "dlg"),
    (2032, "utt"),
    (2035, "uts"),
    (2038, "fac"),
    (2040, "ute"),
    (2042, "utd"),
    (2044, "utp"),
    (2051, "utm"),
    (2056, "jrl"),
    (2058, "utw"),
    (2064, "ndb"),
];

pub fn extension(kind: u16) -> Option<&'static str> {
    EXTENSIONS.iter().find(|(known, _)| *known == kind).map(|(_, extension)| *extension)
}

#[derive(Clone, Copy)]
pub struct Entry {
    name: [u8; NAME],
    kind: u16,
    offset: u32,
    size: u32,
}

impl Entry {
    /// In lower case, as `name.extension`. A type that does not matter here gives its number.
    pub fn file_name(&self) -> String {
        let name = crate::gff::decode(self.name.split(|&byte| byte == 0).next().unwrap_or_default()).to_lowercase();
        match extension(self.kind) {
            Some(extension) => format!("{name}.{extension}"),
            None => format!("{name}.{}", self.kind),
        }
    }

    fn named(file_name: &str) -> io::Result<Entry> {
        let (stem, extension) = file_name.rsplit_once('.').unwrap_or_default();
        let kind = EXTENSIONS.iter().find(|(_, known)| *known == extension).filter(|_| stem.len() <= NAME);
        let &(kind, _) = kind.ok_or_else(|| io::Error::other(format!("`{file_name}` cannot be a resource's name")))?;
        let mut name = [0; NAME];
        name[..stem.len()].copy_from_slice(stem.as_bytes());
        Ok(Entry { name, kind, offset: 0, size: 0 })
    }
}

/// One resource of an archive that is to be written.
pub enum Content<'a> {
    Kept(Entry),
    /// With its file name.
    New(&'a str, &'a [u8]),
}

#[derive(Clone, Copy)]
pub enum Expected {
    Module,
    Hak,
}

/// An open archive. Only its index is in memory.
pub struct Archive {
    file: File,
    length: u64,
    header: Vec<u8>,
    pub entries: Vec<Entry>,
}

impl Archive {
    pub fn open(file: File, expected: Expected) -> io::Result<Archive> {
        let mut archive = Archive { length: file.metadata()?.len(), file, header: Vec::new(), entries: Vec::new() };
        let start = archive.bytes(0, archive.length.min(8), "its header")?;
        match expected {
            Expected::Module => check_signature(&start)?,
            Expected::Hak if start.ends_with(b"V1.0") => {}
            Expected::Hak if start.ends_with(b"E1.0") => return Err(io::Error::other("it is compressed")),
            Expected::Hak => return Err(io::Error::other("it is not a hak pack for Neverwinter Nights")),
        }
        archive.header = archive.bytes(0, HEADER as u64, "its header")?;
        let count = archive.number(ENTRY_COUNT);
        let keys = archive.bytes(archive.number(KEYS_OFFSET), count * KEY as u64, "its list of names")?;
        let places = archive.bytes(archive.number(PLACES_OFFSET), count * PLACE as u64, "its list of resources")?;
        let mut total = 0;
        for (key, place) in keys.chunks_exact(KEY).zip(places.chunks_exact(PLACE)) {
            let (name, kind) = (std::array::from_fn(|index| key[index]), u16::from_le_bytes([key[20], key[21]]));
            let entry = Entry { name, kind, offset: number(place, 0), size: number(place, 4) };
            if entry.size > 0 && u64::from(entry.offset) + u64::from(entry.size) > archive.length {
                return Err(archive.cut_off(&format!("`{}`", entry.file_name().escape_debug())));
            }
            total += u64::from(entry.size);
            archive.entries.push(entry);
        }
        if total > MOST_SHARING * archive.length {
            return Err(io::Error::other("the file is damaged: its resources overlap many times over"));
        }
        Ok(archive)
    }

    pub fn read(&self, entry: &Entry) -> io::Result<Vec<u8>> {
        self.bytes(entry.offset.into(), entry.size.into(), "a resource")
    }

    /// Writes an archive with this one's header and descriptions, and these resources.
    pub fn write(&self, contents: &[Content], out: &mut impl Write) -> io::Result<()> {
        let descriptions = self.descriptions()?;
        let keys_offset = HEADER + descriptions.len();
        let places_offset = keys_offset + contents.len() * KEY;
        let mut header = self.header.clone();
        for (at, value) in [
            (DESCRIPTIONS_SIZE, descriptions.len()),
            (ENTRY_COUNT, contents.len()),
            (DESCRIPTIONS_OFFSET, HEADER),
            (KEYS_OFFSET, keys_offset),
            (PLACES_OFFSET, places_offset),
        ] {
            header[at..at + 4].copy_from_slice(&encode(value)?);
        }
        let (mut keys, mut places) = (Vec::new(), Vec::new());
        let mut offset = places_offset + contents.len() * PLACE;
        for (index, content) in contents.iter().enumerate() {
            let (entry, size) = match *content {
                Content::Kept(entry) => (entry, entry.size as usize),
                Content::New(name, bytes) => (Entry::named(name)?, bytes.len()),
            };
            keys.extend([&entry.name[..], &encode(index)?, &encode(entry.kind.into())?].concat());
            places.extend([encode(offset)?, encode(size)?].concat());
            offset += size;
        }
        out.write_all(&[header, descriptions, keys, places].concat())?;
        contents.iter().try_for_each(|content| match content {
            Content::Kept(entry) => out.write_all(&self.read(entry)?),
            Content::New(_, bytes) => out.write_all(bytes),
        })
    }

    /// Measured one by one, since tools disagree on what the header's size counts.
    fn descriptions(&self) -> io::Result<Vec<u8>> {
        let (start, mut size) = (self.number(DESCRIPTIONS_OFFSET), 0);
        for _ in 0..self.number(DESCRIPTION_COUNT) {
            size += 8 + u64::from(number(&self.bytes(start + size, 8, "its description")?, 4));
        }
        self.bytes(start, size, "its description")
    }

    fn number(&self, at: usize) -> u64 {
        number(&self.header, at).into()
    }

    /// Checks the size against the file's before it allocates.
    fn bytes(&self, offset: u64, size: u64, what: &str) -> io::Result<Vec<u8>> {
        if size > 0 && offset + size > self.length {
            return Err(self.cut_off(what));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        (&self.file).seek(SeekFrom::Start(offset))?;
        let read = (&self.file).take(size).read_to_end(&mut bytes)?;
        if read as u64 == size { Ok(bytes) } else { Err(self.cut_off(what)) }
    }

    fn cut_off(&self, what: &str) -> io::Error {
        io::Error::other(format!("the file is cut off or damaged: {what} goes past its end, at {} bytes", self.length))
    }
}

fn check_signature(start: &[u8]) -> io::Result<()> {
    Err(io::Error::other(match start.split_at(start.len().min(4)) {
        (b"MOD " | b"NWM ", b"V1.0") => return Ok(()),
        (b"MOD " | b"NWM ", b"V1.1") => "this module is for Neverwinter Nights 2, which is not supported",
        (b"MOD " | b"NWM ", b"E1.0") => "this module is compressed; pack it again without compression",
        (b"MOD " | b"NWM ", _) => "the module is cut off or damaged: its version is not V1.0",
        (b"HAK " | b"ERF " | b"SAV ", _) => {
            "this is a hak pack, an export or a saved game; give the `.mod` file instead"
        }
        (b"", _) => "the file is empty, so it is not a module",
        _ => "this is not a module: give a `.mod` file, a module's folder or a nasher project",
    }))
}

fn number(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|index| bytes[at + index]))
}

fn encode(value: usize) -> io::Result<[u8; 4]> {
    u32::try_from(value).map(u32::to_le_bytes).map_err(|_| io::Error::other("a module cannot be larger than 4 GB"))
}
