//! Turning each frame of each run into the items of its panel.

use super::items::{Area, Figure, Item, Stroke, Text};
use super::label::{Label, Numbers};
use super::layout::Layout;
use super::shape::{Extent, Size, grown, intersection, moved};
use super::shot::{Lens, Shot, Take};
use super::survey::{FigureSurvey, RunSurvey, Subject};
use super::trim::{Chart, Pens};
use crate::base::geometry::Point;
use crate::output::options::OutputOptions;
use crate::output::render::palette::Ink;
use crate::output::render::text::Typesetter;
use crate::output::render::{Palette, Scale, Viewport};
use crate::simulation::Snapshot;

/// Takes the frames of a figure, in order.
pub(in crate::output) struct Composer {
    runs: Vec<Run>,
    drafter: Drafter,
    palette: Palette,
    is_sheet: bool,
    /// The items of a sheet's panels, apart from each run's latest.
    earlier: Vec<Item>,
    frames_added: u64,
}

/// One run of the figure.
struct Run {
    shot: Shot,
    label: Option<Label>,
    /// If its caption changes during an animation, the width of the longest. Every caption then starts where that one
    /// would, since centring each would make the text jitter.
    steady_width: f64,
    chart: Option<Chart>,
    /// The latest frame. A diagram's cells are taken only at the end.
    take: Option<Take>,
    numbers: Numbers,
}

/// Turns a run's latest frame into items.
struct Drafter {
    layout: Layout,
    typesetter: Typesetter,
    pens: Pens,
    /// Whether a plot marks the frame that is shown, which tells nothing in a single still.
    marks_frame: bool,
    /// Whether the gaps of a sheet are coloured to set the panels apart, as a grid would do otherwise.
    colors_gaps: bool,
}

