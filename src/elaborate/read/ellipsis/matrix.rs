//! Fills in the dots of a matrix. Its corners suggest the general entry, and every entry that is shown must fit it.

use itertools::Itertools;

use crate::core::{Builtin, Expr, Head, Purpose, Symbol};
use crate::elaborate::read::Reader;
use crate::elaborate::read::pattern::tidy;
use crate::notation::{Kind, Row};

/// The entries that are shown, by rows. `None` stands for dots.
type Cells = Vec<Vec<Option<Expr>>>;

/// The rows, or the columns, of a matrix.
#[derive(Clone)]
struct Axis {
    /// Counts them from 1.
    counter: Symbol,
    /// How many there are, once an entry has shown it.
    size: Option<Expr>,
    /// The place of the dots among those that are shown, and how many are shown.
    dots: usize,
    shown: usize,
}

impl Axis {
    /// `None` unless just one line between the first and the last is all dots.
    fn of(lines: &[Vec<Option<Expr>>], name: &str) -> Option<Axis> {
        let is_elided = |line: &Vec<Option<Expr>>| {
            line.iter().any(Option::is_none) && line.iter().flatten().all(Expr::is_zero)
        };
        let inner = lines.iter().take(lines.len() - 1).enumerate().skip(1);
        let (dots, _) = inner
            .filter(|(_, line)| line.iter().all(Option::is_none))
            .exactly_one()
            .ok()
            .or_else(|| {
                // In a diagonal matrix, the other cells of the line are often left empty.
                lines
                    .iter()
                    .take(lines.len() - 1)
                    .enumerate()
                    .skip(1)
                    .filter(|(_, line)| is_elided(line))
                    .exactly_one()
                    .ok()
            })?;
        Some(Axis {
            counter: Symbol::auxiliary(Purpose::Bound, name),
            size: None,
            dots,
            shown: lines.len(),
        })
    }

    /// The number of the line that is shown at this place.
    fn number(&self, place: usize) -> Option<Expr> {
        if place < self.dots {
            return Some(Expr::integer(place as i64 + 1));
        }
        Some(self.size.as_ref()? - Expr::integer((self.shown - 1 - place) as i64))
    }

    /// What runs from a number in the first line to `last` in the last.
    fn running(&mut self, first: &Expr, last: &Expr) -> Option<Expr> {
        let shift = Expr::integer(first.as_integer()? - 1);
        let size = last - &shift;
        (*self.size.get_or_insert_with(|| size.clone()) == size)
            .then(|| Expr::symbol(&self.counter) + shift)
    }

    /// What is `first` in the first line and `last` in the last, as only an index changes.
    fn general(&mut self, first: &Expr, last: &Expr) -> Option<Expr> {
        if first == last {
            return Some(last.clone());
        }
        if first.head() != last.head()
            || first.args().len() != last.args().len()
            || last.args().is_empty()
        {
            return self.running(first, last);
        }
        let args = first
            .args()
            .iter()
            .zip(last.args())
            .map(|(first, last)| self.general(first, last));
        Some(Expr::make(
            last.head().clone(),
            args.collect::<Option<_>>()?,
        ))
    }

    fn basis(&self) -> Option<Expr> {
        Some(Builtin::Basis.of([Expr::symbol(&self.counter), self.size.clone()?]))
    }

    fn sum(&self, term: Expr) -> Option<Expr> {
        Some(Expr::raw(
            Head::Sum(self.counter.clone()),
            vec![term, Expr::integer(1), self.size.clone()?],
        ))
    }
}

impl Reader<'_> {
    pub(in crate::elaborate::read) fn elided_matrix(&mut self, grid: &[Vec<Row>]) -> Option<Expr> {
        let columns = grid.iter().map(Vec::len).max()?;
        let mut cells: Cells = grid
            .iter()
            .map(|line| self.cells(line, columns))
            .collect::<Option<_>>()?;
        if cells
            .iter()
            .flatten()
            .flatten()
            .any(|entry| self.mentions_matrix(entry))
        {
            return None;
        }
        with_paired_indices(&mut cells);
        self.traits.is_guessed = true;
        let by_columns = transposed(&cells);
        match (Axis::of(&cells, "row"), Axis::of(&by_columns, "column")) {
            (Some(rows), Some(columns)) => by_corners(&cells, rows.clone(), columns.clone())
                .or_else(|| by_diagonal(&cells, rows, columns)),
            (Some(rows), None) => side_by_side(&by_columns, rows),
            (None, Some(columns)) => {
                side_by_side(&cells, columns).map(|matrix| matrix.then(Builtin::Transpose))
            }
            (None, None) => None,
        }
    }

    /// An empty cell is 0, except in a line of dots.
    fn cells(&mut self, line: &[Row], count: usize) -> Option<Vec<Option<Expr>>> {
        let is_dots = |cell: &Row| {
            !cell.is_empty() && cell.iter().all(|node| matches!(node.kind, Kind::Dots))
        };
        let is_elided = line.iter().all(|cell| cell.is_empty() || is_dots(cell));
        let cell = |place: usize| match line.get(place).filter(|cell| !cell.is_empty()) {
            _ if is_elided => Some(None),
            Some(cell) if is_dots(cell) => Some(None),
            Some(cell) => self.expression(cell).ok().map(Some),
            None => Some(Some(Expr::integer(0))),
        };
        (0..count).map(cell).collect()
    }
}

