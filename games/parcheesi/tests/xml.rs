//! Reading and writing XML: the spec's form, the variations that programs send, and bad input.

use turnwire_core::testing::{messages, read_questions};
use turnwire_core::{Answer, DEFAULT_NAME, Form, Question, Wire};
use turnwire_parcheesi::{Board, Color, Dice, DoublesPenalty, Parcheesi, Situation, Turn};

const START_GAME: &str = "<start-game> green </start-game>\n";
const GREET: Question<Parcheesi> = Question::Greet(Color::Green);
const PENALTY: Question<Parcheesi> = Question::Notify(DoublesPenalty(Color::Green));

fn do_move(board: &str, faces: &[u8]) -> Question<Parcheesi> {
    Question::Choose(Situation::new(
        board.parse().unwrap(),
        Color::Green,
        Dice::new(faces).unwrap(),
    ))
}

fn opening(faces: &[u8]) -> Question<Parcheesi> {
    do_move("S,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S", faces)
}

/// A board with a pawn in each section.
fn midgame() -> Question<Parcheesi> {
    do_move("7,7,r2,H/30,S,S,S/S,S,S,S/S,S,S,S", &[5, 3])
}

fn written(question: &Question<Parcheesi>) -> String {
    let mut out = Vec::new();
    Parcheesi::write_question(question, &mut out);
    String::from_utf8(out).unwrap()
}

fn written_answer(answer: &Answer<Parcheesi>) -> String {
    let mut out = Vec::new();
    Parcheesi::write_answer(&GREET, answer, &mut out);
    String::from_utf8(out).unwrap()
}

/// Asserts that a player reads `text` as `expected`, after `start-game`.
#[track_caller]
fn assert_reads_as(text: &str, expected: Question<Parcheesi>) {
    assert_eq!(
        read_questions::<Parcheesi>(format!("{START_GAME}{text}")),
        Ok(vec![GREET, expected])
    );
}

/// Asserts that a player refuses `text`, with an error that gives `cause` and a position.
#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let error = read_questions::<Parcheesi>(format!("{START_GAME}{text}")).unwrap_err().0;
    assert!(error.contains(cause), "{error}");
    assert!(error.contains(", at byte "), "{error}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_specs_examples_are_written_back_byte_for_byte() {
    let spec = std::fs::read_to_string("../../../shared/parcheesi/spec.txt").unwrap();
    let examples: Vec<&str> = spec.lines().filter(|line| line.starts_with('<')).collect();
    let [opening_board, midgame_board, do_move_example, moves] = examples[..] else {
        panic!("{examples:?}")
    };
    let with_dice = |board| {
        format!("<do-move> {board} <dice> <die> 5 </die> <die> 3 </die> </dice> </do-move>")
    };
    for message in [with_dice(opening_board), with_dice(midgame_board), do_move_example.to_owned()]
    {
        let questions = read_questions::<Parcheesi>(format!("{START_GAME}{message}")).unwrap();
        assert_eq!(written(&questions[1]), message + "\n");
    }

    let question = opening(&[5, 3]);
    let answer = Parcheesi::read_answer(&question, moves.as_bytes()).unwrap();
    assert_eq!(question.judge(&answer), Ok(None));
    assert_eq!(written_answer(&answer), format!("{moves}\n"));
}

#[test]
fn empty_elements_are_written_in_full() {
    assert_eq!(written(&PENALTY), "<doubles-penalty> </doubles-penalty>\n");
    assert_eq!(written_answer(&Answer::Acknowledged), "<void> </void>\n");
    assert_eq!(written_answer(&Answer::Move(Turn::default())), "<moves> </moves>\n");
}

#[test]
fn tokens_need_no_spaces() {
    assert_reads_as(&written(&midgame()).replace(' ', ""), midgame());
}

#[test]
fn a_new_game_may_begin_at_any_time() {
    let questions = read_questions::<Parcheesi>(format!(
        "<start-game>red</start-game>{START_GAME}{}{START_GAME}",
        written(&midgame())
    ));
    assert_eq!(questions, Ok(vec![Question::Greet(Color::Red), GREET, midgame(), GREET]));
}

#[test]
fn the_default_name_has_no_spaces_or_markup() {
    assert!(DEFAULT_NAME.chars().all(char::is_alphanumeric));
    assert_eq!(written_answer(&GREET.fallback()), "<name> Turnwire </name>\n");
}

#[test]
fn a_message_ends_at_its_closing_tag() {
    assert_reads_as(written(&midgame()).trim_end(), midgame());
    assert_refused(
        "<start-game> red\n</start-game>\n",
        "a newline comes before the message's closing tag",
    );
}

