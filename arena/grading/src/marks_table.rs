//! The marks of a whole class, as text, JSON, CSV and an Excel workbook.

use std::collections::BTreeMap;
use std::fmt;

use rust_xlsxwriter::{Format, Workbook, XlsxError};
use serde::Serialize;
use turnwire_core::{BYTE_ORDER_MARK, printable};
use turnwire_referee::{ArenaError, columns, spreadsheet_text};

use crate::marks::Graded;
use crate::output_folder::OutputFolder;

/// Excel refuses a cell of over 32,767 characters, and nobody reads one of over this many.
const MAX_CELL_CHARACTERS: usize = 1000;
const MAX_COLUMN_PIXELS: u32 = 420;
/// The table on the terminal shows this much of a problem.
const MAX_PRINTED_CHARACTERS: usize = 90;

/// A row for each student.
#[derive(Default, Serialize)]
pub struct MarksTable {
    #[serde(rename = "submissions")]
    rows: Vec<Row>,
    /// The names of the rubric's parts, in its order.
    #[serde(skip)]
    part_names: Vec<String>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    score: f64,
    id: String,
    submission: String,
    version: Option<String>,
    points: BTreeMap<String, f64>,
    problem: Option<String>,
    feedback: String,
}

enum Cell<'a> {
    Text(&'a str),
    Number(f64),
}

impl MarksTable {
    /// Adds a row for each student of a submission. The rows stay in the order of the names.
    pub fn add(&mut self, graded: &Graded<'_>) {
        let parts = &graded.marks.parts;
        self.part_names = parts.iter().map(|part| part.name.clone()).collect();
        for student in &graded.submission.students {
            let row = Row {
                name: student.name.clone(),
                score: graded.marks.score(),
                id: student.id.clone(),
                submission: graded.submission.name.clone(),
                version: graded.version.map(str::to_owned),
                points: parts.iter().map(|part| (part.name.clone(), part.earned)).collect(),
                problem: graded.first_problem(),
                feedback: OutputFolder::feedback_file(&graded.submission.name),
            };
            let place = self.rows.partition_point(|other| other.order() <= row.order());
            self.rows.insert(place, row);
        }
    }

    /// Writes `marks.csv` and `marks.xlsx`. Each is tried, since Excel may have locked the other.
    pub fn write(&self, output: &OutputFolder) -> Result<(), ArenaError> {
        let csv = self.to_csv().map_err(ArenaError::file(output.path()))?;
        let xlsx = self.to_xlsx().map_err(ArenaError::file(output.path()))?;
        let wrote_csv = output.write("marks.csv", &csv);
        let wrote_xlsx = output.write("marks.xlsx", &xlsx);
        wrote_csv.and(wrote_xlsx)
    }

    fn header(&self) -> Vec<&str> {
        let mut header = vec!["name", "id", "score"];
        header.extend(self.part_names.iter().map(String::as_str));
        header.extend(["problem", "submission", "version", "feedback"]);
        header
    }

    fn cells<'a>(&self, row: &'a Row) -> Vec<Cell<'a>> {
        let mut cells = vec![Cell::Text(&row.name), Cell::Text(&row.id), Cell::Number(row.score)];
        cells.extend(self.part_names.iter().map(|name| Cell::Number(row.points[name])));
        cells.extend([
            Cell::Text(row.problem.as_deref().unwrap_or_default()),
            Cell::Text(&row.submission),
            Cell::Text(row.version.as_deref().unwrap_or_default()),
            Cell::Text(&row.feedback),
        ]);
        cells
    }

    fn to_csv(&self) -> csv::Result<Vec<u8>> {
        // Without this mark, Excel reads the file in the machine's old code page.
        let mut bytes = BYTE_ORDER_MARK.to_vec();
        let mut writer = csv::WriterBuilder::new()
            // Where Excel splits at semicolons, the quotes keep one in a name from starting a cell.
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(&mut bytes);
        writer.write_record(self.header())?;
        for row in &self.rows {
            writer.write_record(self.cells(row).iter().map(|cell| match cell {
                Cell::Text(text) => spreadsheet_text(&format!("{text:.MAX_CELL_CHARACTERS$}")),
                Cell::Number(number) => number.to_string(),
            }))?;
        }
        writer.flush()?;
        drop(writer);
        Ok(bytes)
    }

    fn to_xlsx(&self) -> Result<Vec<u8>, XlsxError> {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet().set_name("Marks")?;
        sheet.write_row_with_format(0, 0, self.header(), &Format::new().set_bold())?;
        sheet.set_freeze_panes(1, 1)?;

        // A cell of this format stays text even when it is edited.
        let as_text = Format::new().set_num_format("@");
        for (line, row) in (1..).zip(&self.rows) {
            for (column, cell) in (0..).zip(self.cells(row)) {
                match cell {
                    Cell::Text(text) => {
                        let text = printable(&format!("{text:.MAX_CELL_CHARACTERS$}"));
                        sheet.write_string_with_format(line, column, text, &as_text)?
                    }
                    Cell::Number(number) => sheet.write_number(line, column, number)?,
                };
            }
        }
        sheet.set_autofit_max_width(MAX_COLUMN_PIXELS).autofit();
        workbook.save_to_buffer()
    }
}

impl Row {
    fn order(&self) -> (String, &str) {
        (self.name.to_lowercase(), &self.submission)
    }

    fn printed_cells(&self) -> [String; 3] {
        let problem = self.problem.as_deref().unwrap_or_default();
        let mut shown = format!("{problem:.MAX_PRINTED_CHARACTERS$}");
        if shown.len() < problem.len() {
            shown += "...";
        }
        [self.name.clone(), self.score.to_string(), shown]
    }
}

impl fmt::Display for MarksTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.rows.iter().map(Row::printed_cells);
        f.write_str(&columns(["name", "score", "first problem"], rows))
    }
}