fn transposed(cells: &Cells) -> Cells {
    (0..cells[0].len())
        .map(|column| cells.iter().map(|line| line[column].clone()).collect())
        .collect()
}

/// Among entries with two indices, the `2n` of `a₂ₙ` is a row and a column.
fn with_paired_indices(cells: &mut Cells) {
    let Some(Some(corner)) = cells.last().and_then(|line| line.last()).cloned() else {
        return;
    };
    let pairs = corner.find(|part| matches!(part.parts(), (Head::Symbol(_), [_, _])));
    for entry in cells.iter_mut().flatten().flatten() {
        *entry = entry.rewrite(&mut |part| match part.args() {
            [index]
                if index.factors().len() == 2
                    && pairs.iter().any(|pair| pair.head() == part.head()) =>
            {
                Some(Expr::raw(part.head().clone(), index.factors().to_vec()))
            }
            _ => None,
        });
    }
}

fn fits(general: &Expr, shown: &Expr, places: &[(&Axis, usize)]) -> Option<()> {
    let numbers = places
        .iter()
        .map(|(axis, place)| Some((axis.counter.clone(), axis.number(*place)?)));
    (tidy(&general.substitute(&numbers.collect::<Option<Vec<_>>>()?)) == tidy(shown)).then_some(())
}

/// Each entry that is shown, with its row and its column.
fn entries(cells: &Cells) -> impl Iterator<Item = (usize, usize, &Expr)> {
    let lines = cells.iter().enumerate();
    lines.flat_map(|(row, line)| {
        line.iter()
            .enumerate()
            .filter_map(move |(column, entry)| Some((row, column, entry.as_ref()?)))
    })
}

/// Columns that each have dots, and so a general entry of their own.
fn side_by_side(columns: &Cells, mut rows: Axis) -> Option<Expr> {
    let general = columns
        .iter()
        .map(|column| rows.general(column.first()?.as_ref()?, column.last()?.as_ref()?));
    let general: Vec<Expr> = general.collect::<Option<_>>()?;
    entries(columns)
        .try_for_each(|(column, row, shown)| fits(&general[column], shown, &[(&rows, row)]))?;
    let blocks: Vec<Expr> = general
        .into_iter()
        .map(|entry| rows.sum(entry * rows.basis()?))
        .collect::<Option<_>>()?;
    Some(Expr::raw(Head::Matrix(blocks.len()), blocks))
}

fn corners(cells: &Cells) -> Option<[&Expr; 4]> {
    let (top, bottom) = (cells.first()?, cells.last()?);
    Some([
        top.first()?.as_ref()?,
        top.last()?.as_ref()?,
        bottom.first()?.as_ref()?,
        bottom.last()?.as_ref()?,
    ])
}

fn by_corners(cells: &Cells, mut rows: Axis, mut columns: Axis) -> Option<Expr> {
    let [top_left, top_right, bottom_left, bottom_right] = corners(cells)?;
    let (top, bottom) = (
        columns.general(top_left, top_right)?,
        columns.general(bottom_left, bottom_right)?,
    );
    let general = rows.general(&top, &bottom)?;
    entries(cells).try_for_each(|(row, column, shown)| {
        fits(&general, shown, &[(&rows, row), (&columns, column)])
    })?;
    tabulated(general, &rows, &columns)
}

/// One run on the diagonal, and one value off it.
fn by_diagonal(cells: &Cells, mut rows: Axis, mut columns: Axis) -> Option<Expr> {
    let [first, elsewhere, _, last] = corners(cells)?;
    let diagonal = rows
        .general(first, last)
        .filter(|_| (rows.dots, rows.shown) == (columns.dots, columns.shown))?;
    columns.size = Some(rows.size.clone()?);
    entries(cells).try_for_each(|(row, column, shown)| {
        fits(
            if row == column { &diagonal } else { elsewhere },
            shown,
            &[(&rows, row)],
        )
    })?;
    let is_on_diagonal = Builtin::Delta.of([&rows.counter, &columns.counter].map(Expr::symbol));
    tabulated(
        elsewhere + is_on_diagonal * (diagonal - elsewhere),
        &rows,
        &columns,
    )
}

fn tabulated(general: Expr, rows: &Axis, columns: &Axis) -> Option<Expr> {
    rows.sum(columns.sum(general * rows.basis()? * columns.basis()?.then(Builtin::Transpose))?)
}
