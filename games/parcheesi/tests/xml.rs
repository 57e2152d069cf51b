//! The spec's form, the habits of real programs, and bad input.

use turnwire_core::testing::{hear, messages};
use turnwire_core::{Answer, DEFAULT_NAME, Form, Question, Wire};
use turnwire_parcheesi::{Board, Color, Dice, DoublesPenalty, Parcheesi, Situation, Turn};

const START: &str = "<start-game> green </start-game>\n";
const GREET: Question<Parcheesi> = Question::Greet(Color::Green);
const PENALTY: Question<Parcheesi> = Question::Notify(DoublesPenalty(Color::Green));

fn choose(board: &str, faces: &[u8]) -> Question<Parcheesi> {
    Question::Choose(Situation::new(
        board.parse().unwrap(),
        Color::Green,
        Dice::new(faces).unwrap(),
    ))
}

fn midgame() -> Question<Parcheesi> {
    choose("7,7,r2,H/30,S,S,S/S,S,S,S/S,S,S,S", &[5, 3])
}

fn printed(question: &Question<Parcheesi>) -> String {
    let mut out = Vec::new();
    Parcheesi::write_question(question, &mut out);
    String::from_utf8(out).unwrap()
}

fn printed_answer(answer: &Answer<Parcheesi>) -> String {
    let mut out = Vec::new();
    Parcheesi::write_answer(&GREET, answer, &mut out);
    String::from_utf8(out).unwrap()
}

#[track_caller]
fn assert_heard(text: &str, expected: Question<Parcheesi>) {
    assert_eq!(hear::<Parcheesi>(format!("{START}{text}")), Ok(vec![GREET, expected]));
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let error = hear::<Parcheesi>(format!("{START}{text}")).unwrap_err().0;
    assert!(error.contains(cause) && error.contains(", at byte "), "{error}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_specs_examples_print_back_byte_for_byte() {
    let spec = std::fs::read_to_string("../../../shared/parcheesi/spec.txt").unwrap();
    let examples: Vec<&str> = spec.lines().filter(|line| line.starts_with('<')).collect();
    let [opening, middle, do_move, moves] = examples[..] else { panic!("{examples:?}") };
    let with_dice = |board| {
        format!("<do-move> {board} <dice> <die> 5 </die> <die> 3 </die> </dice> </do-move>")
    };
    for message in [with_dice(opening), with_dice(middle), do_move.to_owned()] {
        assert_eq!(
            printed(&hear::<Parcheesi>(format!("{START}{message}")).unwrap()[1]),
            message + "\n"
        );
    }
    let question = choose(&format!("{:?}", Board::OPENING), &[5, 3]);
    let answer = Parcheesi::read_answer(&question, moves.as_bytes()).unwrap();
    assert_eq!(question.judge(&answer), Ok(None));
    assert_eq!(printed_answer(&answer), format!("{moves}\n"));
}

#[test]
fn empty_elements_are_printed_in_full() {
    assert_eq!(printed(&PENALTY), "<doubles-penalty> </doubles-penalty>\n");
    assert_eq!(printed_answer(&Answer::Acknowledged), "<void> </void>\n");
    assert_eq!(printed_answer(&Answer::Move(Turn::default())), "<moves> </moves>\n");
}

#[test]
fn tokens_need_no_spaces() {
    assert_heard(&printed(&midgame()).replace(' ', ""), midgame());
}

#[test]
fn a_new_game_may_begin_at_any_time() {
    let heard = hear::<Parcheesi>(format!(
        "<start-game>red</start-game>{START}{}{START}",
        printed(&midgame())
    ));
    assert_eq!(heard, Ok(vec![Question::Greet(Color::Red), GREET, midgame(), GREET]));
}

#[test]
fn the_default_name_is_one_run_of_text() {
    assert!(DEFAULT_NAME.chars().all(char::is_alphanumeric));
    assert_eq!(printed_answer(&GREET.fallback()), "<name> Turnwire </name>\n");
}

#[test]
fn a_message_ends_at_its_closing_tag() {
    assert_heard(printed(&midgame()).trim_end(), midgame());
    assert_refused(
        "<start-game> red\n</start-game>\n",
        "a newline comes before the message's closing tag",
    );
}

#[test]
fn colours_come_in_any_letter_case() {
    assert_heard(&printed(&midgame()).replace("green", "Green").replace("red", "RED"), midgame());
}

#[test]
fn there_are_one_to_four_dice() {
    for faces in [&[5][..], &[1, 2, 3], &[2, 2, 5, 5]] {
        let question = choose("7,7,r2,H/30,S,S,S/S,S,S,S/S,S,S,S", faces);
        assert_heard(&printed(&question), question);
    }
    let text = printed(&midgame());
    assert_refused(&text.replace("<die> 5 </die> <die> 3 </die>", ""), "one to four dice, not 0");
    assert_refused(
        &text.replace("<die> 5 </die>", &"<die>5</die>".repeat(4)),
        "one to four dice, not 5",
    );
}

#[test]
fn the_forms_of_xml_libraries_are_read() {
    let opening = choose(&format!("{:?}", Board::OPENING), &[5, 3]);
    let text = printed(&opening)
        .replace("<main> </main>", "<main/>")
        .replace("<home> </home>", "<home />");
    assert_heard(&format!("\u{feff}<?xml version=\"1.0\"?>\r\n{text}"), opening.clone());
    assert_heard(&format!("<?xml version='1.0'?><!-- a > b -->{text}"), opening);
    assert_heard("<doubles-penalty/>", PENALTY);
    assert_eq!(Parcheesi::read_answer(&PENALTY, b"<void/>"), Ok(Answer::Acknowledged));
    assert_eq!(Parcheesi::read_answer(&midgame(), b"<moves/>"), Ok(Answer::Move(Turn::default())));
}

#[test]
fn pawns_come_in_any_order() {
    let [first, second] =
        [3, 2].map(|id| format!("<pawn> <color> blue </color> <id> {id} </id> </pawn>"));
    let text = printed(&midgame());
    let swapped = text.replace(&format!("{first} {second}"), &format!("{second} {first}"));
    assert_ne!(swapped, text);
    assert_heard(&swapped, midgame());
}

#[test]
fn crlf_and_blank_lines_are_skipped_however_the_stream_is_split() {
    let stream = b"\r\n\n <void> </void>\r\n\r\n<void/><name><![CDATA[a>b]]></name>";
    for piece in 1..stream.len() {
        let expected = ["<void> </void>", "<void/>", "<name><![CDATA[a>b]]></name>"].map(Vec::from);
        assert_eq!(messages::<Parcheesi>(stream, piece).unwrap(), expected);
    }
}

#[test]
fn a_name_stays_text() {
    let name = Answer::Name("a & <b>\nc".to_owned());
    assert_eq!(printed_answer(&name), "<name> a &amp; &lt;b&gt;&#10;c </name>\n");
    assert_eq!(Parcheesi::read_answer(&GREET, printed_answer(&name).as_bytes()), Ok(name));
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
        assert_eq!(compact(printed(&question)), printed(&question).replace(' ', ""));
    }
    let name = printed_answer(&Answer::Name("Ada < Bob".to_owned()));
    assert_eq!(compact(name), "<name>Ada &lt; Bob</name>\n");
}

