// A run's main figures as an SVG: a panel for each measure, and a bar for each contender.
import { CONTENDERS, isTrimtab } from "./contenders.ts";
import { contendersOf, figure, highestPeak, type Measure, type Results, type Size, spreadOf } from "./results.ts";

const COLUMNS = 3;
const PANEL_WIDTH = 320;
const LABEL_WIDTH = 115;
const BAR_WIDTH = 155;
const ROW_HEIGHT = 20;
const MARGIN = 16;

interface Panel {
  readonly title: string;
  readonly size: Size;
  readonly measure: Measure;
}

export function chartOf(results: Results): string {
  const large = results.sizes.at(-1) ?? 0;
  const panels = [
    ...results.sizes.flatMap((size): Panel[] => [
      { title: "Seconds to converge", size, measure: "convergeSeconds" },
      { title: "CPU seconds to converge", size, measure: "cpuSeconds" },
      { title: "Peak RSS in MiB with", size, measure: highestPeak },
    ]),
    { title: "Edit to child, p50 in ms, with", size: large, measure: "editP50Ms" },
    { title: "Edit to child, p99 in ms, with", size: large, measure: "editP99Ms" },
    { title: "Seconds to restart over", size: large, measure: "restartIdleSeconds" },
    { title: "Seconds for the whole life of", size: "life", measure: "convergeSeconds" },
    { title: "CPU seconds for the whole life of", size: "life", measure: "cpuSeconds" },
    { title: "API server's CPU seconds for the life of", size: "life", measure: "serverCpuSeconds" },
  ] satisfies Panel[];
  const panelHeight = (contendersOf(results).length + 2) * ROW_HEIGHT;
  const width = COLUMNS * PANEL_WIDTH + 2 * MARGIN;
  const height = Math.ceil(panels.length / COLUMNS) * panelHeight + 3 * MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12">`,
    "<title>Trimtab and its peers: time, CPU and memory</title>",
    `<rect width="${width}" height="${height}" fill="white"/>`,
    ...panels.flatMap((panel, index) => {
      const [x, y] = [(index % COLUMNS) * PANEL_WIDTH, Math.floor(index / COLUMNS) * panelHeight];
      return [`<g transform="translate(${MARGIN + x} ${MARGIN + y})">`, ...panelOf(results, panel), "</g>"];
    }),
    `<text x="${MARGIN}" y="${height - MARGIN}" fill="#555">Shorter is better. Bars are medians; lines run from the least to the most. Peak RSS counts a restart, where one was run.</text>`,
    "</svg>\n",
  ].join("\n");
}

function panelOf(results: Results, { title, size, measure }: Panel): string[] {
  const bars = contendersOf(results).flatMap((name) => {
    const spread = spreadOf(results, name, size, measure);
    return spread ? [{ name, ...spread }] : [];
  });
  const longest = Math.max(...bars.map(({ most }) => most));
  const lengthOf = (value: number): number => Math.round((value / longest) * BAR_WIDTH);
  return [
    `<text y="12" font-weight="bold">${title} ${figure(size === "life" ? results.lives : size)}</text>`,
    ...bars.flatMap(({ name, median, least, most }, index) => [
      `<g transform="translate(${LABEL_WIDTH} ${(index + 1) * ROW_HEIGHT + 2})">`,
      `<text x="-6" y="11" text-anchor="end">${CONTENDERS[name].title}</text>`,
      `<rect width="${lengthOf(median)}" height="14" fill="${isTrimtab(name) ? "#3b82d6" : "#b4bac2"}"/>`,
      `<path d="M${lengthOf(least)} 7H${lengthOf(most)}" stroke="black"/>`,
      `<text x="${lengthOf(most) + 5}" y="11">${figure(median)}</text>`,
      "</g>",
    ]),
  ];
}