#[test]
fn colours_come_in_any_letter_case() {
    assert_reads_as(
        &written(&midgame()).replace("green", "Green").replace("red", "RED"),
        midgame(),
    );
}

#[test]
fn there_are_one_to_four_dice() {
    for faces in [&[5][..], &[1, 2, 3], &[2, 2, 5, 5]] {
        let question = do_move("7,7,r2,H/30,S,S,S/S,S,S,S/S,S,S,S", faces);
        assert_reads_as(&written(&question), question);
    }
    let text = written(&midgame());
    assert_refused(&text.replace("<die> 5 </die> <die> 3 </die>", ""), "one to four dice, not 0");
    assert_refused(
        &text.replace("<die> 5 </die>", &"<die>5</die>".repeat(4)),
        "one to four dice, not 5",
    );
}

#[test]
fn the_forms_of_xml_libraries_are_read() {
    let question = opening(&[5, 3]);
    let text = written(&question)
        .replace("<main> </main>", "<main/>")
        .replace("<home> </home>", "<home />");
    assert_reads_as(&format!("\u{feff}<?xml version=\"1.0\"?>\r\n{text}"), question.clone());
    assert_reads_as(&format!("<?xml version='1.0'?><!-- a > b -->{text}"), question);
    assert_reads_as("<doubles-penalty/>", PENALTY);
    assert_eq!(Parcheesi::read_answer(&PENALTY, b"<void/>"), Ok(Answer::Acknowledged));
    assert_eq!(Parcheesi::read_answer(&midgame(), b"<moves/>"), Ok(Answer::Move(Turn::default())));
}

#[test]
fn pawns_come_in_any_order() {
    let blue_pawn = |id| format!("<pawn> <color> blue </color> <id> {id} </id> </pawn>");
    let first = blue_pawn(3);
    let second = blue_pawn(2);
    let text = written(&midgame());
    let swapped = text.replace(&format!("{first} {second}"), &format!("{second} {first}"));
    assert_ne!(swapped, text);
    assert_reads_as(&swapped, midgame());
}

#[test]
fn crlf_and_blank_lines_are_skipped_however_the_stream_is_split() {
    let stream = b"\r\n\n <void> </void>\r\n\r\n<void/><name><![CDATA[a>b]]></name>";
    for piece_size in 1..stream.len() {
        let expected = ["<void> </void>", "<void/>", "<name><![CDATA[a>b]]></name>"].map(Vec::from);
        assert_eq!(messages::<Parcheesi>(stream, piece_size).unwrap(), expected);
    }
}

#[test]
fn markup_in_a_name_is_escaped() {
    let name = Answer::Name("a & <b>\nc".to_owned());
    assert_eq!(written_answer(&name), "<name> a &amp; &lt;b&gt;&#10;c </name>\n");
    assert_eq!(Parcheesi::read_answer(&GREET, written_answer(&name).as_bytes()), Ok(name));
}

#[test]
fn a_name_is_any_sequence_of_characters() {
    for (sent, name) in [
        (&b"<name> Tom & Jerry </name>"[..], "Tom & Jerry"),
        (b"<name>R&D; Q&amp;A&</name>", "R&D; Q&A&"),
        (b"<name>Zo\xeb</name>", "Zo\u{fffd}"),
    ] {
        assert_eq!(messages::<Parcheesi>(sent, 1).unwrap(), [sent]);
        assert_eq!(Parcheesi::read_answer(&GREET, sent), Ok(Answer::Name(name.to_owned())));
    }
}

#[test]
fn the_compact_form_drops_only_the_spaces_between_tokens() {
    let compact = |text: String| {
        let mut message = text.into_bytes();
        Form::Compact.apply::<Parcheesi>(&mut message);
        String::from_utf8(message).unwrap()
    };
    for question in Parcheesi::form_trial() {
        assert_eq!(compact(written(&question)), written(&question).replace(' ', ""));
    }
    let name = written_answer(&Answer::Name("Ada < Bob".to_owned()));
    assert_eq!(compact(name), "<name>Ada &lt; Bob</name>\n");
}