#[test]
fn only_a_message_that_is_spaced_as_the_specs_counts_as_spaced() {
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
    let roll = |faces| printed(&choose(&format!("{:?}", Board::OPENING), faces));
    let stream =
        [START.to_owned(), roll(&[2, 2]), roll(&[3, 3]), roll(&[1, 2]), roll(&[4, 4])].concat();
    let counts =
        hear::<Parcheesi>(stream).unwrap().into_iter().filter_map(|question| match question {
            Question::Choose(situation) => Some(situation.earlier_doubles),
            _ => None,
        });
    assert_eq!(counts.collect::<Vec<_>>(), [0, 1, 2, 0]);
}

#[test]
fn an_impossible_board_or_die_is_named() {
    let text = printed(&midgame());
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
fn malformed_xml_is_named() {
    assert_refused(
        &printed(&midgame()).replacen("<pawn>", "<pawn/>", 1).replacen("</pawn>", "", 1),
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
        assert!(hear::<Parcheesi>(printed(&question)).unwrap_err().0.contains("out of order"));
    }
}

#[test]
fn a_colour_that_never_enters_is_taken_to_be_ejected() {
    let heard = hear::<Parcheesi>(START.to_owned() + &printed(&midgame()).repeat(24)).unwrap();
    let [.., Question::Choose(before), Question::Choose(last)] = heard[..] else { unreachable!() };
    assert_eq!([before.absent, last.absent], [[false; 4], [false, false, true, true]]);
}