impl Composer {
    /// The layout must have been found to fit the format and the memory.
    pub fn new(subjects: &[Subject], viewports: Vec<Viewport>, layout: Layout, survey: FigureSurvey) -> Self {
        let FigureSurvey { runs: surveys, mut typesetter, medium } = survey;
        let options = &subjects[0].options;
        let figure = &options.figure;
        let Layout { framing, trim, .. } = &layout;
        let is_zoomed_out = framing.scale.as_ref().is_none_or(Scale::is_zoomed_out);
        let palette_of = |subject: &Subject, options: &OutputOptions| {
            Palette::new(&*subject.scene.universe.rule, options, is_zoomed_out, framing.has_grid)
        };
        let mut palette = palette_of(&subjects[0], options);
        // All panels lie on the ground of the first.
        let on_shared_ground = options.clone().with_dead(palette.colors[0]);

        let has_captions = trim.caption_height > 0.0;
        let highest =
            surveys.iter().flat_map(|run| &run.plot).fold(1.0, |highest: f64, plot| highest.max(plot.highest()));
        let mut plots = Vec::new();
        let mut runs = Vec::new();
        for ((subject, mut viewport), survey) in subjects.iter().zip(viewports).zip(surveys) {
            let is_steady = !medium.is_still && survey.label.as_ref().is_some_and(Label::changes);
            let longest = survey.longest_caption().filter(|_| is_steady).unwrap_or_default();
            let RunSurvey { plot, growth, glide, label, .. } = survey;
            // Panels of unbounded space are all made as large as the largest, so that their grids line up.
            if subject.scene.universe.board.is_unbounded() {
                viewport.widen(&layout.largest_window);
            }
            let lens = growth.map(Lens::Growth).or(glide.map(Lens::Glide)).unwrap_or(Lens::Window(viewport));
            let own_palette = if runs.is_empty() { palette.clone() } else { palette_of(subject, &on_shared_ground) };
            runs.push(Run {
                shot: Shot::new(lens, framing.clone(), own_palette, &mut palette, figure.is_diagram),
                label,
                steady_width: typesetter.block(&longest, trim.caption_size, trim.caption_width).width(),
                chart: None,
                take: None,
                numbers: Numbers::default(),
            });
            plots.push(plot);
        }

        // Every colour can cost bits in each pixel, so only those are added that may be needed.
        let is_sheet = figure.sheet.is_some();
        let colors_gaps =
            is_sheet && !framing.has_grid && !framing.fills && !palette.is_transparent && !figure.has_surround();
        let has_edges = framing.fills && subjects.iter().any(|subject| !subject.scene.universe.board.is_unbounded());
        let has_slanting_edges = has_edges && !figure.shape.has_square_lattice();
        let mut pens = Pens::default();
        if has_captions || figure.has_plot || figure.has_surround() || has_slanting_edges {
            palette.add_ink(Ink::Text);
            pens.ink = palette.solid(Ink::Text);
        }
        if has_edges || figure.has_plot || figure.has_axes {
            pens.grey = palette.add_grey(if palette.is_transparent { 0.8 } else { 0.45 });
        }
        if colors_gaps || figure.has_plot {
            pens.faint = palette.add_grey(0.14);
        }
        plots.iter().flatten().take(1).flat_map(|plot| plot.inks()).for_each(|ink| palette.add_ink(ink));
        let size = Size { width: trim.width, height: trim.plot_height };
        for (run, plot) in runs.iter_mut().zip(plots) {
            run.chart = plot.map(|plot| plot.chart(size, highest, trim.style, pens, &mut typesetter));
        }
        let drafter = Drafter { layout, typesetter, pens, marks_frame: is_sheet || !medium.is_still, colors_gaps };
        Self { runs, drafter, palette, is_sheet, earlier: Vec::new(), frames_added: 0 }
    }

    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// Takes the next frame of every run: in place of the one before, or on a sheet beside it.
    pub fn add(&mut self, frame: &Snapshot<'_>) {
        if self.is_sheet && self.frames_added > 0 {
            let latest = self.latest_items();
            self.earlier.extend(latest);
        }
        for (run, frame) in self.runs.iter_mut().zip(frame.and_others()) {
            run.take = run.shot.take(frame, self.frames_added);
            run.numbers.generation = frame.generation.clone();
            if run.label.as_ref().is_some_and(Label::changes) {
                run.numbers = Numbers::of(frame);
            }
        }
        self.frames_added += 1;
    }

    /// The figure as it is after the latest frame.
    pub fn figure(&mut self) -> Figure {
        let mut items = self.earlier.clone();
        items.extend(self.latest_items());
        Figure { items }
    }

    /// Gives a run's colouring the past of a frame that is not shown.
    pub fn remember(&mut self, run: usize, frame: &Snapshot<'_>) {
        self.runs[run].shot.remember(frame);
    }

    /// Treats a run's frames so far as the period of a loop that comes before its next frame.
    pub fn rewind(&mut self, run: usize, displacement: Point) {
        self.runs[run].shot.rewind(displacement);
    }

    fn latest_items(&mut self) -> Vec<Item> {
        let slot = if self.is_sheet { self.frames_added - 1 } else { 0 };
        let mut items = Vec::new();
        for (number, run) in self.runs.iter().enumerate() {
            let Layout { arrangement, panel, whole, .. } = self.drafter.layout;
            self.drafter.add_panel(run, arrangement.place(number, slot, panel, whole), &mut items);
        }
        items
    }
}

