//! An input is Gradescope's metadata of a class, and then GitHub Classroom's roster.

#![no_main]

use std::fs;

use turnwire_fuzz::{InputFile, accepted};
use turnwire_submissions::Class;

const SUBMISSIONS: [&str; 2] = ["hw-ada", "submission_11"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["submission_metadata.yml", "classroom_roster.csv"] {
        let list = InputFile::new(name, bytes);
        for submission in SUBMISSIONS {
            fs::create_dir(list.folder.path().join(submission)).unwrap();
        }

        // No list of students can make a submission go without a mark.
        let Some(class) = accepted(Class::in_folder(list.folder.path(), &|_| false)) else {
            continue;
        };
        assert!(class.submissions.iter().map(|found| &found.name).eq(SUBMISSIONS));
        assert!(class.submissions.iter().all(|found| !found.students.is_empty()));
    }
});
