//! Makes a student's feedback: one HTML file, with its style, its script and its replays inside.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use turnwire_grading::{Graded, PlayedGame};

use super::feedback_report::{report, text};
use super::replays::ReplayPacker;
use crate::assets;
use crate::bundle::bundle;
use crate::responses::{GameSummary, GameUpdate, to_json};

static STYLE: LazyLock<InlineCode> =
    LazyLock::new(|| InlineCode::new(assets::text("style.css").expect("the asset is built in")));
static SCRIPT: LazyLock<InlineCode> = LazyLock::new(|| {
    InlineCode::new(&bundle("feedback.js", assets::text).expect("a test bundles the same files"))
});

/// A style or a script, and the hash by which the page's security policy allows it and no other.
struct InlineCode {
    code: String,
    hash: String,
}

impl InlineCode {
    fn new(code: &str) -> Self {
        // A browser changes the line endings before it takes the hash.
        let code = code.replace("\r\n", "\n");
        let hash = format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(&code)));
        Self { code, hash }
    }
}

/// The feedback on one submission.
pub fn feedback_page(graded: &Graded<'_>, packer: &ReplayPacker) -> String {
    let games = &graded.results.games;
    let replays: Vec<String> = games.iter().map(|game| pack(game, packer)).collect();
    // Base64 has no character that could end the element.
    let data =
        format!(r#"<script type="application/json" id="data">{}</script>"#, to_json(&replays));

    format!(
        include_str!("../../assets/feedback.html"),
        title = text(&format!("Feedback for {}", graded.submission.student_names())),
        report = report(graded, packer.layout.game),
        style = format_args!("<style>{}</style>", STYLE.code),
        style_hash = STYLE.hash,
        scripts = format_args!("{data}<script>{}</script>", SCRIPT.code),
        script_hash = SCRIPT.hash,
    )
}

fn pack(game: &PlayedGame, packer: &ReplayPacker) -> String {
    let mut builder = (packer.new_frame_builder)();
    let frames = game.exchanges.iter().flat_map(|exchange| builder.views(exchange)).collect();
    let summary = GameSummary::of_record(&game.record, Some(game.title.clone()));
    packer.pack(GameUpdate { summary, frames })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_in_the_inline_code_ends_its_element() {
        assert!(SCRIPT.code.contains("class Viewer"));
        for code in [&SCRIPT.code, &STYLE.code] {
            assert!(!code.contains("</s") && !code.contains("<!--"));
        }
    }
}