impl Drafter {
    fn add_panel(&mut self, run: &Run, panel: Extent, items: &mut Vec<Item>) {
        let Layout { framing, trim, arrangement, .. } = &self.layout;
        let [left, top, right, bottom] = panel;
        if self.colors_gaps {
            let block = arrangement.block(self.layout.panel, self.layout.whole);
            let gaps = [
                [right, top, right + arrangement.gap, bottom],
                [left, bottom, right + arrangement.gap, bottom + arrangement.gap],
            ];
            let gaps = gaps.map(|gap| Area::between(intersection(gap, block)));
            items.extend(
                gaps.into_iter().filter(|gap| !gap.is_empty()).map(|gap| Item::Rectangle(gap, self.pens.faint)),
            );
        }

        let x = left + trim.left() + ((trim.width - trim.left() - framing.area.width) / 2.0).floor();
        let y = top + trim.top();
        let area = [x, y, x + framing.area.width, y + framing.area.height];
        let plot_top = bottom - trim.plot_height;
        let caption_top = plot_top - trim.caption_height;
        if let Some(label) = &run.label {
            let block = self.typesetter.block(&label.text(&run.numbers), trim.caption_size, trim.caption_width);
            let half = (block.width().max(run.steady_width) / 2.0).min(trim.width / 2.0);
            let middle = area[0].midpoint(area[2]).min(right - half).max(left + half);
            let least_width = if block.lines.len() == 1 { run.steady_width } else { 0.0 };
            let text = Text::centered(block, middle, caption_top + trim.style.padding(), least_width);
            items.extend((!text.lines.is_empty()).then_some(Item::Text(text)));
        }
        if let Some(chart) = &run.chart {
            items.push(Item::Inset(Area::between([left, plot_top, right, bottom]), chart.items.clone()));
            if self.marks_frame {
                let marker = moved(chart.marker(&run.numbers.generation), (left, plot_top));
                items.push(Item::Rectangle(Area::between(marker), self.pens.ink));
            }
        }
        if let Some(take) = run.take.clone().or_else(|| run.shot.take_diagram()) {
            self.add_cells(take.moved((x, y)), area, panel, items);
        }
    }

    /// Adds the cells, and all that is drawn in their coordinates.
    fn add_cells(
        &mut self,
        Take { aim, drawn, board, tiling, line }: Take,
        area: Extent,
        panel: Extent,
        items: &mut Vec<Item>,
    ) {
        let Layout { framing, trim, arrangement, .. } = &self.layout;
        let is_ruled = tiling.as_ref().is_some_and(|tiling| tiling.grid.is_some());
        items.extend(tiling.map(Item::Cells));
        if framing.is_closed && framing.shape.has_square_lattice() {
            items.extend(Pens::outline(grown(drawn, -1.0), 1.0, drawn, line));
        }

        // A grid shows where the board ends, and so do the lines of the axes.
        let pen = trim.style.pen;
        let is_alone = arrangement.count(0) * arrangement.count(1) == 1.0;
        let spare = if is_alone { arrangement.border } else { (arrangement.gap / 2.0).floor() };
        if framing.fills && self.pens.grey != 0 && !is_ruled {
            if framing.shape.middle(0.0, 1.0).0 == 0.0 {
                let edges = aim.whole_pixels_of(board);
                items.extend(Pens::outline(edges, pen, grown(area, spare.min(pen)), self.pens.grey));
            } else {
                let [left, top, right, bottom] = grown(board, 0.25);
                let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
                let points = Vec::from_iter(corners.map(|(column, row)| aim.pixel_at(column, row)));
                let [left, top, right, bottom] = grown(area, aim.side + pen);
                if points.iter().all(|(x, y)| (left..=right).contains(x) && (top..=bottom).contains(y)) {
                    items.push(Item::Stroke(Stroke { points, width: pen / 2.0, ink: Ink::Text }));
                }
            }
        }

        let axes_height = trim.axes.map_or(0.0, |axes| axes.height);
        let between_bands = [panel[0], area[1] - axes_height, panel[2], area[3]];
        let (notes, leaders) = trim.callouts.items(&aim, [drawn, between_bands], self.pens);
        if let Some(axes) = &trim.axes {
            items.extend(axes.items(
                &aim,
                [drawn, grown(panel, spare.max(pen))],
                &leaders,
                self.pens,
                &mut self.typesetter,
            ));
        }
        items.extend(notes);
    }
}