#[test]
fn a_message_counts_as_spaced_only_if_it_is_spaced_like_the_spec() {
    for (message, form) in [
        ("<start-game> red </start-game>", Some(Form::Spaced)),
        ("<start-game>red</start-game>", Some(Form::Compact)),
        ("<do-move> <board> <start> <pawn> <color>red</color>", Some(Form::Compact)),
        ("<do-move><board><start><pawn><color> red </color>", Some(Form::Compact)),
        ("<doubles-penalty> </doubles-penalty>", None),
        ("", None),
    ] {
        assert_eq!(Parcheesi::form_of(message.as_bytes()), form, "{message}");
    }
}

#[test]
fn doubles_are_counted_within_a_turn() {
    let roll = |faces| written(&opening(faces));
    let stream =
        [START_GAME.to_owned(), roll(&[2, 2]), roll(&[3, 3]), roll(&[1, 2]), roll(&[4, 4])]
            .concat();
    let mut counts = Vec::new();
    for question in read_questions::<Parcheesi>(stream).unwrap() {
        if let Question::Choose(situation) = question {
            counts.push(situation.earlier_doubles);
        }
    }
    assert_eq!(counts, [0, 1, 2, 0]);
}

#[test]
fn an_impossible_board_or_die_is_explained() {
    let text = written(&midgame());
    let blue_3 = "<pawn> <color> blue </color> <id> 3 </id> </pawn>";
    assert_refused(&text.replace(blue_3, ""), "pawn blue 3 is missing");
    assert_refused(&text.replace(blue_3, &blue_3.repeat(2)), "pawn blue 3 is on the board twice");
    assert_refused(
        &text.replace("<loc> 30", "<loc> 68"),
        "loc '68' is out of range: it must be 0 to 67",
    );
    assert_refused(
        &text.replace("<loc> 2 ", "<loc> 7 "),
        "loc '7' is out of range: it must be 0 to 6",
    );
    assert_refused(&text.replace("<id> 3", "<id> 4"), "id '4' is out of range");
    assert_refused(
        &text.replace("<die> 5", "<die> 7"),
        "die '7' is out of range: it must be 1 to 6",
    );
    assert_refused(&text.replace("<loc> 30", "<loc> 7"), "both on square 7");
    let crowded = "7,7,7,S/S,S,S,S/S,S,S,S/S,S,S,S".parse::<Board>().unwrap_err();
    assert_eq!(crowded.to_string(), "three pawns are on square 7, and a square holds at most two");
}

#[test]
fn malformed_xml_is_explained() {
    assert_refused(
        &written(&midgame()).replacen("<pawn>", "<pawn/>", 1).replacen("</pawn>", "", 1),
        "expected color, found a closing tag",
    );
    assert_refused("hello\n", "expected a tag, found 'hello'");
    assert_refused("<start-game> red </start>", "malformed XML");
    assert_refused("<do-move> <board> </do-move>\n", "malformed XML");
    assert_refused("<start-game> purple </start-game>", "not 'purple'");
    assert_refused("<start-game> &red; </start-game>", "unknown entity 'red'");
    assert_refused(
        "<name> x </name>",
        "expected start-game, do-move or doubles-penalty, found 'name'",
    );
    assert_refused("<!DOCTYPE a [<!ENTITY b \"c\">]>", "DTDs and entity definitions are refused");
}

#[test]
fn a_game_begins_with_start_game() {
    for question in [midgame(), PENALTY] {
        assert!(
            read_questions::<Parcheesi>(written(&question)).unwrap_err().0.contains("out of order")
        );
    }
}

#[test]
fn a_colour_that_never_enters_is_taken_to_be_ejected() {
    let questions =
        read_questions::<Parcheesi>(START_GAME.to_owned() + &written(&midgame()).repeat(24))
            .unwrap();
    let [.., Question::Choose(before), Question::Choose(last)] = questions[..] else {
        unreachable!()
    };
    assert_eq!(before.absent, [false; 4]);
    assert_eq!(last.absent, [false, false, true, true]);
}

#[test]
fn a_usual_piece_loc_is_read_as_any_other_is() {
    let read = |text: &str| read_questions::<Parcheesi>(format!("{START_GAME}{text}")).ok();
    let odd_squares = ["05", "007", "+5", "-1", "1 0", "5.0", ""].map(str::to_owned);
    for square in (0..=300).map(|square| square.to_string()).chain(odd_squares) {
        for old in ["<loc> 30 </loc>", "<loc> 2 </loc>"] {
            let message = written(&midgame());
            assert!(message.contains(old));
            let usual = message.replace(old, &format!("<loc> {square} </loc>"));
            // The space sends each element the slow way.
            let unusual = usual.replace("<piece-loc>", "<piece-loc >");
            assert_eq!(read(&usual), read(&unusual), "{square}");
        }
    }
}
